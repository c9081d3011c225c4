// Signs in, and joins the parts of the page. The address's fragment is the lease that is shown.

import {get, token} from "./api.js";
import {createDetails} from "./details.js";
import {byId, fill} from "./dom.js";
import {createLists} from "./lists.js";
import {createRefresher} from "./live.js";
import {createPlan} from "./plan.js";
import {createRequestForm} from "./request.js";
import {clock, count, epoch, sentence} from "./words.js";

const RETRY_MS = 3000;

/** Loading the page anew leaves nothing of the last user in it. */
function signOut() {
  token.forget();
  location.reload();
}

function showConnection(error) {
  byId("connection").className = error ? "bad" : "";
  fill(byId("connection"), error ? `${sentence(error.message)}. Trying again…` : "Live");
}

function listenForShortcuts(actions) {
  document.addEventListener("keydown", event => {
    const isTyping = event.target.closest("input, select, textarea, dialog");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

function open(me) {
  clock.set(epoch(me.now));
  byId("sign-in").hidden = true;
  byId("sign-out").hidden = !token.get();
  byId("user").textContent = me.user && me.admin ? `${me.user} (admin)` : me.user;
  document.querySelector("main").hidden = false;

  const live = createRefresher(() => refresh().then(() => showConnection(null), fail));
  const plan = createPlan({onSelect: id => location.hash = id, onStale: live.soon});
  const lists = createLists({me, onStale: live.soon});
  const details = createDetails({me, onChange: live.soon});
  const form = createRequestForm({
    me,
    onProposal: proposal => plan.timeline.propose(proposal),
    onSubmitted(id) {
      location.hash = id;
      live.soon();
    },
  });
  const canvas = byId("timeline").querySelector("canvas");

  async function refresh() {
    await Promise.all([plan.refresh(), lists.refresh(), details.refresh(), form.refresh()]);
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    byId("site").textContent = `${count(plan.hosts().length, "host")} · ${me.mode} · times in ${zone}`;
  }

  function fail(error) {
    if (error.status === 401) signOut();
    else showConnection(error);
  }

  async function route(event) {
    const id = /^#\d{1,9}$/.test(location.hash) ? Number(location.hash.slice(1)) : null;
    const isOnTimeline = document.activeElement === canvas;
    plan.timeline.select(id);
    lists.select(id);
    form.setOpen(id === null);
    const opening = details.open(id);
    if (event && id !== null && !isOnTimeline) byId("details-title").focus();
    const lease = await opening.catch(fail);
    if (lease?.hosts && lease.start && lease.end && !isOnTimeline) plan.reveal(epoch(lease.start), epoch(lease.end));
  }

  function newLease() {
    if (location.hash) history.pushState(null, "", location.pathname);
    route();
    form.focus();
  }

  window.addEventListener("hashchange", route);
  byId("new-lease").addEventListener("click", newLease);
  listenForShortcuts({n: newLease, t: () => canvas.focus(), "/": () => byId("find").elements.lease.focus()});
  plan.start();
  live.start();
  route();
}

function askForToken() {
  fill(byId("sign-in-error"), token.get() && "The server does not know this token.");
  fill(byId("connection"));
  token.forget();
  byId("sign-in").hidden = false;
  byId("sign-in").elements.token.focus();
}

async function connect() {
  let me;
  try {
    me = await get("whoami");
  } catch (error) {
    if (error.status === 401) return askForToken();
    showConnection(error);
    return setTimeout(connect, RETRY_MS);
  }
  open(me);
}

byId("sign-out").addEventListener("click", signOut);
byId("sign-in").addEventListener("submit", event => {
  event.preventDefault();
  // Other characters cannot go in a header, and are in no token.
  token.set(event.target.elements.token.value.trim().replace(/[^!-~]/g, "?") || "?");
  event.target.reset();
  connect();
});
connect();
