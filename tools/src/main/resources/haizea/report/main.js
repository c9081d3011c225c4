import {byId, element} from "../web/dom.js";
import {count} from "../web/words.js";
import {createRunView} from "./run.js";
import {showSweep} from "./sweep.js";

const reported = JSON.parse(byId("summary").textContent);
const showRun = createRunView(reported);

async function showLinkedRun() {
  const index = location.hash.match(/^#run-(\d+)$/)?.[1];
  if (!byId(`details-${index}`)) return;
  await showRun(index);
  byId("run").scrollIntoView();
  byId("run-name").focus({preventScroll: true});
}

byId("about").textContent = [
  `${count(reported.runs.length, "run")}.`,
  reported.runs.length > reported.settings.length
    && `Figures are means of the runs that differ only in ${reported.over}, with 95% confidence intervals.`,
  reported.warmUp,
  "Waits and slowdowns are those of completed best-effort leases.",
  `Made by haizea-report ${reported.version}.`,
].filter(Boolean).join(" ");
byId("cautions").append(...reported.cautions.map(caution => element("li", {}, caution)));

if (reported.runs.length === 1) {
  showRun(0);
} else {
  showSweep(reported);
  addEventListener("hashchange", showLinkedRun);
  showLinkedRun();
}
