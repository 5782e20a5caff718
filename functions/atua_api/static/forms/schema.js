// What a form's schema allows.

import { dayAndTime } from "../data/clock.js";

/** @param {Schema} schema */
export const isFixed = (schema) => "const" in schema;

/** @param {Schema} schema */
export function fieldsOf({ properties = {}, "x-order": order = [] }) {
  const fields = Object.entries(properties);
  return fields.sort(([one], [other]) => order.indexOf(one) - order.indexOf(other));
}

/**
 * Returns the fields whose `x-when`, if they have one, the earlier answers meet.
 * @type {(schema: Schema, answers: Json) => [string, Schema][]}
 */
export function askedFields(schema, answers) {
  const asked = new Map();
  for (const [name, field] of fieldsOf(schema)) {
    const isMet = Object.entries(field["x-when"] ?? {}).every(
      ([earlier, wanted]) => asked.has(earlier) && wanted.includes(answers?.[earlier]),
    );
    if (isMet) asked.set(name, field);
  }
  return [...asked];
}

/** Returns whether a field must be filled in, if it is asked. @type {(group: Schema, name: string) => boolean} */
export function isRequired({ required = [], properties = {} }, name) {
  const field = properties[name];
  return field["x-when"] ? !field["x-optional"] : required.includes(name);
}

/** @param {{schema: Schema}} form */
export const asksNothing = ({ schema }) => fieldsOf(schema).every(([, field]) => isFixed(field));

/** @type {(schema: Schema) => Record<string, Json>} */
export const fixedPart = (schema) =>
  Object.fromEntries(
    fieldsOf(schema).flatMap(([name, f]) => (isFixed(f) ? [[name, f.const]] : [])),
  );

/** @type {(schema: Schema, value: (field: Schema) => Json) => Json} */
const eachField = (schema, value) =>
  Object.fromEntries(fieldsOf(schema).map(([name, field]) => [name, value(field)]));

/** @type {(list: Schema) => Schema[]} */
const requiredItems = ({ minItems, items }) => Array(minItems ?? 0).fill(items);

/**
 * Returns a form's starting value. Nothing is chosen unless it is the default or the only option.
 * @type {(schema: Schema) => Json}
 */
export function initial(schema) {
  if (isFixed(schema)) return schema.const;
  if (schema.default != null) return structuredClone(schema.default);
  if (schema.oneOf?.length === 1) return initial(schema.oneOf[0]);
  if (schema.properties) {
    const values = eachField(schema, initial);
    for (const [name, field] of fieldsOf(schema)) {
      if (field.items && !isRequired(schema, name)) values[name] = undefined;
    }
    return values;
  }
  if (schema.uniqueItems) return [];
  if (schema.items) return requiredItems(schema).map(initial);
  return schema.type === "boolean" ? false : undefined;
}

/** Returns the chosen entry's index, or -1. @type {(schema: Schema, value: Json) => number} */
export const chosen = (schema, value) =>
  (schema.oneOf ?? []).findIndex((entry) =>
    isFixed(entry)
      ? entry.const === value
      : value != null && Object.entries(fixedPart(entry)).every(([name, c]) => value[name] === c),
  );

/**
 * Returns whether the form still offers each choice in a draft. Ranges and lengths are not checked.
 * @type {(schema: Schema, value: Json) => boolean}
 */
export function offers(schema, value) {
  if (value == null) return true;
  if (isFixed(schema)) return schema.const === value;
  if (schema.oneOf) return schema.oneOf.some((entry) => offers(entry, value));
  if (schema.properties)
    return askedFields(schema, value).every(([name, f]) => offers(f, value[name]));
  const { items } = schema;
  return !items || value.every((/** @type {Json} */ each) => offers(items, each));
}

/**
 * Returns a draft without the ticks that the form no longer offers, which nobody could take off.
 * @type {(schema: Schema, value: Json) => Json}
 */
