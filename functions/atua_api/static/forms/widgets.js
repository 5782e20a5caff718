// The two fields that need more than a menu or a box: the squares of a grid, and an allocation.

import { drawBoard } from "../figures.js";
import { button, h } from "../ui.js";
import { numberBox } from "./numbers.js";
import { fieldsOf } from "./schema.js";

/**
 * Draws a field that has several inputs, with its title, description and fault.
 * @type {(schema: Schema, binding: Binding, inputs: Child, status?: Child) => Tag}
 */
export function fieldset({ title, description }, { fault, pointer }, inputs, status) {
  const isBad = fault && `${fault.pointer}/`.startsWith(`${pointer}/`);
  const below = [
    status,
    description && h("small", {}, description),
    isBad && h("strong.fault", { role: "alert" }, fault.message),
  ];
  return h("fieldset", { key: pointer }, h("legend", {}, title), inputs, below);
}

/**
 * Draws a board from which to pick one square, or a list of squares in order.
 * @type {(schema: Schema, binding: Binding) => Child}
 */
export function squares(schema, binding) {
  const { oneOf = [], "x-grid": grid, "x-board": board } = schema.items ?? schema;
  const allowed = oneOf.map((square) => square.const);
  /** @type {string[]} */
  const picked = [binding.value ?? []].flat();
  /** @param {string} name */
  const toggle = (name) => {
    const others = picked.filter((other) => other !== name);
    const next = picked.includes(name) ? others : [...others, name].slice(-(schema.maxItems ?? 1));
    binding.set(schema.items && (next.length || binding.required) ? next : next[0]);
  };
  const shown = board ?? /** @type {Board} */ (grid);
  const drawn = drawBoard(shown, schema.title ?? "", { allowed, picked, toggle });
  const state = picked.length ? `Chosen: ${picked.join(", ")}` : "Tap a square.";
  return fieldset(schema, binding, drawn, h("small", { role: "status" }, state));
}

/** @type {(schema: Schema, binding: Binding) => Child} */
export function allocation(schema, binding) {
  const { most = 0, exact = false } = schema["x-total"] ?? {};
  /** @type {Record<string, Json>} */
  const shares = binding.value ?? {};
  /** Returns a share, or 0 if it is not a number. @param {string} key */
  const shareOf = (key) => (typeof shares[key] === "number" ? shares[key] : 0);
  const left = Object.keys(shares).reduce((rest, key) => rest - shareOf(key), most);
  const rows = fieldsOf(schema).map(([key, field]) => {
    const [share, { title }] = [shareOf(key), field];
    /** @param {Json} amount */
    const set = (amount) => binding.set({ ...shares, [key]: amount });
    /** @type {(sign: string, word: string, by: number, disabled: boolean) => Tag} */
    const step = (sign, word, by, disabled) => {
      const more = { kind: "step", "aria-label": `${word} for ${title}`, disabled };
      return button(sign, () => set(share + by || undefined), more);
    };
    const box = { ...numberBox(field, shares[key], set), placeholder: "0" };
    return h(
      "div.share",
      { key },
      h("span", { dir: "auto" }, title),
      step("−", "One fewer", -1, share <= 0),
      h("input", { ...box, "aria-label": title }),
      step("+", "One more", 1, left <= 0),
    );
  });
  const rest = `${left} of ${most} left${exact ? " to share out" : ""}.`;
  const state = left < 0 ? `That is ${-left} too many.` : rest;
  const status = h(left < 0 ? "strong.fault" : "small", { key: "left", role: "status" }, state);
  return fieldset(schema, binding, rows, status);
}
