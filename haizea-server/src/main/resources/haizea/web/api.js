// The server's JSON API, and the token that goes with each call.

export const FINISHED_STATES = ["Done", "Cancelled", "Rejected", "Rejected by user", "Fail"];

const TOKEN_KEY = "haizea-token";
const MOST_CALLS_FOR_A_PAGE = 10;

/** The server's answer to a call that it did not carry out. */
export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const token = {
  get: () => sessionStorage.getItem(TOKEN_KEY),
  set: secret => sessionStorage.setItem(TOKEN_KEY, secret),
  forget: () => sessionStorage.removeItem(TOKEN_KEY),
};

async function send(method, path, body, headers, signal) {
  const response = await fetch(`api/v1/${path}`, {
    method,
    signal,
    cache: "no-store",
    body: body && JSON.stringify(body),
    headers: {
      ...(token.get() && {Authorization: `Bearer ${token.get()}`}),
      ...(body && {"Content-Type": "application/json"}),
      ...headers,
    },
  }).catch(() => {
    throw new Error("the server does not answer");
  });
  if (response.ok) return response;
  const text = await response.text();
  const type = response.headers.get("Content-Type") ?? "";
  // A proxy's own errors are whole pages.
  const plain = type.includes("html") ? "" : text.trim();
  throw new ApiError(response.status, type.includes("json") ? JSON.parse(text).error : plain || `error ${response.status}`);
}

/** Parameters that are null or undefined are left out. */
export async function get(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null)).toString();
  return (await send("GET", query ? `${path}?${query}` : path)).json();
}

export const post = async (path, body, headers) => (await send("POST", path, body, headers)).json();

export const remove = async path => (await send("DELETE", path)).json();

export async function allHosts() {
  const hosts = [];
  let after = null;
  do {
    const page = await get("hosts", {after, limit: 1000});
    hosts.push(...page.hosts);
    after = page.next;
  } while (after != null);
  return hosts;
}

/** The server ends a page after looking at so many leases, so one with a filter may take several calls. */
export async function leasePage({after, limit, ...filter}) {
  const leases = [];
  let next = after;
  for (let calls = 0; calls < MOST_CALLS_FOR_A_PAGE; calls++) {
    const page = await get("leases", {...filter, after: next, limit: limit - leases.length});
    leases.push(...page.leases);
    next = page.next;
    if (next == null || leases.length === limit) break;
  }
  return {leases, next};
}

/** Calls back whenever events arrive, until the stream ends. EventSource could not send the token. */
export async function watchEvents(onEvents, signal) {
  const response = await send("GET", "events", undefined, {Accept: "text/event-stream"}, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    if (chunk.value.includes("data:")) onEvents();
  }
}
