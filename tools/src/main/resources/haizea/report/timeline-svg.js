// The timeline's view as SVG: it paints on a stand-in for its canvas, which keeps each stroke as an element.

import {saveSvg, setSize, startChart, textWidth} from "./figure.js";

function recordingContext(group) {
  const rectangle = (x, y, width, height) =>
    group.append("rect").attr("x", x).attr("y", y).attr("width", Math.max(0, width)).attr("height", height);
  return {
    globalAlpha: 1,
    setTransform() {},
    setLineDash() {},
    measureText: text => ({width: textWidth(text, "bold")}),
    fillRect(...place) {
      rectangle(...place).attr("fill", this.fillStyle).attr("opacity", this.globalAlpha < 1 ? this.globalAlpha : null);
    },
    strokeRect(...place) {
      rectangle(...place).attr("fill", "none").attr("stroke", this.strokeStyle).attr("stroke-width", this.lineWidth);
    },
    drawImage(picture, x, y, width, height) {
      group.append("image").attr("xlink:href", picture.toDataURL()).attr("preserveAspectRatio", "none")
        .attr("x", x).attr("y", y).attr("width", width).attr("height", height);
    },
    fillText(text, x, y) {
      group.append("text").attr("x", x).attr("y", y + 4).attr("font-size", 11).attr("font-weight", "bold")
        .attr("fill", this.fillStyle).text(text);
    },
  };
}

export function saveTimeline(timeline, container, subtitle) {
  const plot = d3.create("svg").attr("shape-rendering", "crispEdges");
  const {left, top, right, width, height, axes} = timeline.paintOn({getContext: () => recordingContext(plot)});
  const property = (node, name) => getComputedStyle(node).getPropertyValue(name);
  const legend = [...container.querySelectorAll("li")].map(item => [item.textContent, property(item, "--swatch")]);
  const chart = startChart({title: "Timeline", subtitle, legend, width: left + width + right});
  const body = chart.svg.append("g").attr("transform", `translate(0,${chart.top})`);
  body.append(() => plot.attr("x", left).attr("y", top).attr("width", width).attr("height", height).node());
  for (const axis of axes) body.append(() => axis.cloneNode(true)).select(".domain").remove();
  saveSvg(setSize(chart.svg, left + width + right, chart.top + top + height + 8),
    {ink: property(container, "--ink"), paper: property(container, "--paper")});
}
