// Taking this browser's seat along into a rematch.

import { get } from "./api.js";
import * as seats from "./seats.js";
import { changes } from "./state.js";
import { attempt } from "./ui.js";

/** @param {Seat} seat */
export async function moveOn({ id, matchId, token, hostToken, bots }) {
  /** @type {(old?: string) => Promise<Schemas["NextPlace"] | undefined>} */
  const next = async (old) => old && get(`v1/matches/${matchId}/next`, old);
  const hosts = await next(hostToken);
  const own = await next(token).catch((error) => (hosts ? undefined : Promise.reject(error)));
  const { match } = /** @type {Schemas["NextPlace"]} */ (hosts ?? own);
  const movedBots = bots && (await Promise.all(bots.map(next))).map((place) => place?.token ?? "");
  const credentials = { hostToken: hosts?.token, token: own?.token, bots: movedBots };
  seats.save(id, { movedOn: true });
  seats.go(seats.add(match, credentials));
}

/**
 * Moves on by itself, unless this browser has been there and has come back to look.
 * @type {(table: import("./table.js").Table, signal: AbortSignal) => void}
 */
export function followRematch(table, signal) {
  const check = () => {
    const next = table.own.view?.next_match_id;
    if (!next) return;
    changes.removeEventListener("change", check);
    if (!table.seat.movedOn) attempt(() => moveOn(table.seat));
  };
  changes.addEventListener("change", check, { signal });
}
