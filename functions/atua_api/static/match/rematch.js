// Taking this browser's seat along into a rematch.

import { get } from "../data/api.js";
import * as seats from "../data/seats.js";
import { changes } from "../data/state.js";
import { attempt, button, h } from "../ui.js";
import { carryRemindersOver } from "./reminders.js";

const READING_MS = 3000;

/** @typedef {{token?: string, hostToken?: string}} Tokens */
/** @typedef {Tokens & {match: MatchView}} RematchSeat */

/** @type {(matchId: string, tokens: Tokens) => Promise<RematchSeat>} */
async function seatInRematch(matchId, { token, hostToken }) {
  /** @type {(old?: string) => Promise<Schemas["NextPlace"] | undefined>} */
  const next = async (old) => old && get(`v1/matches/${matchId}/next`, old);
  const hosts = await next(hostToken).catch((error) => (token ? undefined : Promise.reject(error)));
  const own = await next(token).catch((error) => (hosts ? undefined : Promise.reject(error)));
  const { match } = /** @type {Schemas["NextPlace"]} */ (hosts ?? own);
  return { match, hostToken: hosts?.token, token: own?.token };
}

/**
 * Stores the seat in the rematch, and returns its id.
 * @type {(seat: Seat, found: RematchSeat) => string}
 */
function takeAlong({ id, code }, { match, ...tokens }) {
  seats.save(id, { movedOn: true, needsKeeping: false });
  const next = seats.add(match, { ...tokens, code });
  carryRemindersOver(id, next);
  return next;
}

/** @param {Seat} seat */
export const moveOn = async (seat) =>
  seats.go(takeAlong(seat, await seatInRematch(seat.matchId, seat)));

/** @param {Sitting} sitting */
const hasAPlace = ({ own, host }) =>
  [own, host].some((follower) => follower?.briefing?.can.includes("get_next_place"));

/** @type {(sitting: Sitting) => Child} */
export function drawRematch(sitting) {
  const { seat } = sitting;
  if (hasAPlace(sitting))
    return button("Go to the rematch", () => moveOn(seat), { kind: "primary" });
  const way = seat.code
    ? h("a", { href: `#join=${encodeURIComponent(seat.code)}` }, "Join it as a newcomer.")
    : "Ask the host for its join link.";
  return h("p", {}, "There is a rematch, in which you have no seat. ", way);
}

/** Follows the newest seats' rematches to the match `wanted`. @param {string} wanted */
export async function catchUpWith(wanted) {
  const earlier = seats.all().filter(({ matchId, bots }) => matchId.startsWith("m_") && !bots);
  /** @param {Seat} seat */
  const follow = async (seat) => {
    let found = await seatInRematch(seat.matchId, seat);
    while (found.match.id !== wanted) found = await seatInRematch(found.match.id, found);
    takeAlong(seat, found);
  };
  await Promise.allSettled(earlier.slice(0, 5).map(follow));
}

/**
 * Opens the rematch automatically, once the result has been on the screen for long enough to read.
 * @type {(sitting: Sitting, signal: AbortSignal) => void}
 */
export function followRematch(sitting, signal) {
  /** @type {number | undefined} */
  let shownSince;
  const check = () => {
    const { result, next_match_id: next } = sitting.own.view ?? {};
    if (!result) shownSince = undefined;
    else if (!next && !document.hidden && navigator.onLine) shownSince ??= Date.now();
    const wasRead = Date.now() >= (shownSince ?? Infinity) + READING_MS;
    if (!wasRead || !hasAPlace(sitting) || sitting.seat.movedOn) return;
    changes.removeEventListener("change", check);
    attempt(() => moveOn(sitting.seat));
  };
  changes.addEventListener("change", check, { signal });
}
