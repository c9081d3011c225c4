// Keeps the page current: at each event, and every few seconds, because plans also move without one.

import {watchEvents} from "./api.js";

const POLL_MS = 5000;
const LEAST_PAUSE_MS = 200;
/** A page that takes long to refresh rests this many times as long, to spare the server and its own frames. */
const REST_FACTOR = 3;

const sleep = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

/** One refresh runs at a time, and any number of calls to `soon` meanwhile make one more. */
export function createRefresher(refresh) {
  let isWanted = false;
  let isRunning = false;

  async function soon() {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted && !document.hidden) {
      isWanted = false;
      const began = performance.now();
      await refresh();
      await sleep(Math.min(POLL_MS, Math.max(LEAST_PAUSE_MS, (performance.now() - began) * REST_FACTOR)));
    }
    isRunning = false;
  }

  /** A browser has few connections to one server, so a tab that is not looked at gives its stream up. */
  async function listen() {
    for (;;) {
      const hiding = new AbortController();
      document.addEventListener("visibilitychange", () => hiding.abort(), {signal: hiding.signal});
      // A broken stream needs no message of its own: the next poll reports a server that has gone.
      if (!document.hidden) await watchEvents(soon, hiding.signal).catch(() => null);
      hiding.abort();
      await sleep(POLL_MS);
    }
  }

  return {
    soon,
    start() {
      setInterval(soon, POLL_MS);
      document.addEventListener("visibilitychange", soon);
      listen();
      soon();
    },
  };
}
