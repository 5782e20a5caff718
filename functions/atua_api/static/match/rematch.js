// Taking this browser's seat along into a rematch.

import { get } from "../data/api.js";
import * as seats from "../data/seats.js";
import { changes } from "../data/state.js";
import { attempt } from "../ui.js";

const READING_MS = 3000;

/** @typedef {{token?: string, hostToken?: string}} Tokens */
/** @typedef {Tokens & {match: MatchView}} Place */

/** @type {(matchId: string, tokens: Tokens) => Promise<Place>} */
async function placeInRematch(matchId, { token, hostToken }) {
  /** @type {(old?: string) => Promise<Schemas["NextPlace"] | undefined>} */
  const next = async (old) => old && get(`v1/matches/${matchId}/next`, old);
  const hosts = await next(hostToken).catch((error) => (token ? undefined : Promise.reject(error)));
  const own = await next(token).catch((error) => (hosts ? undefined : Promise.reject(error)));
  const { match } = /** @type {Schemas["NextPlace"]} */ (hosts ?? own);
  return { match, hostToken: hosts?.token, token: own?.token };
}

/** @type {(seat: Seat, place: Place) => string} Gives the id of the new seat. */
function takeAlong({ id, code }, { match, ...tokens }) {
  seats.save(id, { movedOn: true, needsKeeping: false });
  return seats.add(match, { ...tokens, code });
}

/** @param {Seat} seat */
export const moveOn = async (seat) =>
  seats.go(takeAlong(seat, await placeInRematch(seat.matchId, seat)));

/** @param {string} wanted Any of the newest seats whose rematches lead there is taken along. */
export async function catchUpWith(wanted) {
  const earlier = seats.all().filter(({ matchId, bots }) => matchId.startsWith("m_") && !bots);
  /** @param {Seat} seat */
  const follow = async (seat) => {
    let place = await placeInRematch(seat.matchId, seat);
    while (place.match.id !== wanted) place = await placeInRematch(place.match.id, place);
    takeAlong(seat, place);
  };
  await Promise.allSettled(earlier.slice(0, 5).map(follow));
}

/**
 * Moves on by itself, but only once the result has been on the screen for long enough to read.
 * @type {(table: import("./table.js").Table, signal: AbortSignal) => void}
 */
export function followRematch(table, signal) {
  /** @type {number | undefined} */
  let shownSince;
  const check = () => {
    const { result, next_match_id: next } = table.own.view ?? {};
    if (!result) shownSince = undefined;
    else if (!next && !document.hidden && navigator.onLine) shownSince ??= Date.now();
    if (!next || table.seat.movedOn || Date.now() < (shownSince ?? Infinity) + READING_MS) return;
    changes.removeEventListener("change", check);
    attempt(() => moveOn(table.seat));
  };
  changes.addEventListener("change", check, { signal });
}
