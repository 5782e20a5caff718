// A player's cards and the closed rounds, for the web client at /play.

import { drawWords } from "../figures.js";
import { button, card, fold, h, hint } from "../ui.js";

export const shown = [
  "text_submitted",
  "answer_submitted",
  "question_asked",
  "questions_published",
  "host_showed",
  "round_titled",
  "turn_changed",
];
export const previewed = ["questions"];

const MOST_CLOSED_ROUNDS = 20;

/** @typedef {Schemas["SealedOrdersMatchView"]} View */

/** @type {(view: View, events: FeedEvent[], download: (file: string) => unknown) => Child} */
export function draw(view, events, download) {
  return [drawCards(view), drawClosedRounds(view, events, download)];
}

/** @param {View} view */
function drawCards({ state, viewer }) {
  const own = Object.entries(state?.values?.[viewer.player_id ?? ""] ?? {});
  const hands = own.flatMap(([name, held]) => {
    const cards = Array.isArray(held) ? held.map((text) => h("li", { dir: "auto" }, text)) : [];
    return cards.length > 0 ? h("ul.hand", { "aria-label": name }, cards) : [];
  });
  return hands.length > 0 && card("Your cards", hands);
}

/** @type {(view: View, events: FeedEvent[], download: (file: string) => unknown) => Child} */
function drawClosedRounds({ viewer }, events, download) {
  /** @type {Map<number, FeedEvent>} A later close of a round replaces an earlier. */
  const closed = new Map();
  for (const event of events) {
    if (event.type === "round_reopened") closed.delete(event.round);
    if (event.type === "answers_opened") closed.set(event.round, event);
  }
  const newestFirst = [...closed].slice(-MOST_CLOSED_ROUNDS).reverse();
  const folds = newestFirst.map(([number, event], index) => {
    const save = () => download(`round.csv?round=${number}`);
    const file = viewer.role === "host" && button(`Round ${number} (CSV)`, save, { kind: "small" });
    const drawn = fold(`Round ${number}`, drawWords(event), file);
    drawn.attributes.open = index === 0;
    return drawn;
  });
  const rest = closed.size > folds.length && hint("The history has the earlier ones.");
  return folds.length > 0 && card("Closed rounds", folds, rest);
}
