// The host's say over who sits where.

import * as drafts from "./drafts.js";
import { drawForm } from "./forms.js";
import { showLink } from "./links.js";
import { group, text } from "./schema.js";
import * as seats from "./seats.js";
import { ask, button, fold, h, overlay, showDialog } from "./ui.js";

/** @typedef {import("./table.js").Sight} Sight */

/** @param {Sight} hosts */
export function drawPeople(hosts) {
  const { view, briefing } = hosts;
  const manage = view.players.map((player) =>
    button(player.name, () => showDialog(player.name, () => drawPerson(hosts, player)), {
      kind: "small",
      key: player.id,
    }),
  );
  /** @param {Json} answer */
  const added = (answer) => handOver(hosts, answer);
  return fold(
    "Players",
    h("div.row.names", {}, manage),
    briefing.can.includes("add_player") &&
      nameForm(hosts, "Add a player", "/players", "POST", added),
  );
}

/** @type {(hosts: Sight, label: string, path: string, method: string, then: (answer: Json) => unknown) => Child} */
function nameForm({ table }, label, path, method, then) {
  const name = `${table.name}/desk/${method}${path}`;
  /** @param {Json} body */
  const submit = async (body) => {
    const answer = await table.asHost(path, body, { method, draft: name });
    drafts.shelf.delete(name);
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

/** @type {(hosts: Sight, seated: Schemas["Seated"]) => unknown} */
function handOver({ view }, { match, player_id: id, token }) {
  const name = match.players.find((player) => player.id === id)?.name;
  return showLink(`Send this to ${name} alone`, seats.tokenLink(view.id, token));
}

/** @type {(hosts: Sight, player: Schemas["PlayerInfo"]) => Child} */
function drawPerson(hosts, { id, name }) {
  const { table, view, briefing } = hosts;
  /** @param {string} operation */
  const can = (operation) => briefing.can.includes(operation);
  const path = `/players/${id}`;
  const newLink = async () =>
    (await ask(`${name}'s old link will stop working.`, "New link")) &&
    handOver(hosts, await table.asHost(`${path}/token`));
  const remove = async () =>
    (await ask(`Remove ${name} for good?`, "Remove")) &&
    table.asHost(path, undefined, { method: "DELETE" });
  const actForThem = () => {
    location.hash += `&for=${id}`;
  };
  return [
    h(
      "div.row",
      {},
      view.status === "active" && !view.blind_host && button("Act for them", actForThem),
      can("replace_player_token") && button("New link", newLink),
      can("remove_player") && button("Remove", remove, { kind: "danger" }),
    ),
    can("rename_player") &&
      fold(
        "Rename",
        nameForm(hosts, "Rename", path, "PATCH", () => overlay.dialog?.end()),
      ),
    can("substitute_player") &&
      fold(
        "Give the seat away",
        nameForm(hosts, "Substitute", `${path}/substitute`, "POST", (seated) =>
          handOver(hosts, seated),
        ),
      ),
  ];
}
