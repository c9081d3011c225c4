// One measure along one attribute, in a colour for each value of another: lines along numbers, and bars along words.

import {number, timeUnit, withMargin} from "./amounts.js";
import {CHART_WIDTH, drawAxis, labelBelow, labelBeside, setSize, shortened, startChart, textWidth} from "./figure.js";

const BAR = 17;
const PLOT_HEIGHT = 250;

/**
 * @param chart `title`, `subtitle`, `legend`, `unit`; `along`, the attribute; `points`, each with `x`, `series`,
 *     `colour` and `estimate`; and `span`, the estimates that the scale must hold, so that like charts share it
 */
export function comparisonChart(chart) {
  const ends = chart.span.flatMap(([mean, margin = 0]) => [mean - margin, mean + margin]);
  const [unit, size] = chart.unit === "s" ? timeUnit(d3.max(ends)) : [chart.unit, 1];
  // An interval may reach below zero where the measure cannot.
  const least = d3.min(chart.span, ([mean]) => mean) < 0 ? d3.min(ends) : 0;
  const scale = d3.scaleLinear([least / size, Math.max(0, d3.max(ends)) / size || (least ? 0 : 1)], [0, 1])
    .nice().clamp(true);
  const points = chart.points.map(point => ({...point, estimate: point.estimate.map(value => value / size)}));
  const draw = chart.along.numbers.length ? drawLines : drawBars;
  const {svg, top} = startChart(chart);
  return setSize(svg, CHART_WIDTH, draw(svg, top, {...chart, points, scale, unit}));
}

const pointTip = ({x, series, estimate}, unit) =>
  `${[x, series].filter(Boolean).join(", ")}: ${withMargin(estimate)} ${unit}`;

function drawBars(svg, top, {along, points, scale, unit}) {
  const left = 36 + Math.min(220, d3.max(points, point => textWidth(point.x)));
  const right = CHART_WIDTH - 14 - d3.max(points, point => textWidth(number(point.estimate[0])));
  const x = scale.range([left, right]);
  const groups = d3.group(points, point => point.x);
  const bottom = top + points.length * BAR + groups.size * 12;
  drawAxis(svg, d3.axisBottom(x).ticks(6).tickFormat(number), {y: bottom, length: bottom - top});
  let y = top + 6;
  for (const value of along.values.filter(it => groups.has(it))) {
    svg.append("text").attr("x", left - 8).attr("y", y + groups.get(value).length * BAR / 2 + 3)
      .attr("text-anchor", "end").text(shortened(value, 220));
    for (const point of groups.get(value)) {
      const [mean, margin = 0] = point.estimate;
      const [from, to] = d3.extent([x(0), x(mean)]);
      const middle = y + BAR / 2 - 1;
      svg.append("rect").attr("x", from).attr("y", y).attr("width", Math.max(1, to - from)).attr("height", BAR - 2)
        .attr("fill", point.colour).append("title").text(pointTip(point, unit));
      if (margin) {
        svg.append("path").attr("class", "interval").attr("stroke", "currentColor")
          .attr("d", `M${x(mean - margin)},${middle - 4}v8m0,-4H${x(mean + margin)}m0,-4v8`).attr("fill", "none");
      }
      svg.append("text").attr("x", Math.max(to, x(mean + margin)) + 5).attr("y", middle + 4).attr("font-size", 11)
        .text(number(mean));
      y += BAR;
    }
    y += 12;
  }
  labelBeside(svg, shortened(along.name, bottom - top + 40), (top + bottom) / 2);
  labelBelow(svg, unit, (left + right) / 2, bottom + 36);
  return bottom + (unit ? 44 : 26);
}

function drawLines(svg, top, {along, points, scale, unit}) {
  const [left, right, bottom] = [68, CHART_WIDTH - 16, top + PLOT_HEIGHT];
  const numberOf = new Map(d3.zip(along.values, along.numbers));
  const [least, most] = d3.extent(along.numbers);
  const x = (least > 0 && most / least >= 30 ? d3.scaleLog : d3.scaleLinear)([least, most], [left + 24, right - 24]);
  const y = scale.range([bottom, top]);
  const xOf = point => x(numberOf.get(point.x));
  const labelled = along.values.reduce((kept, value) =>
    kept.length && xOf({x: value}) - xOf({x: kept.at(-1)}) < textWidth(value) + 10 ? kept : [...kept, value], []);
  drawAxis(svg, d3.axisLeft(y).ticks(6).tickFormat(number), {x: left, length: right - left});
  drawAxis(svg, d3.axisBottom(x).tickValues(labelled.map(value => numberOf.get(value)))
    .tickFormat((_, at) => labelled[at]), {y: bottom, length: PLOT_HEIGHT});
  for (const line of d3.group(points, point => point.series).values()) {
    const group = svg.append("g").attr("stroke", line[0].colour).attr("fill", "none");
    group.append("path").attr("stroke-width", 2).attr("d", d3.line(xOf, it => y(it.estimate[0]))(d3.sort(line, xOf)));
    for (const point of line) {
      const [mean, margin] = point.estimate;
      if (margin) {
        group.append("path").attr("class", "interval")
          .attr("d", `M${xOf(point) - 4},${y(mean - margin)}h8m-4,0V${y(mean + margin)}m-4,0h8`);
      }
      group.append("circle").attr("cx", xOf(point)).attr("cy", y(mean)).attr("r", 3).attr("fill", point.colour)
        .append("title").text(pointTip(point, unit));
    }
  }
  labelBelow(svg, along.name, (left + right) / 2, bottom + 36);
  labelBeside(svg, unit, (top + bottom) / 2);
  return bottom + 44;
}
