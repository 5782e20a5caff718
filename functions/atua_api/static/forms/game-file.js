// The field for a game file, which is uploaded, pasted or edited in place.

import { attempt, h } from "../ui.js";

/** @type {(schema: Schema, binding: Binding) => Child} */
export function gameFile({ title, maxLength = Infinity }, binding) {
  const { value, set, pointer, required, fault } = binding;
  const text = String(value ?? "");
  /** @param {HTMLInputElement} picker */
  const read = async (picker) => {
    const file = picker.files?.[0];
    picker.value = ""; // The same file can then be picked again, once it has been corrected.
    if (!file) return;
    if (file.size > maxLength) throw new Error(`A game file can have ${maxLength} bytes.`);
    set(await file.text());
  };
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => attempt(() => read(target));
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => set(target.value || undefined);
  const asTyped = { spellcheck: "false", autocapitalize: "off", autocorrect: "off", wrap: "off" };
  const box = h("textarea.source", { value: text, oninput, required, rows: 8, ...asTyped });
  return h(
    "div.stack",
    { key: pointer },
    h("label.field", {}, h("span", {}, "Upload a file"), h("input", { type: "file", onchange })),
    h("label.field", {}, h("span", {}, title), box),
    fault && h("strong.fault", {}, fault.message),
    fault?.line && h("p.source", {}, `${fault.line}: ${lineOf(text, fault.line)}`),
  );
}

/** Returns a line as the server counts it, without a code fence. @type {(text: string, line: number) => string} */
const lineOf = (text, line) =>
  (text.replace(/^\s*```.*\r?\n/, "").split(/\r\n|\r|\n/)[line - 1] ?? "").trim();
