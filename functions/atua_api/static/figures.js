// Tables and boards, and the words of events and sections, which may have those.

import { focusBeside, h } from "./dom.js";
import { paragraphs, table } from "./ui.js";

// A shade is also written in its square, so that nobody has to tell colours apart.
const SHADE_SIGNS = {
  red: "Rd",
  orange: "Or",
  yellow: "Ye",
  green: "Gn",
  blue: "Bu",
  purple: "Pu",
  brown: "Bn",
  black: "Bk",
  white: "Wh",
};
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {{allowed: string[], picked: string[], toggle: (square: string) => void}} Picking */

/** @type {(figure: Figure, label: string) => Child} */
export const drawFigure = (figure, label) =>
  figure.type === "board" ? drawBoard(figure, label) : drawTable(figure, label);

/** Draws what an event, or a dry run's event, says. @param {Worded} event */
export const drawWords = ({ text, caption, figures = [], links }) => [
  paragraphs([caption ?? text].filter(Boolean), links),
  figures.map((figure) => drawFigure(figure, figure.type === "board" ? "Board" : "Table")),
];

/** @type {(figure: Schemas["Table"], label: string) => Child} */
function drawTable({ columns, rows }, label) {
  const cells = rows.map((row) => row.map((cell) => h("bdi", {}, cell)));
  return table(label, columns, cells, columns[0] === "Place" ? 1 : 0);
}

/** Draws a board. With `picking`, squares are buttons. @type {(board: Board, label: string, picking?: Picking) => Child} */
export function drawBoard(board, label, picking) {
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ".slice(0, board.columns)];
  const heading = (/** @type {string} */ role, /** @type {Child} */ text) =>
    h(`span.${role}`, { role }, text);
  const rows = Array.from({ length: board.rows }, (_, index) =>
    h(
      board.hex && index % 2 ? "div.squares.shifted" : "div.squares",
      { role: "row" },
      heading("rowheader", index + 1),
      letters.map((letter) => drawSquare(board, `${letter}${index + 1}`, picking)),
    ),
  );
  const top = [
    heading("rowheader", h("span.unseen", {}, "Row")),
    letters.map((letter) => heading("columnheader", letter)),
  ];
  const shades = [...new Set(Object.values(board.shades ?? {}))];
  return [
    h(
      "div.scrolls.wide",
      { tabindex: !picking && 0, role: "group", "aria-label": label },
      h(
        board.hex ? "div.board.hex" : "div.board",
        { role: "table", "aria-label": label, onkeydown: moveByArrow },
        h("div.squares", { role: "row" }, top),
        rows,
      ),
    ),
    shades.length > 0 && h("small", {}, shades.map((s) => `${SHADE_SIGNS[s]} is ${s}`).join(" · ")),
  ];
}

/** @type {(board: Board, square: string, picking?: Picking) => Child} */
function drawSquare({ marks = {}, shades = {}, holes = [] }, square, picking) {
  if (holes.includes(square))
    return h("span.cell.hole", { role: "cell" }, h("span.unseen", {}, "No square"));
  const [mark, shade] = [marks[square], shades[square]];
  const name = [square, mark, shade].filter(Boolean).join(", ");
  const look = ["square", shade].filter(Boolean).join(".");
  const face = [
    mark && h(/^.{3}$/u.test(mark) ? "bdi.long" : "bdi", {}, mark),
    shade && h("i", {}, SHADE_SIGNS[shade]),
  ];
  const cell = (/** @type {Tag} */ inner) => h("span.cell", { role: "cell" }, inner);
  if (!picking?.allowed.includes(square)) {
    return cell(h(`span.${look}`, { role: "img", "aria-label": name }, face));
  }
  // The board is one stop for the tab key, and the arrow keys move within it.
  const stop = picking.picked.findLast((p) => picking.allowed.includes(p)) ?? picking.allowed[0];
  const attributes = {
    type: "button",
    "aria-label": name,
    "aria-pressed": String(picking.picked.includes(square)),
    tabindex: square === stop ? 0 : -1,
    onclick: () => picking.toggle(square),
  };
  return cell(h(`button.${look}`, attributes, !mark && h("small", {}, square), face));
}

/** @param {KeyboardEvent} event */
function moveByArrow(event) {
  if (!(event.key in ARROWS)) return;
  event.preventDefault();
  focusBeside(event, ...ARROWS[event.key]);
}
