// A player's cards, the scoreboard and the closed rounds, for the web client at /play.

import { button, card, fold, h, table } from "../ui.js";

export const shown = [
  "text_submitted",
  "answer_submitted",
  "question_asked",
  "questions_published",
];
export const previewed = ["questions"];

/** @typedef {Schemas["SealedOrdersMatchView"]} View */

/** @type {(view: View, events: FeedEvent[], download: (file: string) => unknown) => Child} */
export function draw(view, events, download) {
  return [drawCards(view), drawScoreboard(view), drawClosedRounds(view, events, download)];
}

/** @param {View} view */
function drawCards({ state, viewer }) {
  const hands = Object.entries(state?.values?.[viewer.player_id ?? ""] ?? {}).flatMap(
    ([name, held]) =>
      Array.isArray(held) && held.length > 0
        ? h(
            "ul.hand",
            { "aria-label": name },
            held.map((text) => h("li", { dir: "auto" }, text)),
          )
        : [],
  );
  return hands.length > 0 && card("Your cards", hands);
}

/** @param {View} view It has the values that the viewer sees of everybody, by the first number. */
function drawScoreboard({ state, players }) {
  const values = state?.values ?? {};
  const names = Object.keys(values[players[0].id] ?? {}).filter((name) =>
    players.every(({ id }) => name in values[id]),
  );
  const by = names.find((name) => typeof values[players[0].id][name] === "number");
  const ranked = players.toSorted((a, b) =>
    by ? Number(values[b.id][by]) - Number(values[a.id][by]) : 0,
  );
  const rows = ranked.map(({ id, name }) => [
    h("bdi", {}, name),
    ...names.map((value) => cell(values[id][value])),
  ]);
  return names.length > 0 && card("Scoreboard", table("Scoreboard", ["Player", ...names], rows));
}

/** @type {(answer: Json, named?: (key: string) => string) => string} */
function cell(answer, named = String) {
  if (Array.isArray(answer)) return answer.map((each) => named(each)).join(", ") || "–";
  if (typeof answer === "number") return answer.toLocaleString("en");
  if (answer instanceof Object) {
    return Object.entries(answer)
      .map(([key, amount]) => `${named(key)}: ${amount}`)
      .join(", ");
  }
  return answer === undefined ? "" : named(answer);
}

/** @type {(view: View, events: FeedEvent[], download: (file: string) => unknown) => Child} */
function drawClosedRounds({ players, round, status, viewer }, events, download) {
  /** @type {Map<number, Schemas["AnswersOpened"]>} A later close of a round replaces an earlier. */
  const closed = new Map();
  for (const event of events) {
    if (event.type === "round_reopened") closed.delete(event.round);
    if (event.type === "answers_opened") closed.set(event.round, event.data);
  }
  /** @param {string} id */
  const nameOf = (id) => players.find((player) => player.id === id)?.name ?? id;
  /** @type {(field: Schemas["Label"], totals?: Json, places?: Record<string, number[]>) => string} */
  const counts = ({ of_players: ofPlayers }, totals, places) => {
    const named = ofPlayers ? nameOf : String;
    if (!places) return cell(totals, named);
    const ranked = Object.entries(places).map(
      ([key, times]) => `${named(key)}: ${times.join("/")}`,
    );
    return `${ranked.join(", ")} (times first, second and so on)`;
  };
  const folds = [...closed].reverse().map(([number, { questions, answers, silent }]) => {
    const tables = questions.map(({ text, fields, asked, totals, places = {} }) => {
      /** @type {(answers: Json) => string[]} */
      const cells = (given) =>
        fields.map((f) => cell(given?.[f.name], f.of_players ? nameOf : String));
      const rows = asked.map((id) => [
        [h("bdi", {}, nameOf(id)), silent.includes(id) && " (silent)"],
        ...cells(answers[id]),
      ]);
      return [
        h("p", { dir: "auto" }, text),
        table(
          `Round ${number}`,
          ["Player", ...fields.map((f) => f.label)],
          [...rows, ["Totals", ...fields.map((f) => counts(f, totals[f.name], places[f.name]))]],
        ),
      ];
    });
    const file =
      viewer.role === "host" &&
      button(`Round ${number} (CSV)`, () => download(`round.csv?round=${number}`), {
        kind: "small",
      });
    const drawn = fold(`Round ${number}`, tables, file);
    drawn.attributes.open =
      number === (status === "active" ? round - 1 : Math.max(...closed.keys()));
    return drawn;
  });
  return folds.length > 0 && card("Closed rounds", folds);
}
