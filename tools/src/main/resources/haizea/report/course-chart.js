// A counter over the period that the timeline shows. Each column of pixels gives the mean and the range in its time.

import {ELAPSED, number} from "./amounts.js";
import {drawAxis, setSize, startChart} from "./figure.js";

/** Takes pairs of changes: of the time, and of the value in hundredths. */
export function readSeries(changes) {
  const [times, values] = [new Float64Array(changes.length / 2), new Float64Array(changes.length / 2)];
  for (let at = 0, time = 0, value = 0; at < times.length; at++) {
    times[at] = time += changes[2 * at];
    values[at] = (value += changes[2 * at + 1]) / 100;
  }
  return {times, values};
}

function columns({times, values}, x) {
  const result = [];
  const [left, right] = x.range();
  let at = Math.max(0, d3.bisectRight(times, x.invert(left)) - 1);
  for (let pixel = left; pixel < right; pixel++) {
    const [from, to] = [Math.max(0, x.invert(pixel)), Math.min(times.at(-1), x.invert(pixel + 1))];
    if (to <= from) continue;
    const column = {pixel, least: Infinity, most: 0, mean: 0};
    for (; ; at++) {
      column.mean += values[at] * (Math.min(to, times[at + 1]) - Math.max(from, times[at])) / (to - from);
      column.least = Math.min(column.least, values[at]);
      column.most = Math.max(column.most, values[at]);
      if (times[at + 1] >= to) break;
    }
    result.push(column);
  }
  return result;
}

/** @param onPeriod called with the start and end of a period that the user has dragged over */
export function courseChart({title, colour, series, most, view, width, warmUpEnd, onPeriod}) {
  const {svg, top} = startChart({title, width});
  const [left, right, bottom] = [76, width - 8, top + 110];
  const x = d3.scaleLinear([view.from, view.to], [left, right]);
  const shown = columns(series, x);
  const y = d3.scaleLinear([0, most ?? Math.max(1, d3.max(shown, column => column.most) ?? 1)], [bottom, top]).nice(4);
  const ticks = ELAPSED.ticks(view.from, view.to, Math.max(2, (right - left) / 100));
  drawAxis(svg, d3.axisLeft(y).tickValues(y.ticks(4).filter(Number.isInteger)).tickFormat(number),
    {x: left, length: right - left});
  drawAxis(svg, d3.axisBottom(x).tickValues(ticks).tickFormat(ELAPSED.tick), {y: bottom, length: bottom - top});
  if (warmUpEnd > Math.max(0, view.from)) {
    const start = Math.max(left, x(0));
    svg.append("rect").attr("x", start).attr("y", top).attr("width", Math.max(0, Math.min(right, x(warmUpEnd)) - start))
      .attr("height", bottom - top).attr("opacity", 0.12);
    svg.append("text").attr("x", start + 4).attr("y", top - 4).attr("font-size", 11).attr("opacity", 0.75)
      .text("warm-up");
  }
  svg.append("path").attr("fill", colour).attr("opacity", 0.22)
    .attr("d", d3.area(it => it.pixel, it => y(it.least), it => y(it.most)).digits(1)(shown));
  svg.append("path").attr("class", "curve").attr("fill", "none").attr("stroke", colour).attr("stroke-width", 1.25)
    .attr("d", d3.line(it => it.pixel, it => y(it.mean)).digits(1)(shown));
  svg.append("g").attr("class", "screen-only").call(d3.brushX().extent([[left, top], [right, bottom]])
    .on("end", ({selection}) => selection && onPeriod(...selection.map(x.invert))));
  return setSize(svg, width, bottom + 24);
}
