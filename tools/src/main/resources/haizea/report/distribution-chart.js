// The share of the best-effort leases that are at or below each wait or slowdown.

import {number} from "./amounts.js";
import {CHART_WIDTH, drawAxis, labelBelow, labelBeside, setSize, startChart} from "./figure.js";

const WAIT_TICKS = new Map([[1, "1 s"], [10, "10 s"], [60, "1 min"], [600, "10 min"], [3600, "1 h"], [21600, "6 h"],
  [86400, "1 d"], [864000, "10 d"], [8640000, "100 d"]]);

/** By the field that has their histograms. */
export const DISTRIBUTIONS = {waits: "Distribution of wait", slowdowns: "Distribution of slowdown"};

/** @param curves each with `colour` and `counts`, in bins that grow by a fixed factor */
export function distributionChart({field, subtitle, legend, curves, binsADecade}) {
  const {svg, top} = startChart({title: DISTRIBUTIONS[field], subtitle, legend});
  const [left, right, bottom] = [60, CHART_WIDTH - 24, top + 200];
  const edge = bin => 10 ** (bin / binsADecade);
  const most = Math.max(10, edge(d3.max(curves, curve => curve.counts.length)));
  const x = d3.scaleLog([1, most], [left, right]);
  const y = d3.scaleLinear([0, 1], [bottom, top]);
  const steps = most > 100 ? [1] : [1, 2, 5];
  const ticks = field === "waits" ? [...WAIT_TICKS.keys()]
    : d3.cross(d3.range(10), steps, (power, it) => it * 10 ** power);
  drawAxis(svg, d3.axisLeft(y).ticks(5, "%"), {x: left, length: right - left});
  drawAxis(svg, d3.axisBottom(x).tickValues(ticks.filter(tick => tick <= most))
    .tickFormat(tick => field === "waits" ? WAIT_TICKS.get(tick) : number(tick)), {y: bottom, length: bottom - top});
  for (const {colour, counts} of curves) {
    const sums = d3.cumsum(counts);
    const corners = [...Array.from(sums, (sum, bin) => [x(edge(bin)), y(sum / sums.at(-1))]), [right, top]];
    svg.append("path").attr("class", "curve").attr("fill", "none").attr("stroke", colour).attr("stroke-width", 2)
      .attr("d", d3.line().curve(d3.curveStepAfter).digits(1)(corners));
  }
  labelBelow(svg, field === "waits" ? "wait, at most" : "slowdown, at most", (left + right) / 2, bottom + 36);
  labelBeside(svg, "best-effort leases", (top + bottom) / 2);
  return setSize(svg, CHART_WIDTH, bottom + 44);
}
