// Drawing the fields of a form's schema.

import { button, h } from "../ui.js";
import { numberBox } from "./numbers.js";
import { chosen, fieldsOf, initial, isFixed } from "./schema.js";
import { allocation, squares } from "./widgets.js";

const LONGEST_LINE = 300;

/**
 * @typedef {object} Place One value in a form.
 * @property {Json} value
 * @property {(value: Json) => void} set
 * @property {boolean} required
 * @property {string} pointer
 * @property {{pointer?: string, message: string}} [fault] The form's last refusal.
 */

/** @type {(schema: Schema, place: Place) => Child} */
export function fields(schema, place) {
  if (isFixed(schema)) return null;
  if (schema["x-grid"] || schema.items?.["x-grid"]) return squares(schema, place);
  if (schema["x-total"]) return allocation(schema, place);
  if (schema.oneOf) return choice(schema, schema.oneOf, place);
  if (schema.properties) return group(schema, place);
  if (schema.uniqueItems && schema.items?.oneOf) return ticks(schema, schema.items.oneOf, place);
  if (schema.items) return list(schema, schema.items, place);
  if (schema.format === "date-time") return moment(schema, place);
  return schema.type === "boolean" ? tick(schema, place) : input(schema, place);
}

/** @type {(place: Place, step: string | number, required: boolean) => Place} */
function inside(place, step, required) {
  const whole = place.value ?? {};
  /** @param {Json} part */
  const set = (part) => place.set(Object.assign(structuredClone(whole), { [step]: part }));
  return { ...place, value: whole[step], set, required, pointer: `${place.pointer}/${step}` };
}

/** @type {(schema: Schema, place: Place) => Child} */
function group(schema, place) {
  const parts = fieldsOf(schema).map(([name, field]) =>
    fields(field, inside(place, name, schema.required?.includes(name) ?? false)),
  );
  return schema.folded
    ? h("details", {}, h("summary", {}, schema.title), h("div.stack", {}, parts))
    : parts;
}

/** @type {(schema: Schema, place: Place, name: string, more: Json, ...inner: Child[]) => Tag} */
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

/** @type {(schema: Schema, entries: Schema[], place: Place) => Child} */
function choice(schema, entries, place) {
  const index = chosen(schema, place.value);
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) =>
    place.set(target.value ? initial(entries[Number(target.value)]) : undefined);
  const options = [
    h("option", { value: "" }, "Choose…"),
    entries.map((entry, number) => h("option", { value: String(number) }, entry.title)),
  ];
  return [
    labelled(schema, place, "select", { value: index < 0 ? "" : String(index), onchange }, options),
    index >= 0 && fields(entries[index], place),
  ];
}

/** @type {(schema: Schema, item: Schema, place: Place) => Child} */
function list({ title, description, minItems = 0, maxItems = Infinity }, item, place) {
  const least = place.required ? minItems : 0;
  /** @param {Json[]} rest */
  const shorten = (rest) => place.set(rest.length || place.required ? rest : undefined);
  /** @type {Json[]} */
  const values = place.value ?? [];
  const small = { kind: "small" };
  const rows = values.map((_, index) =>
    h(
      "div.stack.item",
      {},
      fields(item, inside({ ...place, value: values }, index, true)),
      values.length > least &&
        button("Remove", () => shorten(values.filter((_, other) => other !== index)), small),
    ),
  );
  const add = () => place.set([...values, initial(item)]);
  return h(
    "fieldset",
    { key: place.pointer },
    h(least ? "legend.unseen" : "legend", {}, title),
    rows,
    values.length > maxItems &&
      h(
        "strong.fault",
        { role: "alert" },
        `Only ${maxItems} can be sent now. Remove ${values.length - maxItems}.`,
      ),
    description && h("small", {}, description),
    values.length < maxItems && button(`Add ${item.title?.toLowerCase()}`, add, small),
  );
}

/** @type {(schema: Schema, options: Schema[], place: Place) => Child} They keep the order of ticking. */
function ticks({ title, description, maxItems = Infinity }, options, place) {
  /** @type {Json[]} */
  const picked = place.value ?? [];
  const boxes = options.map(({ const: value, title: label }) => {
    const checked = picked.includes(value);
    const next = checked ? picked.filter((other) => other !== value) : [...picked, value];
    const onchange = () => place.set(next.length || place.required ? next : undefined);
    const disabled = !checked && picked.length >= maxItems;
    const box = h("input", { type: "checkbox", checked, disabled, onchange });
    // A player's picks may be a ranking.
    const rank =
      checked &&
      picked.length > 1 &&
      h("small", { "aria-hidden": "true" }, `${picked.indexOf(value) + 1}.`);
    return h("label.check", { key: String(value) }, box, h("span", { dir: "auto" }, label), rank);
  });
  return h(
    "fieldset",
    { key: place.pointer },
    h("legend", {}, title),
    boxes,
    description && h("small", {}, description),
    place.fault?.pointer === place.pointer && h("strong.fault", {}, place.fault.message),
  );
}

/** @type {(schema: Schema, place: Place) => Child} It is typed in local time, and sent in UTC. */
function moment(schema, place) {
  const known = place.value && new Date(place.value);
  const local = known && new Date(known.getTime() - known.getTimezoneOffset() * 60_000);
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => place.set(new Date(target.value).toJSON() ?? undefined);
  const value = local ? local.toJSON().slice(0, 16) : "";
  return labelled(schema, place, "input", { type: "datetime-local", value, oninput });
}

/** @type {(schema: Schema, place: Place) => Child} */
function tick({ title }, { value, set, pointer }) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => set(target.checked);
  const box = h("input", { type: "checkbox", checked: Boolean(value), onchange });
  return h("label.check", { key: pointer }, box, h("span", {}, title));
}

/** @type {(schema: Schema, place: Place) => Child} */
function input(schema, place) {
  if (schema.type !== "string") {
    return labelled(schema, place, "input", numberBox(schema, place.value, place.set));
  }
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => place.set(target.value || undefined);
  const shared = { value: String(place.value ?? ""), oninput, autocomplete: "off", dir: "auto" };
  const idea = schema.examples?.[0];
  const hints = { ...shared, placeholder: idea && `Such as: ${idea}` };
  if ((schema.maxLength ?? 0) > LONGEST_LINE) {
    return labelled(schema, place, "textarea", { ...hints, rows: 5 });
  }
  const suggestions = schema.format === "time-zone" && Intl.supportedValuesOf("timeZone");
  const type = schema.format === "time-of-day" && "time";
  const id = suggestions && place.pointer;
  return [
    labelled(schema, place, "input", { ...hints, type, list: id }),
    suggestions &&
      h(
        "datalist",
        { id },
        suggestions.map((value) => h("option", { value })),
      ),
  ];
}
