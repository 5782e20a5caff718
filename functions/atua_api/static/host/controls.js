// A briefing's controls as buttons and forms. The server decides which are offered.

import * as drafts from "../data/drafts.js";
import * as seats from "../data/seats.js";
import { agreed } from "../forms/asking.js";
import { draftOf, drawForm } from "../forms/forms.js";
import { drawFirstClose, scheduleField } from "../forms/pace.js";
import { boundTo } from "../forms/pasting.js";
import { asksNothing, fieldsOf, fixedPart, initial } from "../forms/schema.js";
import { moveOn } from "../match/rematch.js";
import { button, fold, overlay } from "../ui.js";
import { drawTrialButton, settingsDrafts } from "./building.js";
import { showLink } from "./links.js";

/** @type {(sitting: Sitting, group: Control["group"]) => Control[]} */
export const hostsControls = (sitting, group) =>
  (sitting.host?.briefing?.controls ?? []).filter((control) => control.group === group);

/** @type {(sitting: Sitting, group: Control["group"], look?: Json) => Child} */
export const drawControls = (sitting, group, look) =>
  hostsControls(sitting, group).map((control) => drawControl(sitting, control, look));

/** Returns the field that names a person in the control's path. @param {Control} control */
export const targetOf = ({ path }) => path.match(/\{(\w+)\}/)?.[1];

/**
 * Returns the control with `person` filled in, or nothing if it cannot apply to them.
 * @type {(control: Control, person: string) => Control[]}
 */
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

/** @type {(sitting: Sitting, control: Control, look?: Json, follower?: Follower) => Child} */
export function drawControl(sitting, control, look = {}, follower = sitting.host) {
  const { label, operation } = control;
  const schema = withOwnWidgets(control.schema);
  const name = `${sitting.name}/control/${operation}/${label}/${fixedPart(schema)[targetOf(control) ?? ""]}`;
  /** @param {Json} value */
  const submit = (value) =>
    give(sitting, follower, { ...control, schema }, name, { ...value, ...fixedPart(schema) });
  if (asksNothing(control)) return button(label, () => submit(initial(schema)), look);
  const form = { name, label, schema, submit, once: true };
  const startsLater = operation === "create_season_match";
  const trial = operation === "change_match" && drawTrialButton(sitting, form, "settings");
  return fold(label, drawForm(form, trial, startsLater && drawFirstClose(draftOf(form).schedule)));
}

/** Adapts the schedule and settings fields to the page. @type {(schema: Schema) => Schema} */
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

/** @type {(sitting: Sitting, follower: Follower | undefined, control: Control, name: string, value: Json) => Promise<unknown>} */
export async function give(sitting, follower, control, name, value) {
  const { operation, method } = control;
  const target = targetOf(control) ?? "";
  const { [target]: person, ...fields } = value;
  const holds = () =>
    (follower?.briefing?.controls ?? []).some(
      (now) =>
        now.operation === operation &&
        Object.entries(fixedPart(now.schema)).every(([field, fixed]) => value[field] === fixed),
    );
  const whom = seats.nameIn(follower?.view, person);
  const below = control.path.replace(`{${target}}`, person);
  const path = below ? `${sitting.path}/${below}` : sitting.path;
  const request = { method, path, body: fields, ...follower?.access };
  const sent = await agreed(control, request, holds, whom ? [whom] : []);
  if (!sent) return false;
  const previewed = operation === "close_round" && sitting.previewed;
  if (previewed) sitting.previewed = undefined; // If it is refused, the host has been warned.
  const answer = await sitting.change(name, {
    ...(previewed && previewed.round === fields.round ? boundTo(previewed.dryRun, sent) : sent),
    body: method === "DELETE" ? undefined : sent.body,
    draft: name,
    purpose: "hand over",
  });
  drafts.sent(name, value);
  const replacesAll = operation === "change_match" && (fields.recipe || fields.settings?.file);
  if (replacesAll) drafts.dropAll(settingsDrafts(sitting));
  if (person) overlay.dialog?.end();
  await goOn(sitting, follower, control, answer);
  return true;
}

/**
 * Acts on a control's answer: leaves a deleted match or seat, opens a new match, or shows a link.
 * @type {(sitting: Sitting, follower: Follower | undefined, control: Control, answer: Json) => Promise<void>}
 */
async function goOn(sitting, follower, { operation }, answer) {
  const person = answer?.player_id ?? answer?.member_id;
  if (!answer) {
    const keepsTheDesk = sitting.host && follower !== sitting.host;
    if (!keepsTheDesk) sitting.quit();
  } else if (operation === "make_rematch") {
    await moveOn(sitting.seat);
  } else if (operation === "create_season_match") {
    location.assign(`${sitting.address}&in=${answer.match.id}`);
  } else if (answer.token && person) {
    const view = answer.match ?? answer.season;
    const name = seats.nameIn(view, person);
    await showLink(`Send this to ${name} alone`, seats.tokenLink(view.id, answer.token));
    seats.unsent.delete(`${view.id}/${person}`);
  } else if (answer.host_id) {
    const link = seats.tokenLink(sitting.seat.matchId, answer.token);
    await showLink("Send this to the new host alone", link);
  } else if (answer.token) {
    await showLink("For spectators", seats.tokenLink(sitting.seat.matchId, answer.token));
  }
}
