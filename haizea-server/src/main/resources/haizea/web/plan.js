// Feeds the timeline with the period that is in view, and keeps it at the present until the user moves it.

import {allHosts, get} from "./api.js";
import {byId} from "./dom.js";
import {Timeline} from "./timeline.js";
import {clock, moment} from "./words.js";

const FIRST_SPAN = 12 * 3600;
const PAST_PART = 0.04;
const HOSTS_LAST_SECONDS = 10;

export function createPlan({onSelect, onStale}) {
  /** The length of the view while it follows the present, or null. */
  let span = FIRST_SPAN;
  let loaded = {from: 0, to: 0};
  let hosts = {list: [], readAt: -Infinity};
  const shown = {};
  const timeline = new Timeline(byId("timeline"), {
    onSelect,
    onView() {
      span = null;
      update();
    },
    onHome() {
      timeline.showAllHosts();
      follow(FIRST_SPAN);
    },
  });

  function follow(seconds) {
    span = seconds;
    update();
  }

  function update() {
    const now = clock.now();
    if (span) timeline.setView(now - span * PAST_PART, now + span * (1 - PAST_PART));
    timeline.setData({now});
    const {from, to} = timeline.view;
    byId("period").textContent = `${moment(from)} – ${moment(to)}`;
    for (const button of byId("plan").querySelectorAll("[data-span]")) {
      button.setAttribute("aria-pressed", Number(button.dataset.span) === span);
    }
    if (Math.max(0, from) < loaded.from || to > loaded.to) onStale();
  }

  /** Laying out many leases costs several frames, so it is skipped when nothing has changed. */
  function show(data) {
    timeline.setData(Object.fromEntries(Object.entries(data).filter(([key, value]) => {
      const before = shown[key];
      shown[key] = JSON.stringify(value);
      return shown[key] !== before;
    })));
  }

  async function refresh() {
    const {from, to} = timeline.view;
    // A margin lets the user move without waiting, unless the server has already had to leave leases out.
    const margin = (to - from) * (byId("truncated").hidden ? 1 : 0.02);
    const period = {from: Math.max(0, Math.floor(from - margin)), to: Math.max(1, Math.ceil(to + margin))};
    if (clock.now() - hosts.readAt > HOSTS_LAST_SECONDS) hosts = {list: await allHosts(), readAt: clock.now()};
    const {now, truncated, leases, maintenance} = await get("timeline", period);
    loaded = period;
    clock.set(now);
    byId("truncated").hidden = !truncated;
    show({hosts: hosts.list, leases, maintenance});
  }

  byId("plan").addEventListener("click", ({target: {dataset}}) => {
    if (dataset.span) follow(Number(dataset.span));
    if (dataset.hosts) timeline.zoomHosts(Number(dataset.hosts), 0);
    if (dataset.time) timeline.zoomTime(Number(dataset.time), span ? PAST_PART : 0.5);
  });

  return {
    timeline,
    refresh,
    hosts: () => hosts.list,
    start() {
      update();
      setInterval(update, 1000);
    },
    /** Brings a period into view, if none of it is. */
    reveal(start, end) {
      const {from, to} = timeline.view;
      if (end > from && start < to) return;
      span = null;
      timeline.setView(start - (to - from) / 4, start + (to - from) * 3 / 4);
      update();
    },
  };
}
