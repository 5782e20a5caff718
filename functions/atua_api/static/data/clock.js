// Time by the server's clock, since a phone's own may be wrong or be changed.

// The wall clock is the base, because performance.now() may stop while a phone sleeps.
let ahead = 0;
/** Date.now() minus performance.now(), when last checked. @type {number | undefined} */
let alignment;

export const now = () => Date.now() + ahead;

/** Corrects the clock by a Date header, if it is over 2 s out. @param {string | null} date */
export function correct(date) {
  const behind = Date.parse(date ?? "") + 500 - now();
  if (Math.abs(behind) > 2000) ahead += behind;
}

/** Returns true at first, and once after the phone has slept, or its clock has been set. */
export function needsCorrecting() {
  const [before, drift] = [alignment, Date.now() - performance.now()];
  alignment = drift;
  return before === undefined || Math.abs(drift - before) > 2000;
}

/** @param {string} moment */
export const dayAndTime = (moment) =>
  new Date(moment).toLocaleString("en-GB", {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });

/** @param {string} deadline */
export const deadlineInWords = (deadline) => `${timeLeft(deadline)} · ${dayAndTime(deadline)}`;

/** @param {string} moment */
function timeLeft(moment) {
  const seconds = Math.ceil((Date.parse(moment) - now()) / 1000);
  if (seconds <= 0) return "Closing";
  const [days, hours, minutes] = [86400, 3600, 60].map((unit) => Math.floor(seconds / unit));
  if (days) return `${days} d ${hours % 24} h left`;
  if (hours) return `${hours} h ${minutes % 60} min left`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")} left`;
}
