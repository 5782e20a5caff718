// Practice: a short match against bots, which this page plays from their own briefings.

import { call, get, Problem, pause, randomUuid } from "../data/api.js";
import { Follower } from "../data/follower.js";
import * as seats from "../data/seats.js";
import { storage } from "../data/state.js";
import { atRandom } from "../forms/schema.js";
import { button, fold, h, hint } from "../ui.js";

const THINKING_MS = 1200;

/** @typedef {{token?: string, code?: string}} Sponsor A key, a token or a join code lets one practise. */
/** @typedef {{game: string, recipe?: string, settings?: Json}} Wanted What is to be practised. */

/** @type {(path: string, token: string | undefined, body: Json, signal?: AbortSignal) => Promise<Json>} */
const post = async (path, token, body, signal) =>
  (await call({ method: "POST", path, token, body, key: randomUuid() }, signal)).data;

/** Returns all that this browser could practise with. Any of it may no longer work. @returns {Sponsor[]} */
function sponsors() {
  const real = seats.all().filter(({ bots }) => !bots);
  const tokens = [storage["atua:key"], ...real.flatMap((seat) => [seat.hostToken, seat.token])];
  const codes = [storage["atua:invitation"], ...real.map((seat) => seat.code)];
  return [
    ...tokens.filter(Boolean).map((token) => ({ token })),
    ...codes.filter(Boolean).map((code) => ({ code })),
  ];
}

/**
 * Returns what to practise for a match with this title, or nothing if only its host has that game.
 * @type {(game: GameInfo, title: string | null | undefined) => Wanted | undefined}
 */
export function likeIt(game, title) {
  if (!title) return { game: game.id };
  const isARecipe = game.recipes?.some(({ name }) => name === title);
  return isARecipe ? { game: game.id, recipe: title } : undefined;
}

/** @type {(wanted: Wanted | undefined, label: string, look?: Json, sponsor?: Sponsor) => Child} */
export const drawPractising = (wanted, label, look = {}, sponsor) =>
  wanted &&
  (sponsor || sponsors().length > 0) &&
  button(label, () => practise(wanted, sponsor), { kind: "primary", ...look });

/** Draws the button that practises a host's own game file. @type {(sitting: Sitting, label: string, look?: Json) => Child} */
export function drawPractisingTheFile({ path, seat, game }, label, look = {}) {
  const go = async () => {
    const { settings } = await get(`${path}/settings`, seat.hostToken);
    // A practice cannot sponsor another.
    const sponsor = seat.bots ? undefined : { token: seat.hostToken };
    await practise({ game: game?.id ?? "", settings }, sponsor);
  };
  return button(label, go, look);
}

/** @param {GameInfo} game */
export function drawPractisingRecipes({ id, recipes = [] }) {
  const rows = recipes
    .filter((recipe) => recipe.judges_itself)
    .map(({ name, summary }) => [
      drawPractising({ game: id, recipe: name }, name, { kind: "plain" }),
      hint(summary),
    ]);
  return rows.length > 0 && sponsors().length > 0 && fold("Practise a recipe", rows);
}

let isSettingUp = false;

/** @type {(wanted: Wanted, candidates: Sponsor[]) => Promise<Schemas["CreatedMatch"]>} */
async function sponsored(wanted, candidates) {
  for (const { token, code } of candidates) {
    try {
      const made = await post("v1/practices", token, { ...wanted, code });
      if (code) storage["atua:invitation"] = code;
      return made;
    } catch (error) {
      if (!(error instanceof Problem && [401, 403, 404].includes(error.status))) throw error;
    }
  }
  throw new Error("Your earlier matches are gone. To practise, open a join link from a host.");
}

/** @type {(wanted: Wanted, sponsor?: Sponsor) => Promise<void>} */
async function practise(wanted, sponsor) {
  if (isSettingUp) return;
  isSettingUp = true;
  try {
    const made = await sponsored(wanted, [...(sponsor ? [sponsor] : []), ...sponsors()]);
    const [token, ...bots] = made.seats.map((seat) => seat.token);
    const id = seats.add(made.match, { hostToken: made.host_token, token, bots });
    location.assign(seats.address(id)); // The way back to an invitation stays in the history.
  } finally {
    isSettingUp = false;
  }
}

/**
 * Follows the newest real match. Returns what draws a notice once that has begun, or awaits its player.
 * @type {(signal: AbortSignal) => () => Child}
 */
export function watchRealMatch(signal) {
  const seat = seats.all().find(({ bots, token }) => token && !bots);
  if (!seat) return () => null;
  /** @type {Follower<MatchView>} */
  const real = new Follower(seats.pathOf(seat.matchId), { token: seat.token }, signal);
  let wasALobby = false;
  return () => {
    wasALobby ||= real.view?.status === "lobby";
    const link = h("a.alert", { href: seats.address(seat.id) }, "Your real match is on. Go to it.");
    return (real.briefing?.awaited || (wasALobby && real.view?.status === "active")) && link;
  };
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
      const [{ path: where, schema }] = actions;
      // The round may have moved on, and then the next briefing says what to do.
      await post(`${path}/${where}`, token, atRandom(schema), signal).catch(() => {});
    }
  };
  // Each loop ends when the screen is left, or its bot loses its seat.
  for (const token of tokens) play(token).catch(() => {});
}
