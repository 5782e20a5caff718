// The host's say over a match's players, or a season's members.

import { drawForm } from "./forms.js";
import { showLink } from "./links.js";
import { group, text } from "./schema.js";
import * as seats from "./seats.js";
import { ask, button, capital, fold, h, overlay, showDialog } from "./ui.js";

/**
 * @typedef {import("./table.js").Table} Table
 * @typedef {"player" | "member"} Kind As it is in paths and operation ids.
 * @typedef {{id: string, name: string}} Person
 */

/** @type {(table: Table, operation: string) => boolean} */
export const hostCan = (table, operation) => table.host?.briefing?.can.includes(operation) ?? false;

/** @type {(table: Table, kind: Kind, drawMore: (person: Person) => Child) => Child} */
export function drawPeople(table, kind, drawMore) {
  const manage = seats.peopleOf(table.host?.view).map((person) => {
    const draw = () => drawPerson(table, kind, person, drawMore(person));
    return button(person.name, () => showDialog(person.name, draw), {
      kind: "small",
      key: person.id,
    });
  });
  return fold(
    `${capital(kind)}s`,
    h("div.row.names", {}, manage),
    hostCan(table, `add_${kind}`) &&
      nameForm(table, `Add a ${kind}`, `/${kind}s`, "POST", handOver),
  );
}

/** @type {(table: Table, label: string, path: string, method: string, then: (answer: Json) => unknown) => Child} */
function nameForm(table, label, path, method, then) {
  const name = `${table.name}/desk/${method}${path}`;
  /** @param {Json} body */
  const submit = async (body) => {
    const answer = await table.asHost(path, body, {
      method,
      draft: name,
      purpose: then === handOver ? "hand over" : undefined,
    });
    then(answer);
  };
  return drawForm({
    name,
    label,
    schema: group({ name: text(`${label}: name`) }),
    submit,
    once: true,
  });
}

/** @param {Schemas["Seated"] | Schemas["Admitted"]} answer */
async function handOver(answer) {
  const [view, id] =
    "match" in answer ? [answer.match, answer.player_id] : [answer.season, answer.member_id];
  const name = seats.peopleOf(view).find((person) => person.id === id)?.name;
  await showLink(`Send this to ${name} alone`, seats.tokenLink(view.id, answer.token));
  seats.unsent.delete(`${view.id}/${id}`);
}

/** @type {(table: Table, kind: Kind, person: Person, more: Child) => Child} */
function drawPerson(table, kind, { id, name }, more) {
  const path = `/${kind}s/${id}`;
  const newLink = async () =>
    (await ask(`${name}'s old link will stop working.`, "New link")) &&
    handOver(await table.asHost(`${path}/token`, undefined, { purpose: "hand over" }));
  const remove = async () =>
    (await ask(`Remove ${name} for good?`, "Remove")) &&
    table.asHost(path, undefined, { method: "DELETE" });
  return [
    h(
      "div.row",
      {},
      hostCan(table, `replace_${kind}_token`) && button("New link", newLink),
      hostCan(table, `remove_${kind}`) && button("Remove", remove, { kind: "danger" }),
    ),
    more,
    hostCan(table, `rename_${kind}`) &&
      fold(
        "Rename",
        nameForm(table, "Rename", path, "PATCH", () => overlay.dialog?.end()),
      ),
    hostCan(table, `substitute_${kind}`) &&
      fold(
        "Give the place away",
        nameForm(table, "Substitute", `${path}/substitute`, "POST", handOver),
      ),
  ];
}
