// A briefing's controls as buttons and forms. What each is, and when it is offered, the server says.

import * as drafts from "../data/drafts.js";
import * as seats from "../data/seats.js";
import { agreed } from "../forms/asking.js";
import { draftOf, drawForm } from "../forms/forms.js";
import { drawFirstClose, scheduleField } from "../forms/pace.js";
import { boundTo } from "../forms/pasting.js";
import { fieldsOf, fixedPart, initial, isFixed } from "../forms/schema.js";
import { moveOn } from "../match/rematch.js";
import { button, fold, overlay } from "../ui.js";
import { drawTrialButton } from "./building.js";
import { showLink } from "./links.js";

/**
 * @typedef {import("../match/table.js").Table} Table
 * @typedef {import("../data/follower.js").Follower<Json>} Follower
 */

/** @type {(table: Table, group: Control["group"]) => Control[]} */
export const hostsControls = (table, group) =>
  (table.host?.briefing?.controls ?? []).filter((control) => control.group === group);

/** @param {Control} control Gives the field that names a person in its path, if it has one. */
export const targetOf = ({ path }) => path.match(/\{(\w+)\}/)?.[1];

/** @type {(control: Control, person: string) => Control[]} Gives none if it cannot be for them. */
export function aimedAt(control, person) {
  const [target, { schema }] = [targetOf(control) ?? "", control];
  if (!schema.properties?.[target]?.oneOf?.some((option) => option.const === person)) return [];
  const others = fieldsOf(schema).map(([name, field]) => [
    name,
    { ...field, oneOf: field.oneOf?.filter((option) => option.const !== person) },
  ]);
  const properties = { ...Object.fromEntries(others), [target]: { const: person } };
  return [{ ...control, schema: { ...schema, properties } }];
}

/** @param {Control} control */
export const asksNothing = ({ schema }) => fieldsOf(schema).every(([, field]) => isFixed(field));

/** @type {(table: Table, control: Control, look?: Json, follower?: Follower) => Child} */
export function drawControl(table, control, look = {}, follower = table.host) {
  const { label, operation } = control;
  const schema = withOwnWidgets(control.schema);
  const name = `${table.name}/control/${operation}/${label}/${fixedPart(schema)[targetOf(control) ?? ""]}`;
  /** @param {Json} value */
  const submit = (value) =>
    give(table, follower, { ...control, schema }, name, { ...value, ...fixedPart(schema) });
  if (asksNothing(control)) return button(label, () => submit(initial(schema)), look);
  const form = { name, label, schema, submit, once: true };
  const startsLater = operation === "create_season_match";
  const trial = operation === "change_match" && drawTrialButton(table, form, "settings");
  return fold(label, drawForm(form, trial, startsLater && drawFirstClose(draftOf(form).schedule)));
}

/** @type {(schema: Schema) => Schema} The page has better ways to show these two fields. */
function withOwnWidgets(schema) {
  const { schedule, settings, ...rest } = schema.properties ?? {};
  const isOneOfMany = Object.keys(rest).length > 0 && fieldsOf(settings ?? {}).length > 5;
  const properties = {
    ...schema.properties,
    ...(schedule && { schedule: scheduleField(schedule.default) }),
    ...(settings && { settings: { ...settings, folded: isOneOfMany } }),
  };
  return { ...schema, properties };
}

/** @type {(table: Table, follower: Follower | undefined, control: Control, name: string, value: Json) => Promise<unknown>} */
export async function give(table, follower, control, name, value) {
  const { operation, method } = control;
  const target = targetOf(control) ?? "";
  const { [target]: person, ...fields } = value;
  const holds = () =>
    (follower?.briefing?.controls ?? []).some(
      (now) =>
        now.operation === operation &&
        Object.entries(fixedPart(now.schema)).every(([field, fixed]) => value[field] === fixed),
    );
  const whom = [...seats.peopleOf(follower?.view), ...(follower?.view.hosts ?? [])].find(
    ({ id }) => id === person,
  )?.name;
  const path = [table.path, control.path.replace(`{${target}}`, person)].filter(Boolean).join("/");
  const request = { method, path, body: fields, ...follower?.access };
  const sent = await agreed(control, request, holds, whom ? [whom] : []);
  if (!sent) return false;
  const previewed = operation === "close_round" && table.previewed;
  if (previewed) table.previewed = undefined; // If it is refused, the host has been warned.
  const answer = await table.change(name, {
    ...(previewed && previewed.round === fields.round ? boundTo(previewed.dryRun, sent) : sent),
    body: method === "DELETE" ? undefined : sent.body,
    draft: name,
    purpose: "hand over",
  });
  drafts.sent(name, value);
  if (person) overlay.dialog?.end();
  await goOn(table, follower, control, answer);
  return true;
}

/**
 * Does what follows from a control's answer: it leaves what is gone, or shows what is new.
 * @type {(table: Table, follower: Follower | undefined, control: Control, answer: Json) => Promise<void>}
 */
async function goOn(table, follower, { operation }, answer) {
  const person = answer?.player_id ?? answer?.member_id;
  if (!answer) {
    const keepsTheDesk = table.host && follower !== table.host;
    if (!keepsTheDesk) table.quit();
  } else if (operation === "make_rematch") {
    await moveOn(table.seat);
  } else if (operation === "create_season_match") {
    location.assign(`${table.address}&in=${answer.match.id}`);
  } else if (answer.token && person) {
    const view = answer.match ?? answer.season;
    const name = seats.peopleOf(view).find(({ id }) => id === person)?.name;
    await showLink(`Send this to ${name} alone`, seats.tokenLink(view.id, answer.token));
    seats.unsent.delete(`${view.id}/${person}`);
  } else if (answer.host_id) {
    await showLink(
      "Send this to the new host alone",
      seats.tokenLink(table.seat.matchId, answer.token),
    );
  } else if (answer.token) {
    await showLink("For spectators", seats.tokenLink(table.seat.matchId, answer.token));
  }
}