export function withoutLostTicks(schema, value) {
  const { items, uniqueItems, properties } = schema;
  if (uniqueItems && items && Array.isArray(value)) return value.filter((v) => offers(items, v));
  if (!properties || !value) return value;
  const kept = Object.entries(value).map(([name, part]) => [
    name,
    properties[name] ? withoutLostTicks(properties[name], part) : part,
  ]);
  return Object.fromEntries(kept);
}

/**
 * Puts a refusal of one field into the form's own words, in place of the JSON's names.
 * @type {(schema: Schema, body: Json, fault: {pointer: string, detail: string}) => string | undefined}
 */
export function faultInWords(schema, body, { pointer, detail }) {
  if (pointer === "/answers") return undefined; // A game file words its own check.
  let [field, value] = [schema, body];
  /** @type {Record<string, Schema>} */
  let siblings = {};
  for (const step of pointer.split("/").slice(1)) {
    const own = field.oneOf?.[chosen(field, value)] ?? field;
    const inner = own.items ?? own.properties?.[step];
    if (!inner) break;
    siblings = own.properties ?? {};
    field = { title: field.title, ...inner };
    value = value?.[step];
  }
  const said = detail.replace(/`(\w+)`/g, (_, name) => `“${siblings[name]?.title ?? name}”`);
  return field.title && `“${field.title}” ${said}.`;
}

/** Returns a line per filled-in field. @type {(schema: Schema, value: Json) => string[]} */
export function inWords(schema, value) {
  const { title, oneOf, items } = schema;
  if (isFixed(schema)) return [];
  if (items?.oneOf?.every(isFixed)) {
    /** @param {Json} each */
    const named = (each) => items.oneOf?.[chosen(items, each)]?.title;
    return value ? [`${title}: ${value.map(named).join(", ") || "none"}`] : [];
  }
  if (items) return (value ?? []).flatMap((/** @type {Json} */ each) => inWords(items, each));
  if (value == null || (value === false && !oneOf)) return [];
  if (value === true && !oneOf) return [`${title}: yes`];
  if (schema.properties)
    return askedFields(schema, value).flatMap(([name, f]) => inWords(f, value[name]));
  if (schema.format === "date-time") return [`${title}: ${dayAndTime(value)}`];
  const entry = oneOf?.[chosen(schema, value)];
  return entry ? [`${title}: ${entry.title}`, ...inWords(entry, value)] : [`${title}: ${value}`];
}

/** @type {<T>(options: T[]) => T} */
const pick = (options) => options[Math.floor(Math.random() * options.length)];

/** @type {(schema: Schema) => Json} Fills in a form as a bot does. */
export function atRandom(schema) {
  if (isFixed(schema)) return schema.const;
  if (schema.oneOf) return atRandom(pick(schema.oneOf));
  if (schema["x-total"]) {
    const [name] = pick(fieldsOf(schema));
    return { [name]: schema["x-total"].most };
  }
  if (schema.properties) return eachField(schema, atRandom);
  if (schema.uniqueItems) {
    const left = [...(schema.items?.oneOf ?? [])];
    const draw = () => left.splice(left.indexOf(pick(left)), 1)[0].const;
    return Array.from({ length: schema.minItems ?? 0 }, draw);
  }
  if (schema.items) return requiredItems(schema).map(atRandom);
  if (schema.type === "boolean") return pick([true, false]);
  if (schema.type === "string") return pick(schema.examples ?? []);
  const { minimum = 0, maximum = minimum + 9 } = schema;
  return minimum + Math.floor(Math.random() * (maximum - minimum + 1));
}

/** @type {(title: string, options: [Json, string][], more?: Schema) => Schema} */
export const choice = (title, options, more = {}) => ({
  title,
  oneOf: options.map(([value, label]) => ({ const: value, title: label })),
  ...more,
});

/** @type {(title: string, more?: Schema) => Schema} */
export const text = (title, more = {}) => ({ type: "string", title, ...more });

/** @type {(properties: Record<string, Schema>, optional?: string[], more?: Schema) => Schema} */
export const group = (properties, optional = [], more = {}) => ({
  type: "object",
  properties,
  required: Object.keys(properties).filter((name) => !optional.includes(name)),
  ...more,
});
