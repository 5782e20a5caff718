// A form: its draft, its fields, and whether what was sent has arrived.

import { failing, Problem } from "../data/api.js";
import * as drafts from "../data/drafts.js";
import { pending } from "../data/outbox.js";
import { changed } from "../data/state.js";
import { attempt, button, h, hint } from "../ui.js";
import { fields } from "./fields.js";
import { faultInWords, fieldsOf, fixedPart, initial, isFixed, withoutLostTicks } from "./schema.js";

/**
 * @typedef {object} Form
 * @property {string} name The name of its draft, and of its slot in the outbox.
 * @property {string} label
 * @property {Schema} schema
 * @property {(value: Json) => Promise<unknown>} submit Returns false if nothing was sent.
 * @property {boolean} [once] Each submission counts, so none may replace one that is on its way.
 * @property {Child} [notes] What stands above its fields.
 * @property {boolean} [isAwaited] The round is still waiting for this form.
 */

// It may have arrived, and only its answer be lost.
const UNCONFIRMED = "Not confirmed yet. It is tried again for as long as this page is open.";

/** @type {Map<string, {pointer?: string, message: string}>} */
const faults = new Map();
/** By form name, the `subject` of the last change that arrived. @type {Map<string, string>} */
const arrived = new Map();

/** @param {Form} form */
export const draftOf = ({ name, schema }) =>
  withoutLostTicks(schema, drafts.shelf.get(name)?.value) ?? initial(schema);

/** Returns the form's fixed fields, such as its round, as a key. @param {Form} form */
const subject = ({ schema }) => JSON.stringify(fixedPart(schema));

/** Returns the form's only required field, if it is a yes or no. @param {Schema} schema */
export function quickChoice(schema) {
  const open = fieldsOf(schema).filter(([n, f]) => !isFixed(f) && schema.required?.includes(n));
  const options = open.length === 1 ? (open[0][1].oneOf ?? []) : [];
  return options.length && options.every((o) => typeof o.const === "boolean") ? open[0] : null;
}

/** @type {(form: Form, value: Json) => Promise<void>} */
async function submit(form, value) {
  faults.delete(form.name);
  arrived.delete(form.name);
  const draft = drafts.shelf.get(form.name);
  try {
    if ((await form.submit(value)) === false) return;
    arrived.set(form.name, subject(form));
    drafts.sent(form.name, draft?.value);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const inWords = error.fault && faultInWords(form.schema, value, error.fault);
    faults.set(form.name, Object.assign(error, { message: inWords ?? error.message }));
    throw error;
  } finally {
    changed();
  }
}

/** @type {(form: Form, value: Json, set: (value: Json) => void) => Binding} */
const bind = (form, value, set) => ({
  value,
  set,
  required: true,
  pointer: "",
  fault: faults.get(form.name),
});

/**
 * Returns whether something that was handed in has been edited since, and not sent. Only such an
 * edit could be mistaken for what counts.
 * @param {Form} form
 */
export function hasUnsentEdit(form) {
  const [draft, sending] = [drafts.shelf.get(form.name), pending.get(form.name)];
  const isEdited =
    draft && JSON.stringify(draft.value) !== JSON.stringify(sending?.body ?? initial(form.schema));
  const replaces = form.name.includes("/action/actions/") && !form.once;
  return Boolean(isEdited && replaces && (sending || !form.isAwaited));
}

/** @param {Form} form */
function progress(form) {
  const onItsWay = failing.has(form.name) ? UNCONFIRMED : "Sending…";
  const sending = pending.get(form.name);
  if (hasUnsentEdit(form)) {
    const unsent = `You have changed this, and not sent it. Tap “${form.label}”.`;
    return h("p.progress.unsent", { role: "status" }, unsent);
  }
  const done = arrived.get(form.name) === subject(form) && !form.isAwaited ? "Arrived." : "";
  return h("p.progress", { role: "status" }, sending ? onItsWay : done);
}

/** @type {(form: Form, ...more: Child[]) => Tag} */
export function drawForm(form, ...more) {
  /** @param {Json} value */
  const keep = (value) => {
    faults.delete(form.name);
    arrived.delete(form.name);
    const texts = fieldsOf(form.schema).filter(([, field]) => field.examples);
    const lines = texts.map(([name]) => value[name] ?? "");
    drafts.shelf.set(form.name, { label: form.label, value, typed: lines.join("\n").trim() });
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(() => submit(form, draftOf(form)));
  };
  const disabled = Boolean(form.once && pending.get(form.name));
  return h(
    "form",
    { key: form.name, onsubmit },
    form.schema.description && hint(form.schema.description),
    form.notes,
    fields(form.schema, bind(form, draftOf(form), keep)),
    more,
    h("button.primary", { key: form.label + subject(form), disabled }, form.label),
    progress(form),
  );
}

/** Draws a form that can be filled in but not sent. @type {(form: Form) => Child} */
export function drawTrial(form) {
  const { name, label, schema } = form;
  const binding = bind(form, draftOf(form), (value) => drafts.shelf.set(name, { label, value }));
  const asked = schema.description && h("p", { dir: "auto" }, schema.description);
  return [asked, fields(schema, binding)];
}

/**
 * Draws a yes-or-no form, in which each tap is sent at once.
 * @type {(form: Form, question: [string, Schema]) => Tag}
 */
export function drawQuickForm(form, [asked, question]) {
  const value = pending.get(form.name)?.body ?? draftOf(form);
  /** @param {Json} next */
  const set = async (next) => {
    drafts.shelf.set(form.name, { label: form.label, value: next });
    if (next[asked] === undefined) return;
    await submit(form, next).finally(() => drafts.sent(form.name, next));
  };
  const options = (question.oneOf ?? []).map((option) =>
    button(option.title ?? "", () => set({ ...value, [asked]: option.const }), {
      kind: "answer",
      key: subject(form),
      "aria-pressed": String(value[asked] === option.const),
    }),
  );
  const { [asked]: _, ...properties } = form.schema.properties ?? {};
  const binding = bind(form, value, (next) => attempt(() => set(next)));
  return h(
    "fieldset",
    { key: form.name },
    h("legend", {}, question.title),
    h("div.row", {}, options),
    progress({ ...form, once: true }),
    fields({ properties }, binding),
  );
}
