// The small parts that every screen is made of.

import { changed } from "./data/state.js";
import { copyFrom, h } from "./dom.js";

export { h };

/** What is laid over the screen. */
export const overlay = {
  problem: "",
  /** @type {{title: string, body: () => Child, holds: () => boolean, end: () => void} | null} */
  dialog: null,
};

/** @param {string} text */
export function showProblem(text) {
  overlay.problem = text;
  changed();
}

/** @type {(title: string | null, ...children: Child[]) => Tag} */
export const card = (title, ...children) =>
  h("section.card", { key: title }, title && h("h2", {}, title), children);

/** @type {(title: string, ...children: Child[]) => Tag} */
export const fold = (title, ...children) =>
  h("details.tool", { key: title }, h("summary", {}, title), h("div.stack", {}, children));

/** @type {(...children: Child[]) => Tag} */
export const hint = (...children) => h("p.hint", {}, children);

/** `links` are the web addresses that a host wrote. @type {(lines: string[], links?: string[]) => Tag[]} */
export const paragraphs = (lines, links = []) =>
  lines.map((line) => h("p", {}, linked(line, links)));

/** @type {(text: string, links: string[]) => Child} */
function linked(text, links) {
  // One address can begin with another, so the longest goes first.
  const [href, ...others] = links.toSorted((a, b) => b.length - a.length);
  if (!href) return text;
  const link = h("a", { href, target: "_blank", rel: "noopener noreferrer" }, href);
  return text.split(href).map((part, index) => [index > 0 && link, linked(part, others)]);
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} word */
export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);

/** Runs `work`, and shows the message of any error. @param {() => unknown} work */
export async function attempt(work) {
  showProblem("");
  try {
    await work();
  } catch (error) {
    showProblem(/** @type {Error} */ (error).message);
  }
}

/**
 * Returns a button. A new label or `key` makes a new element, on which a late tap cannot land.
 * @type {(label: string, work: () => unknown, more?: Record<string, Json>) => Tag}
 */
export const button = (label, work, { kind = "plain", key = "", ...more } = {}) =>
  h(
    `button.${kind}`,
    { type: "button", key: label + key, onclick: () => attempt(work), ...more },
    label,
  );

/** @type {(title: string, body: () => Child, holds?: () => boolean) => Promise<void>} */
export function showDialog(title, body, holds = () => true) {
  overlay.dialog?.end();
  return new Promise((resolve) => {
    const end = () => {
      overlay.dialog = null;
      changed();
      resolve();
    };
    overlay.dialog = { title, body, holds, end };
    changed();
  });
}

/**
 * Asks for confirmation, and returns the answer. The dialog closes once `holds` returns false.
 * @type {(question: string, yes: string, holds?: () => boolean, details?: Child) => Promise<boolean>}
 */
export async function ask(question, yes, holds = () => true, details = []) {
  let agreed = false;
  const agree = () => {
    agreed = holds();
    overlay.dialog?.end();
  };
  await showDialog(question, () => [details, button(yes, agree, { kind: "primary" })], holds);
  if (!agreed && !holds()) showProblem("Things changed while you were asked, so nothing was sent.");
  return agreed;
}

export function drawDialog() {
  const { dialog } = overlay;
  if (!dialog) return null;
  if (!dialog.holds()) return void dialog.end();
  return h(
    "dialog.card",
    { key: dialog.title, onclose: dialog.end, "aria-labelledby": "dialog-title" },
    // The focus starts at the top, or a long dialog would open scrolled to its end.
    h("h2", { id: "dialog-title", tabindex: -1, autofocus: true }, dialog.title),
    dialog.body(),
    overlay.problem && h("strong.fault", { role: "alert" }, overlay.problem),
    button("Back", dialog.end),
  );
}

let copied = "";

/** @type {(label: string, link: string) => Tag} */
export function linkToCopy(label, link) {
  const copy = () => {
    if (copyFrom(label)) copied = link;
    changed();
  };
  const input = h("input", { readonly: true, name: label, value: link });
  return h(
    "div.row.ends",
    {},
    h("label.field", {}, h("span", {}, label), input),
    h("button", { type: "button", onclick: copy }, copied === link ? "Copied" : "Copy"),
  );
}

/**
 * Draws a table. `naming` is the column whose cells name the rows.
 * @type {(caption: string, headings: string[], rows: Child[][], naming?: number) => Tag}
 */
export function table(caption, headings, rows, naming = 0) {
  /** @type {(cell: Child, column: number) => Tag} */
  const drawCell = (cell, column) =>
    column === naming ? h("th.naming", { scope: "row" }, cell) : h("td", {}, cell);
  const head = headings.map((text, column) =>
    h(text ? `th${column === naming ? ".naming" : ""}` : "td", { scope: text && "col" }, text),
  );
  const body = rows.map((row) => h("tr", {}, row.map(drawCell)));
  return h(
    "div.scrolls.wide",
    { tabindex: 0, role: "group", "aria-label": caption },
    h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)),
  );
}
