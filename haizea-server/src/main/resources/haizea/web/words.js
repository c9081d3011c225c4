// Times and amounts as people read them. Times are in the browser's zone.

const UNLIMITED = 36500 * 86400;
const UNITS = [["d", 86400], ["h", 3600], ["min", 60], ["s", 1]];

let serverLead = 0;

/** A browser's clock may be wrong, so the present is the server's. */
export const clock = {
  now: () => Date.now() / 1000 + serverLead,
  set(serverNow) {
    // The server gives whole seconds, and following each of them would make the timeline shiver.
    if (Math.abs(serverNow - clock.now()) > 2) serverLead = serverNow - Date.now() / 1000;
  },
};

export const epoch = iso => Date.parse(iso) / 1000;

export const isUnlimited = seconds => seconds >= UNLIMITED;

export function duration(seconds) {
  if (isUnlimited(seconds)) return "unlimited";
  let left = Math.round(seconds);
  const parts = UNITS.map(([unit, size]) => {
    const amount = Math.floor(left / size);
    left %= size;
    return amount ? `${amount} ${unit}` : "";
  });
  return parts.filter(Boolean).join(" ") || "0 s";
}

/** Leaves out the day if it is today, and the year if it is this one. */
export function moment(seconds, timeOfDay = "%H:%M") {
  const [date, today] = [new Date(seconds * 1000), new Date(clock.now() * 1000)];
  const year = date.getFullYear() === today.getFullYear() ? "" : " %Y";
  const day = date.toDateString() === today.toDateString() ? "today" : `%a %-d %b${year},`;
  return d3.timeFormat(`${day} ${timeOfDay}`)(date);
}

export const exactMoment = iso => iso && moment(epoch(iso), "%H:%M:%S");

export const startOf = lease =>
  lease.start && moment(epoch(lease.start), lease.start_is === "estimate" ? "about %H:%M" : "%H:%M");

export const count = (amount, noun) => `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;

export const sentence = text => text && text[0].toUpperCase() + text.slice(1);

/** The value of a datetime-local field, and back. */
export const toField = seconds => d3.timeFormat("%Y-%m-%dT%H:%M")(seconds * 1000);

export const fromField = value => new Date(value).toISOString().replace(".000", "");
