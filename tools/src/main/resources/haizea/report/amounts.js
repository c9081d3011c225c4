// Figures, and times from the start of a run, as the report writes them.

import {duration} from "../web/words.js";

const TIME_UNITS = [["days", 86400], ["hours", 3600], ["minutes", 60], ["seconds", 1]];
const TICK_SECONDS = [1, 5, 15, 30, 60, 300, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400];

export const number = value =>
  value.toLocaleString("en", Math.abs(value) >= 100 ? {maximumFractionDigits: 0} : {maximumSignificantDigits: 3});

export const heading = ({name, unit}) => unit ? `${name} (${unit})` : name;

export const withMargin = ([mean, margin]) =>
  mean === undefined ? "" : number(mean) + (margin === undefined ? "" : ` ± ${number(margin)}`);

/** The two largest units of a time. */
export const roughDuration = seconds => duration(seconds).split(" ").slice(0, 4).join(" ");

export const withUnit = (value, unit) => unit === "s" ? roughDuration(value) : number(value) + unit;

/** The unit in which an axis up to this many seconds reads well, as [name, seconds]. */
export const timeUnit = most => TIME_UNITS.find(([, size]) => most >= 3 * size) ?? TIME_UNITS.at(-1);

/** A calendar for the timeline. */
export const ELAPSED = {
  ticks(from, to, count) {
    const step = TICK_SECONDS.find(it => (to - from) / it <= count)
      ?? 86400 * d3.tickStep(0, (to - from) / 86400, count);
    // A label at the very end would be cut off.
    return d3.range(Math.ceil(Math.max(0, from) / step) * step, to - (to - from) / count / 4, step);
  },
  tick: time => time ? duration(time) : "0",
  moment: duration,
};
