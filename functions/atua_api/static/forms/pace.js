// Choosing when rounds close.

import { get } from "../data/api.js";
import { dayAndTime, now } from "../data/clock.js";
import { changed } from "../data/state.js";
import { hint } from "../ui.js";
import { group, text } from "./schema.js";

const SHORTEST_DAY_MS = 12 * 3600 * 1000;
const HOW_MANY_DAYS = "Days that a round lasts, if more than one";
const INTERVALS = { 60: "a minute", 120: "two minutes", 600: "ten minutes", 3600: "an hour" };
/** The schedule for a game that has no deadline, which one silent player would otherwise stall. */
export const PARTY = { type: "interval", seconds: 120 };

function ownZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return !zone || zone === "Etc/Unknown" ? "UTC" : zone;
}

/** @type {(usual: Json) => Schema} */
export function scheduleField(usual) {
  const [at, zone] = ["20:00", ownZone()];
  const daily = {
    type: { const: "daily" },
    at: text("At", { format: "time-of-day", default: at }),
    time_zone: text("Time zone", { format: "time-zone", default: zone }),
    every_days: { type: "integer", title: HOW_MANY_DAYS, minimum: 1, maximum: 30 },
  };
  const own = usual.seconds && { [usual.seconds]: `${usual.seconds} seconds` };
  const intervals = Object.entries({ ...own, ...INTERVALS }).map(([seconds, span]) =>
    group({ type: { const: "interval" }, seconds: { const: Number(seconds) } }, [], {
      title: `After ${span}`,
    }),
  );
  const manual = group({ type: { const: "manual" } }, [], { title: "When the host says" });
  return {
    title: "Rounds close",
    oneOf: [group(daily, ["every_days"], { title: "Every day" }), ...intervals, manual],
    default: usual.type === "daily" && !usual.at ? { type: "daily", at, time_zone: zone } : usual,
  };
}

/**
 * Returns a sentence with a daily schedule's time, or else null. A clock change can move it, so it
 * is that of the first deadline after `from`.
 * @type {(schedule: Json, from?: number) => string | null}
 */
export function dailyTime(schedule, from = now() + SHORTEST_DAY_MS) {
  if (schedule?.type !== "daily") return null;
  if (!schedule.at) return "The deadline is at the time of day at which the match starts.";
  const { at, time_zone: zone } = schedule;
  /** @type {(timeZone: string, moment: number) => string} */
  const timeIn = (timeZone, moment) =>
    new Date(moment).toLocaleTimeString("en-GB", { timeZone }).slice(0, 5);
  /** Returns the minutes from a moment until the zone's clock shows `at`. @param {number} moment */
  const until = (moment) => (minutesOf(at) - minutesOf(timeIn(zone, moment)) + 1440) % 1440;
  const roughly = from + until(from) * 60_000;
  const yours = timeIn(ownZone(), roughly + (((until(roughly) + 720) % 1440) - 720) * 60_000);
  return `The deadline is at ${yours} your time${yours === at ? "" : `, which is ${at} in ${zone}`}.`;
}

/** @param {string} time Such as 20:30. */
const minutesOf = (time) => 60 * Number(time.slice(0, 2)) + Number(time.slice(3, 5));

/** @type {(about: {notices: string[], deadline?: string | null}, schedule: Json) => string[]} */
export const smallPrint = ({ notices, deadline }, schedule) =>
  [...notices, dailyTime(schedule, deadline ? Date.parse(deadline) : undefined) ?? []].flat();

/** First deadlines, by query and minute of asking. @type {Map<string, string | null>} */
const firstCloses = new Map();
let lastKnown = { query: "", deadline: "" };

/** @param {Json} schedule */
export function drawFirstClose(schedule) {
  if (schedule?.type !== "daily" || !schedule.at) return null;
  const { at, time_zone = "", every_days = 1 } = schedule;
  const query = String(new URLSearchParams({ at, time_zone, every_days }));
  const asked = `${query} ${Math.floor(now() / 60_000)}`;
  if (!firstCloses.has(asked)) {
    firstCloses.set(asked, null);
    get(`v1/first-deadline?${query}`).then(
      ({ deadline }) => firstCloses.set(asked, deadline) && changed(),
      () => {}, // The zone is half typed, and the form will say so if it stays that way.
    );
  }
  const deadline = firstCloses.get(asked);
  if (deadline) lastKnown = { query, deadline };
  const when = lastKnown.query === query ? `${dayAndTime(lastKnown.deadline)}, your time` : "…";
  return hint(`If it starts now, the first close is ${when}.`);
}
