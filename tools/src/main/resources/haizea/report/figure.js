// The frame of every chart: a title, a legend, axes, and a button that saves it. A chart's look is all in attributes,
// so the saved file needs no style sheet.

import {element} from "../web/dom.js";

const FONT = "Helvetica, Arial, sans-serif";
const FONT_SIZE = 12;
const LINE_HEIGHT = 18;
const SAVE_BUTTON_WIDTH = 80;
const PRINT = {ink: "#1b2330", paper: "#fff"};
/** After Okabe and Ito, so that readers with poor colour vision can tell them apart. */
const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7d8798", "#b8a800"];

export const CHART_WIDTH = 620;

const ruler = document.createElement("canvas").getContext("2d");

export function textWidth(text, weight = "normal") {
  ruler.font = `${weight} ${FONT_SIZE}px ${FONT}`;
  return ruler.measureText(text).width;
}

export function shortened(text, width, weight) {
  const fitting = text ? Math.floor(text.length * width / textWidth(text, weight)) : 0;
  return fitting >= text.length ? text : `${text.slice(0, Math.max(1, fitting - 2))}…`;
}

export const colours = names =>
  d3.scaleOrdinal(names, names.length > PALETTE.length ? d3.quantize(d3.interpolateTurbo, names.length) : PALETTE);

/**
 * @param legend pairs of a name and a colour
 * @return the svg, and `top`, where the room under its heading begins
 */
export function startChart({title, subtitle, legend = [], width = CHART_WIDTH}) {
  const svg = d3.create("svg").attr("role", "img").attr("aria-label", [title, subtitle].filter(Boolean).join(": "))
    .attr("font-family", FONT).attr("font-size", FONT_SIZE).attr("fill", "currentColor");
  let y = 15;
  svg.append("text").attr("x", 4).attr("y", y).attr("font-weight", "bold")
    .text(shortened(title, width - SAVE_BUTTON_WIDTH, "bold"));
  if (subtitle) {
    svg.append("text").attr("x", 4).attr("y", y += LINE_HEIGHT).attr("opacity", 0.75)
      .text(shortened(subtitle, width - 8));
  }
  let x = width;
  for (const [name, colour] of legend) {
    const room = textWidth(name) + 30;
    if (x + room > width) [x, y] = [4, y + LINE_HEIGHT + 2];
    svg.append("rect").attr("x", x).attr("y", y - 9).attr("width", 10).attr("height", 10).attr("fill", colour);
    svg.append("text").attr("x", x + 14).attr("y", y).text(name);
    x += room;
  }
  return {svg, top: y + 16};
}

export const setSize = (svg, width, height) =>
  svg.attr("viewBox", [0, 0, width, height]).attr("width", width).attr("height", height);

/** An axis whose ticks are grid lines, `length` long. */
export function drawAxis(svg, axis, {x = 0, y = 0, length}) {
  const group = svg.append("g").attr("transform", `translate(${x},${y})`).call(axis.tickSize(-length).tickPadding(7))
    .attr("font-family", null).attr("font-size", 11);
  group.select(".domain").remove();
  group.selectAll("line").attr("stroke-opacity", 0.14);
}

export const labelBelow = (svg, text, x, y) =>
  svg.append("text").attr("x", x).attr("y", y).attr("text-anchor", "middle").text(text);

export const labelBeside = (svg, text, y) =>
  svg.append("text").attr("transform", `translate(14,${y}) rotate(-90)`).attr("text-anchor", "middle").text(text);

export function saveSvg(svg, {ink, paper} = PRINT) {
  const copy = d3.select(svg.node().cloneNode(true)).attr("color", ink);
  copy.selectAll(".screen-only").remove();
  copy.insert("rect", ":first-child").attr("width", "100%").attr("height", "100%").attr("fill", paper);
  // XML cannot hold these, even as references.
  const text = new XMLSerializer().serializeToString(copy.node()).replace(/[\0-\x08\v\f\x0e-\x1f]/g, " ");
  const href = URL.createObjectURL(new Blob([text], {type: "image/svg+xml"}));
  const name = svg.attr("aria-label").toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-").slice(0, 120);
  element("a", {href, download: `${name}.svg`}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export function figure(svg) {
  const save = element("button", {"aria-label": `Save as SVG: ${svg.attr("aria-label")}`}, "Save SVG");
  save.addEventListener("click", () => saveSvg(svg));
  return element("figure", {}, svg.node(), save);
}
