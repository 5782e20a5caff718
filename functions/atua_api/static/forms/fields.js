// Drawing the fields of a form's schema.

import { button, h } from "../ui.js";
import { gameFile } from "./game-file.js";
import { numberBox } from "./numbers.js";
import { askedFields, chosen, initial, isFixed, isRequired } from "./schema.js";
import { allocation, fieldset, squares } from "./widgets.js";

const LONGEST_LINE = 300;

/** @type {(schema: Schema, binding: Binding) => Child} */
export function fields(schema, binding) {
  if (isFixed(schema)) return null;
  const single = schema.items ?? schema;
  if (single["x-grid"] || single["x-board"]) return squares(schema, binding);
  if (schema["x-total"]) return allocation(schema, binding);
  if (schema.oneOf) return choice(schema, schema.oneOf, binding);
  if (schema.properties) return group(schema, binding);
  if (schema.uniqueItems && schema.items?.oneOf) return ticks(schema, schema.items.oneOf, binding);
  if (schema.items) return list(schema, schema.items, binding);
  if (schema.format === "game-file") return gameFile(schema, binding);
  if (schema.format === "date-time") return moment(schema, binding);
  return schema.type === "boolean" ? tick(schema, binding) : input(schema, binding);
}

/** @type {(binding: Binding, step: string | number, required: boolean) => Binding} */
function inside(binding, step, required) {
  const whole = binding.value ?? {};
  /** @param {Json} part */
  const set = (part) => binding.set(Object.assign(structuredClone(whole), { [step]: part }));
  return { ...binding, value: whole[step], set, required, pointer: `${binding.pointer}/${step}` };
}

/** @type {(schema: Schema, binding: Binding) => Child} */
function group(schema, binding) {
  const parts = askedFields(schema, binding.value).map(([name, field]) =>
    fields(field, inside(binding, name, isRequired(schema, name))),
  );
  return schema.folded
    ? h("details", {}, h("summary", {}, schema.title), h("div.stack", {}, parts))
    : parts;
}

/** @type {(schema: Schema, binding: Binding, name: string, more: Json, ...inner: Child[]) => Tag} */
function labelled(schema, { pointer, required, fault }, name, more, ...inner) {
  const isBad = fault?.pointer === pointer;
  return h(
    "div.field",
    { key: pointer },
    h(
      "label.field",
      {},
      h("span", {}, schema.title),
      h(name, { required, "aria-invalid": isBad && "true", ...more }, inner),
    ),
    schema.description && h("small", {}, schema.description),
    isBad && h("strong.fault", {}, fault?.message),
  );
}

/** @type {(schema: Schema, entries: Schema[], binding: Binding) => Child} */
function choice(schema, entries, binding) {
  const index = chosen(schema, binding.value);
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) =>
    binding.set(target.value ? initial(entries[Number(target.value)]) : undefined);
  const options = [
    h("option", { value: "" }, "Choose…"),
    entries.map((entry, number) => h("option", { value: String(number) }, entry.title)),
  ];
  const value = index < 0 ? "" : String(index);
  const menu = labelled(schema, binding, "select", { value, onchange }, options);
  return [menu, index >= 0 && fields(entries[index], binding)];
}

/** @type {(schema: Schema, item: Schema, binding: Binding) => Child} */
function list({ title, description, minItems = 0, maxItems = Infinity }, item, binding) {
  const least = binding.required ? minItems : 0;
  /** @param {Json[]} rest */
  const shorten = (rest) => binding.set(rest.length || binding.required ? rest : undefined);
  /** @type {Json[]} */
  const values = binding.value ?? [];
  const small = { kind: "small" };
  const rows = values.map((_, index) =>
    h(
      "div.stack.item",
      {},
      fields(item, inside({ ...binding, value: values }, index, true)),
      values.length > least &&
        button("Remove", () => shorten(values.filter((_, other) => other !== index)), small),
    ),
  );
  const add = () => binding.set([...values, initial(item)]);
  const tooMany = `Only ${maxItems} can be sent now. Remove ${values.length - maxItems}.`;
  return h(
    "fieldset",
    { key: binding.pointer },
    h(least ? "legend.unseen" : "legend", {}, title),
    rows,
    values.length > maxItems && h("strong.fault", { role: "alert" }, tooMany),
    description && h("small", {}, description),
    values.length < maxItems && button(`Add ${item.title?.toLowerCase()}`, add, small),
  );
}

/**
 * Draws checkboxes. The value lists the ticked options in the order of ticking.
 * @type {(schema: Schema, options: Schema[], binding: Binding) => Child}
 */
function ticks(schema, options, binding) {
  /** @type {Json[]} */
  const picked = binding.value ?? [];
  const boxes = options.map(({ const: value, title: label }) => {
    const checked = picked.includes(value);
    const next = checked ? picked.filter((other) => other !== value) : [...picked, value];
    const onchange = () => binding.set(next.length || binding.required ? next : undefined);
    const disabled = !checked && picked.length >= (schema.maxItems ?? Infinity);
    const box = h("input", { type: "checkbox", checked, disabled, onchange });
    // A player's picks may be a ranking.
    const isRanked = checked && picked.length > 1;
    const rank = isRanked && h("small", { "aria-hidden": "true" }, `${picked.indexOf(value) + 1}.`);
    return h("label.check", { key: String(value) }, box, h("span", { dir: "auto" }, label), rank);
  });
  return fieldset(schema, binding, boxes);
}

/**
 * Draws a date and time, which is typed in local time and sent in UTC.
 * @type {(schema: Schema, binding: Binding) => Child}
 */
function moment(schema, binding) {
  const known = binding.value && new Date(binding.value);
  const local = known && new Date(known.getTime() - known.getTimezoneOffset() * 60_000);
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => binding.set(new Date(target.value).toJSON() ?? undefined);
  const value = local ? local.toJSON().slice(0, 16) : "";
  return labelled(schema, binding, "input", { type: "datetime-local", value, oninput });
}

/** @type {(schema: Schema, binding: Binding) => Child} */
function tick({ title }, { value, set, pointer }) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => set(target.checked);
  const box = h("input", { type: "checkbox", checked: Boolean(value), onchange });
  return h("label.check", { key: pointer }, box, h("span", {}, title));
}

/** @type {(schema: Schema, binding: Binding) => Child} */
function input(schema, binding) {
  if (schema.type !== "string") {
    return labelled(schema, binding, "input", numberBox(schema, binding.value, binding.set));
  }
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => binding.set(target.value || undefined);
  const shared = { value: String(binding.value ?? ""), oninput, autocomplete: "off", dir: "auto" };
  const idea = schema.examples?.[0];
  const hints = { ...shared, placeholder: idea && `Such as: ${idea}` };
  if ((schema.maxLength ?? 0) > LONGEST_LINE) {
    return labelled(schema, binding, "textarea", { ...hints, rows: 5 });
  }
  const isZone = schema.format === "time-zone";
  const type = schema.format === "time-of-day" && "time";
  const id = isZone && binding.pointer;
  const options =
    isZone && Intl.supportedValuesOf("timeZone").map((value) => h("option", { value }));
  return [
    labelled(schema, binding, "input", { ...hints, type, list: id }),
    options && h("datalist", { id }, options),
  ];
}
