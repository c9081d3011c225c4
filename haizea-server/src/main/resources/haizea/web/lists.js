// The queue and the lists of leases, a page at a time.

import {FINISHED_STATES, get, leasePage} from "./api.js";
import {byId, element, fill, leaseLink, typeBadge} from "./dom.js";
import {duration, sentence, startOf} from "./words.js";

const PAGE = 50;

const COLUMNS = {
  "Place": lease => lease.position,
  "Lease": lease => leaseLink(lease.id),
  "Name": lease => lease.name,
  "User": lease => lease.user,
  "Type": lease => typeBadge(lease.type),
  "State": lease => lease.state,
  "VMs": lease => lease.vms,
  "Duration": lease => duration(lease.seconds),
  "Start": startOf,
  "Hosts": lease => lease.hosts,
  "Why it waits": lease => sentence(lease.waits_for),
  "Reason": lease => sentence(lease.reason),
};
const COMMON = ["Lease", "Name", "User", "Type", "State", "VMs", "Duration", "Start"];
const LISTS = {
  queue: {
    columns: ["Place", "Lease", "Name", "User", "VMs", "Duration", "Start", "Why it waits"],
    empty: "Nobody is waiting.",
  },
  unfinished: {columns: [...COMMON, "Hosts"], empty: "There are no current leases."},
  finished: {
    columns: [...COMMON, "Reason"],
    empty: "No lease has finished.",
    filter: {finished: true, newest: true, state: FINISHED_STATES.join()},
  },
};

export function createLists({me, onStale}) {
  const section = byId("lists");
  const onlyMine = byId("only-mine").querySelector("input");
  /** `cursors` leads from the first page to this one. The object is replaced at each turn. */
  let place = {list: "queue", cursors: []};
  let next = null;
  let selected = null;

  function turnTo(list, cursors) {
    place = {list, cursors};
    next = null;
    for (const tab of section.querySelectorAll("[data-list]")) {
      tab.setAttribute("aria-pressed", tab.dataset.list === list);
    }
    byId("only-mine").hidden = list === "queue" || !me.user;
    section.querySelector(".scroll").scrollTop = 0;
    onStale();
  }

  function show(leases) {
    const columns = LISTS[place.list].columns.filter(name => name !== "User" || me.user);
    const headings = columns.map(name => element("th", {scope: "col"}, name));
    fill(section.querySelector("thead"), element("tr", {}, ...headings));
    fill(section.querySelector("tbody"), ...leases.map(lease => element(
      "tr",
      {"data-lease": lease.id, class: lease.id === selected ? "selected" : ""},
      ...columns.map(name => element("td", {}, COLUMNS[name](lease))))));
    byId("no-rows").hidden = leases.length > 0;
    byId("no-rows").textContent = next == null ? LISTS[place.list].empty : "None so far. Try the next page.";
    // A button that is really disabled would drop the keyboard's focus.
    byId("previous-page").setAttribute("aria-disabled", place.cursors.length === 0);
    byId("next-page").setAttribute("aria-disabled", next == null);
  }

  async function refresh() {
    const asked = place;
    const page = {after: asked.cursors.at(-1), limit: PAGE};
    const filter = {...LISTS[asked.list].filter, user: onlyMine.checked ? me.user : null};
    const [queue, others] = await Promise.all(
      asked.list === "queue" ? [get("queue", page)] : [get("queue", {limit: 1}), leasePage({...page, ...filter})]);
    byId("queue-length").textContent = queue.length.toLocaleString("en");
    if (asked !== place) return;
    const leases = others?.leases ?? queue.queue;
    next = (others ?? queue).next;
    if (leases.length === 0 && next == null && asked.cursors.length > 0) turnTo(asked.list, asked.cursors.slice(0, -1));
    else show(leases);
  }

  section.addEventListener("click", ({target}) => {
    const [tab, row] = [target.closest("[data-list]"), target.closest("[data-lease]")];
    if (tab) turnTo(tab.dataset.list, []);
    if (row && !target.closest("a")) location.hash = row.dataset.lease;
  });
  onlyMine.addEventListener("change", () => turnTo(place.list, []));
  byId("previous-page").addEventListener("click", () => turnTo(place.list, place.cursors.slice(0, -1)));
  byId("next-page").addEventListener("click", () => next != null && turnTo(place.list, [...place.cursors, next]));
  byId("find").addEventListener("submit", event => {
    event.preventDefault();
    location.hash = event.target.elements.lease.valueAsNumber;
    event.target.reset();
  });

  return {
    refresh,
    select(id) {
      selected = id;
      for (const row of section.querySelectorAll("[data-lease]")) {
        row.classList.toggle("selected", Number(row.dataset.lease) === id);
      }
    },
  };
}
