// One run: its figures, the timeline, the counters under it, and the distributions.

import {byId, element, fill} from "../web/dom.js";
import {Timeline} from "../web/timeline.js";
import {ELAPSED, number, roughDuration, withUnit} from "./amounts.js";
import {courseChart, readSeries} from "./course-chart.js";
import {distributionChart, DISTRIBUTIONS} from "./distribution-chart.js";
import {colours, figure} from "./figure.js";
import {Schedule} from "./schedule.js";
import {Shade} from "./shade.js";
import {saveTimeline} from "./timeline-svg.js";

const COUNTERS = [
  {field: "utilisation", title: "Utilisation (% of the CPU)", probe: "cpu-utilization", colour: "#009e73", most: 100},
  {field: "queue", title: "Queue length (leases)", probe: "best-effort", colour: "#d55e00"},
];
const SETTLE_MILLISECONDS = 120;

const missingProbe = (what, probe) => `For ${what}, add ${probe} to [accounting] probes and run it again.`;

async function unpack(index) {
  const text = atob(byId(`details-${index}`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** Returns the function that shows a run, by its place in the summary. */
export function createRunView(summary) {
  let shown;
  let settling;
  const timeline = new Timeline(byId("timeline"),
    {calendar: ELAPSED, isHistory: true, onView: follow, onHosts: follow, onHome: showWhole});

  function showWhole() {
    timeline.showAllHosts();
    // Some logs begin long after their time 0.
    showPeriod(shown.firstArrival > shown.end / 10 ? shown.firstArrival : 0, shown.end);
  }

  function showPeriod(from, to) {
    timeline.setView(from, Math.max(to, from + 60));
    refresh();
  }

  /** Choosing leases anew takes several frames, so it waits until the user stops moving. */
  function follow() {
    clearTimeout(settling);
    settling = setTimeout(() => shown && refresh(), SETTLE_MILLISECONDS);
  }

  function refresh() {
    const {from, to} = timeline.view;
    byId("period").textContent = `${roughDuration(Math.max(0, from))} – ${roughDuration(Math.max(0, to))}`;
    loadLeases();
    byId("course").replaceChildren(...shown.counters.map(counter => counter.series.times.length
      ? figure(courseChart({...counter, view: timeline.view, width: byId("course").clientWidth,
        warmUpEnd: shown.run.warmUpEnd, onPeriod: showPeriod}))
      : element("p", {class: "faint"}, missingProbe(`the ${counter.field} over time`, counter.probe))));
  }

  function loadLeases() {
    const {schedule} = shown;
    const view = {...timeline.view, ...timeline.hostsInView};
    const {from, to, row, rows} = view;
    // With a margin if that leaves nothing out, so that moving shows no gaps.
    const wide = schedule.leasesIn({from: 2 * from - to, to: 2 * to - from, row: row - rows, rows: 3 * rows});
    const {leases, isAll} = wide.isAll ? wide : schedule.leasesIn(view);
    const {clientWidth, clientHeight} = byId("timeline");
    const backdrop = isAll ? null
      : schedule.shade(view, new Shade(view, clientWidth, clientHeight), (type, slot) => timeline.colourOf(type, slot));
    timeline.setData({leases, backdrop});
    byId("timeline-note").textContent = !schedule.hosts.length ? missingProbe("the timeline", "schedule")
      : isAll ? ""
      : `The ${number(leases.length)} largest leases in view are solid and the rest pale. Zoom in to see each.`;
  }

  function describe(run, details) {
    const pair = (name, value) => [element("dt", {}, name), element("dd", {}, value)];
    byId("run-name").textContent = run.name;
    byId("run-attributes").textContent = run.attributes.map(attribute => attribute.join(": ")).join(" · ");
    fill(byId("figures"), ...summary.measures.flatMap(({name, unit}, at) =>
      run.figures[at].map(value => element("div", {}, ...pair(name, withUnit(value, unit))))));
    fill(byId("options"), ...Object.entries(details.options).flatMap(option => pair(...option)),
      ...Object.entries(details.hashes).flatMap(([name, hash]) => pair(`SHA-256 of ${name}`, hash)));
    byId("distributions").replaceChildren(...Object.keys(DISTRIBUTIONS).filter(field => run[field].length).map(field =>
      figure(distributionChart(
        {field, curves: [{colour: colours([""])(""), counts: run[field]}], binsADecade: summary.binsADecade}))));
  }

  byId("run").addEventListener("click", ({target: {id, dataset}}) => {
    if (id === "whole-run") showWhole();
    if (id === "save-timeline") {
      saveTimeline(timeline, byId("timeline"), shown.run.name);
    }
    if (dataset.time) timeline.zoomTime(Number(dataset.time));
    if (dataset.hosts) timeline.zoomHosts(Number(dataset.hosts), 0);
  });
  addEventListener("resize", follow);

  return async index => {
    const run = summary.runs[index];
    const details = await unpack(index);
    const counters = COUNTERS.map(counter => ({...counter, series: readSeries(details[counter.field])}));
    const {firstArrival, end} = details;
    shown = {run, firstArrival, end, counters, schedule: new Schedule(details)};
    describe(run, details);
    byId("run").hidden = false;
    for (const part of document.querySelectorAll(".needs-schedule")) part.hidden = !details.hosts.length;
    timeline.select(null);
    timeline.setData({hosts: shown.schedule.hosts, leases: []});
    showWhole();
  };
}
