// The coin track, for the web client at /play.

import { card, h, table } from "../ui.js";

export const shown = ["statement_announced", "answer_given", "turn_skipped"];

/** @param {Schemas["INeverMatchView"]} view */
export function draw({ state, players, viewer }) {
  if (!state) return null;
  const rows = players.map(({ id, name }) => [
    h(id === viewer.player_id ? "strong" : "span", { dir: "auto" }, name),
    ...Object.values(state.tracks[id]).map((count) =>
      h(
        state.out.includes(id) ? "span.tile.out" : "span.tile",
        { role: "img", "aria-label": String(count) },
        Array.from({ length: count }, () => h("i.coin")),
      ),
    ),
  ]);
  const tiles = Object.keys(Object.values(state.tracks)[0]);
  return card(null, h("div.track", {}, table("Coins", ["Coins", ...tiles], rows)));
}
