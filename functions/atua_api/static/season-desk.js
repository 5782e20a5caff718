// A season's host's desk.

import { drawSpectatorLinks, erase } from "./desk.js";
import * as drafts from "./drafts.js";
import { draftOf, drawForm } from "./forms.js";
import { drawUnsentLinks } from "./links.js";
import { drawInvitation } from "./lobby.js";
import { drawFirstClose } from "./pace.js";
import { drawPeople, hostCan } from "./people.js";
import { readRoster } from "./roster.js";
import { choice, group, inWords, text } from "./schema.js";
import { newMatchSchema } from "./setup.js";
import { ask, button, card, counted, fold, table as grid, h, overlay } from "./ui.js";

/** @typedef {import("./table.js").Table} Table */

/** @type {(table: Table, view: SeasonView, games: GameInfo[]) => Child} */
export function drawSeasonDesk(table, view, games) {
  const canPlay = hostCan(table, "create_season_match") && stillIn(view).length > 1;
  return [
    drawUnsentLinks(view),
    card(
      "Host's desk",
      canPlay && games.map((game) => drawNewMatch(table, view, game)),
      drawPeople(table, "member", (member) => drawFate(table, view, member)),
      hostCan(table, "add_member") && drawPasting(table, view),
      view.join_code && fold("Invite by code", drawInvitation({ table }, view.join_code)),
      drawSpectatorLinks(table),
      fold(
        "Delete",
        button("Delete the season", () => erase(table), { kind: "danger" }),
      ),
    ),
  ];
}

/** @type {(view: SeasonView) => [string, string][]} */
const stillIn = ({ members }) =>
  members.flatMap(({ id, name, status }) => (status === "in" ? [[id, name]] : []));

/** @type {(table: Table, view: SeasonView, game: GameInfo) => Child} */
function drawNewMatch(table, view, game) {
  const name = `${table.name}/desk/${game.id}`;
  const title = "Who plays? If you name nobody, all who are in.";
  const members = { type: "array", title, items: choice("Player", stillIn(view)), minItems: 2 };
  /** @param {Json} body */
  const submit = async (body) => {
    const { match } = await table.asHost("/matches", body, { draft: name });
    location.assign(`${table.address}&in=${match.id}`);
  };
  const form = {
    name,
    label: "Create the match",
    schema: newMatchSchema(game, members),
    submit,
    once: true,
  };
  return fold(`New match of ${game.title}`, drawForm(form, drawFirstClose(draftOf(form).schedule)));
}

/** @type {(table: Table, view: SeasonView, member: {id: string, name: string}) => Child} */
function drawFate(table, view, { id, name: member }) {
  const others = stillIn(view).filter(([other]) => other !== id);
  if (others.length === stillIn(view).length) {
    return button("Reinstate", () =>
      table.asHost(`/members/${id}/reinstate`).then(overlay.dialog?.end),
    );
  }
  const name = `${table.name}/desk/eliminate/${id}`;
  /** @param {Json} body */
  const submit = async (body) =>
    (await ask(
      `Put ${member} out of the season?`,
      "Eliminate",
      undefined,
      inWords(schema, body),
    )) && table.asHost(`/members/${id}/eliminate`, body, { draft: name });
  const schema = group({ heir: choice("Who gets their garnets, if anybody", others) }, ["heir"]);
  return fold("Eliminate", drawForm({ name, label: "Eliminate", schema, submit, once: true }));
}

/** @type {(table: Table, view: SeasonView) => Child} */
function drawPasting(table, view) {
  const name = `${table.name}/desk/roster`;
  const rows = readRoster(
    drafts.shelf.get(name)?.value.pasted ?? "",
    view.members.map((member) => member.name),
  );
  const fresh = rows.filter(({ isIn }) => !isIn);
  /** @param {Json} value */
  const submit = async (value) => {
    const bad = fresh.find(({ fault }) => fault);
    if (bad) throw new Error(`Nobody was added. ${bad.name}: ${bad.fault}`);
    for (const { name: member, garnets } of fresh) {
      await table
        .asHost("/members", { name: member, garnets }, { draft: name, purpose: "hand over" })
        .catch((error) => {
          throw new Error(`${member} and those below were not added. ${error.message}`);
        });
    }
    drafts.sent(name, value);
  };
  const pasted = text("Names, with or without a header and a garnets column", {
    maxLength: 10_000,
  });
  const read = rows.map(({ name: member, garnets, fault, ignored, isIn }) => [
    h("bdi", {}, member),
    garnets?.toLocaleString("en"),
    isIn
      ? "Already in"
      : h(
          fault ? "strong.fault" : "span",
          {},
          fault ?? (ignored ? `New, without “${ignored}”` : "New"),
        ),
  ]);
  return fold(
    "Paste a roster",
    drawForm(
      {
        name,
        label: `Add ${counted(fresh.length, "member")}`,
        schema: group({ pasted }),
        submit,
        once: true,
      },
      rows.length > 0 && grid("How it was read", ["Name", "Garnets", "Read as"], read),
    ),
  );
}
