// Practice: a short match against bots, which this page plays from their own briefings.

import { call, pause, randomUuid } from "../data/api.js";
import * as seats from "../data/seats.js";
import { storage } from "../data/state.js";
import { atRandom } from "../forms/schema.js";
import { button } from "../ui.js";

const THINKING_MS = 1200;

/** @typedef {{token?: string, code?: string}} Sponsor A key, a token or a join code lets one practise. */

/** @type {(path: string, token: string | undefined, body: Json, signal?: AbortSignal) => Promise<Json>} */
const post = async (path, token, body, signal) =>
  (await call({ method: "POST", path, token, body, key: randomUuid() }, signal)).data;

/** @returns {Sponsor | undefined} */
function anySponsor() {
  const seat = seats.all().find(({ bots }) => !bots);
  const token = storage["atua:key"] ?? seat?.token ?? seat?.hostToken;
  return token
    ? { token }
    : storage["atua:invitation"]
      ? { code: storage["atua:invitation"] }
      : undefined;
}

/** @type {(game: GameInfo, label: string, sponsor?: Sponsor, kind?: string) => Child} */
export const drawPractising = (game, label, sponsor = anySponsor(), kind = "primary") =>
  sponsor &&
  button(label, () => practise(game, sponsor), {
    kind,
    "aria-label": label === "Practise" && `Practise ${game.title}`,
  });

let isSettingUp = false;

/** @type {(game: GameInfo, sponsor: Sponsor) => Promise<void>} */
async function practise(game, { token: credential, code }) {
  if (isSettingUp) return;
  isSettingUp = true;
  try {
    /** @type {Schemas["CreatedMatch"]} */
    const made = await post("v1/practices", credential, { game: game.id, code });
    const [token, ...bots] = made.seats.map((seat) => seat.token);
    if (code) storage["atua:invitation"] = code;
    // The way back to an invitation stays in the history.
    location.assign(
      seats.address(seats.add(made.match, { hostToken: made.host_token, token, bots })),
    );
  } finally {
    isSettingUp = false;
  }
}

/** @type {(sitting: Sitting, tokens: string[], signal: AbortSignal) => void} */
export function playBots(sitting, tokens, signal) {
  const { path } = sitting;
  /** @param {string} token */
  const play = async (token) => {
    while (!signal.aborted) {
      await pause(THINKING_MS);
      if (sitting.own.view?.status !== "active") continue; // A reopening may bring it back.
      /** @type {Briefing} */
      const { awaited, actions } = (await call({ path: `${path}/briefing`, token }, signal)).data;
      if (!awaited) continue;
      // The round may have moved on, and then the next briefing says what to do.
      await post(`${path}/${actions[0].path}`, token, atRandom(actions[0].schema), signal).catch(
        () => {},
      );
    }
  };
  // Each loop ends when the screen is left, or its bot loses its seat.
  for (const token of tokens) play(token).catch(() => {});
}
