// Charms, and the chart of scores, for the web client at /play.

import { card, fold, h, table } from "../ui.js";

const [WIDTH, HEIGHT, MARGIN] = [320, 200, 26];
const COLOURS = 10;

export const shown = ["orders_submitted", "round_explained"];

/** @type {(view: Schemas["RomancingTheStoneMatchView"], events: FeedEvent[]) => Child} */
export function draw({ state, players, revealed, result }, events) {
  /** @type {Map<number, Record<string, number>>} A later account of a day replaces an earlier. */
  const days = new Map();
  for (const event of revealed ? events : []) {
    if (event.type === "round_explained" && event.data.scores)
      days.set(event.round, event.data.scores);
  }
  // A correction after the last close changes the result, and is in no day's account.
  const final = Object.fromEntries(
    (result?.standings ?? []).map((row) => [row.player_id, row.score]),
  );
  const last = Math.max(0, ...days.keys());
  if (last && players.some(({ id }) => days.get(last)?.[id] !== final[id]))
    days.set(last + 1, final);
  return [state?.you && drawCharms(state.you.charms), days.size > 0 && drawScores(players, days)];
}

/** @param {Schemas["Charms"]} charms */
function drawCharms(charms) {
  const rows = Object.entries(charms).map(([kind, count]) =>
    h(
      "div.charms",
      { role: "img", "aria-label": `${count} ${kind}` },
      Array.from({ length: count }, () => h(`i.charm.${kind}`)),
    ),
  );
  return h("section.card", { key: "charms" }, rows);
}

/** @type {(players: Schemas["PlayerInfo"][], days: Map<number, Record<string, number>>) => Child} */
function drawScores(players, days) {
  const numbers = [...days.keys()].sort((a, b) => a - b);
  const all = [...days.values()].flatMap(Object.values);
  const [low, high] = [Math.min(0, ...all), Math.max(1, ...all)];
  /** @param {number} day */
  const x = (day) => MARGIN + ((day - 0.5) / numbers.length) * (WIDTH - MARGIN);
  /** @param {number} score */
  const y = (score) => 10 + ((high - score) / (high - low)) * (HEIGHT - MARGIN - 10);
  /** @param {string} id */
  const scores = (id) => numbers.map((day) => days.get(day)?.[id] ?? 0);
  /** @param {number} index */
  const look = (index) => `series-${index % COLOURS}${index < COLOURS ? "" : ".dashed"}`;
  const lines = players.map(({ id }, index) => {
    const apart = (index - players.length / 2) * 0.7; // Equal scores would otherwise hide each other.
    const points = scores(id).map((score, n) => [x(numbers[n]), y(score) + apart]);
    return [
      h(`polyline.${look(index)}`, { points: points.join(" ") }),
      points.slice(-1).map(([cx, cy]) => h(`circle.${look(index)}`, { cx, cy, r: 3 })),
    ];
  });
  const axes = [
    [...new Set([low, 0, high])].map((score) => [
      h("line", { x1: MARGIN, x2: WIDTH, y1: y(score), y2: y(score) }),
      h("text", { x: 10, y: y(score) + 4 }, score),
    ]),
    numbers
      .filter((day) => day % Math.ceil(numbers.length / 14) === 0)
      .map((day) => h("text", { x: x(day), y: HEIGHT - 4 }, day)),
  ];
  const label = "Each player's score after each day";
  const chart = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label };
  const legend = players.map(({ name }, index) =>
    h("li", {}, h(`i.swatch.${look(index)}`), h("bdi", {}, name)),
  );
  const rows = players.map(({ id, name }) => [name, ...scores(id)]);
  return card(
    "Scores, day by day",
    h("svg.scores", chart, axes, lines),
    h("ul.names", {}, legend),
    fold("As a table", table(label, ["Day", ...numbers.map(String)], rows)),
  );
}
