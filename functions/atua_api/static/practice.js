// Practice: a short match against bots, which this page plays from their own briefings.

import { call, pause, randomUuid } from "./api.js";
import { atRandom } from "./schema.js";
import * as seats from "./seats.js";

const BOTS = ["Bot Ada", "Bot Max"];
const THINKING_MS = 1200;

/** @type {(path: string, token: string | undefined, body: Json, signal?: AbortSignal) => Promise<Json>} */
const post = async (path, token, body, signal) =>
  (await call({ method: "POST", path, token, body, key: randomUuid() }, signal)).data;

let isSettingUp = false;

/** @type {(game: GameInfo, key: string) => Promise<void>} */
export async function practise(game, key) {
  if (isSettingUp) return;
  isSettingUp = true;
  try {
    /** @type {Schemas["CreatedMatch"]} */
    const {
      match,
      host_token: hostToken,
      join_code: code,
    } = await post("v1/matches", key, {
      game: game.id,
      name: `Practice: ${game.title}`.slice(0, 40),
      settings: game.short_match,
      schedule: { type: "manual" },
      close_early: true,
      blind_host: !game.is_judged_by_host,
    });
    const tokens = [];
    for (const name of ["Newcomer", ...BOTS]) {
      tokens.push((await post(`v1/invitations/${code}/join`, undefined, { name })).token);
    }
    await post(`v1/matches/${match.id}/start`, hostToken, { seats: tokens.length });
    const [token, ...bots] = tokens;
    seats.go(seats.add(match, { hostToken, token, bots }));
  } finally {
    isSettingUp = false;
  }
}

/** @type {(path: string, tokens: string[], signal: AbortSignal) => void} */
export function playBots(path, tokens, signal) {
  /** @param {string} token */
  const play = async (token) => {
    for (let isOn = true; isOn; ) {
      await pause(THINKING_MS);
      /** @type {Briefing} */
      const { awaited, actions, can } = (await call({ path: `${path}/briefing`, token }, signal))
        .data;
      isOn = !can.includes("export_match");
      if (!awaited) continue;
      // The round may have moved on, and then the next briefing says what to do.
      await post(`${path}/${actions[0].path}`, token, atRandom(actions[0].schema), signal).catch(
        () => {},
      );
    }
  };
  // It ends with the screen, or with the bot's seat.
  for (const token of tokens) play(token).catch(() => {});
}
