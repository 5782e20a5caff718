// The host's desk. It offers what the briefing's `can` lists.

import { call, get } from "./api.js";
import { download } from "./dom.js";
import * as drafts from "./drafts.js";
import { drawForm } from "./forms.js";
import { showLink } from "./links.js";
import { drawInvitation } from "./lobby.js";
import { scheduleField } from "./pace.js";
import { drawPeople } from "./people.js";
import { group, text } from "./schema.js";
import * as seats from "./seats.js";
import { ask, button, card, fold, h, paragraphs, showDialog } from "./ui.js";

/** @typedef {import("./table.js").Sight} Sight */

/** @param {Sight} hosts */
export function drawDesk(hosts) {
  const { table, view, briefing, game } = hosts;
  /** @param {string} operation */
  const can = (operation) => briefing.can.includes(operation);
  const { round, reopenable_round: closed } = view;
  /** @type {(label: string, question: string, path: string) => Child} */
  const asking = (label, question, path) =>
    button(label, async () => (await ask(question, label)) && table.asHost(path));
  const controls = [
    can("close_round") && button(`Close ${game.round_name} ${round}`, () => close(hosts)),
    can("pause_match") && button("Pause", () => table.asHost("/pause")),
    can("resume_match") && button("Resume", () => table.asHost("/resume")),
    can("preview_round") && button("Preview", () => preview(hosts)),
    can("reveal_secrets") &&
      asking("Reveal the secrets", "Show every secret to everybody, for good?", "/reveal"),
    can("settle_match") &&
      asking("Make the result final", "It can never be reopened then.", "/settle"),
    can("make_rematch") &&
      asking("Play again", "Move everybody to a new lobby? This result is then final.", "/rematch"),
    can("export_round") && button(`Last ${game.round_name} (CSV)`, () => save(table, "round.csv")),
    can("export_standings") && button("Standings (CSV)", () => save(table, "export.csv")),
    can("export_match") && button("Record (JSON)", () => save(table, "export")),
  ];
  const canActFor = view.status === "active" && !view.blind_host;
  const deadline = text("New deadline", { input: "datetime-local" });
  const reason = text("Why? Everybody sees this.");
  const name = text("Name of the match", { default: view.name });
  return card(
    "Host's desk",
    h("div.row", {}, controls),
    can("move_deadline") &&
      tool(hosts, "Move the deadline", { deadline }, (value) => [
        "/deadline",
        { round, deadline: new Date(value.deadline).toJSON() ?? value.deadline },
        "PUT",
      ]),
    can("reopen_round") &&
      tool(hosts, `Reopen ${game.round_name} ${closed}`, { reason }, (value) => [
        "/reopen",
        { round: closed, ...value },
      ]),
    drawPeople(
      table,
      "player",
      (player) =>
        canActFor &&
        button("Act for them", () => location.assign(`${table.address}&for=${player.id}`)),
    ),
    view.status === "active" &&
      view.join_code &&
      fold("Invite a latecomer", drawInvitation(hosts, view.join_code)),
    can("change_match") &&
      view.status !== "finished" &&
      tool(
        hosts,
        "Change the name or pace",
        { name, schedule: scheduleField(view.schedule) },
        (value) => ["", value, "PATCH"],
      ),
    can("get_spectator_token") && drawSpectatorLinks(table),
    fold(
      "End or delete",
      can("finish_match") && asking("End the match now", "End it for good?", "/finish"),
      can("delete_match") && button("Delete the match", () => erase(table), { kind: "danger" }),
    ),
  );
}

/** @type {(hosts: Sight, label: string, fields: Record<string, Schema>, request: (value: Json) => [string, Json, string?]) => Child} */
function tool({ table }, label, fields, request) {
  const name = `${table.name}/desk/${label}`;
  /** @param {Json} value */
  const submit = async (value) => {
    const [path, body, method = "POST"] = request(value);
    await table.asHost(path, body, { method, draft: name });
    drafts.sent(name, value);
  };
  return fold(label, drawForm({ name, label, schema: group(fields), submit }));
}

/** @param {Sight} hosts */
async function close({
  table,
  view: { round, waiting_for: waiting },
  briefing: { headline },
  game,
}) {
  const holds = () => table.host?.briefing?.headline === headline;
  const label = `Close ${game.round_name} ${round}`;
  if (
    waiting?.length === 0 ||
    (await ask(`${label}? Not everybody may have acted.`, label, holds))
  ) {
    await table.asHost("/close-round", { round, headline });
  }
}

/** @param {Sight} hosts */
async function preview({ table, view }) {
  const explanation = await get(`${table.path}/preview`, table.seat.hostToken);
  const lines = table.board.explain?.(explanation) ?? [JSON.stringify(explanation, null, 1)];
  /** @param {string} id */
  const nameOf = (id) => view.players.find((player) => player.id === id)?.name ?? id;
  await showDialog("If it closed now", () =>
    paragraphs(lines.map((line) => line.replace(/\bp\d+\b/g, nameOf))),
  );
}

/** @param {Sight["table"]} table */
export function drawSpectatorLinks(table) {
  /** @param {Schemas["NewToken"]} answer */
  const show = ({ token }) =>
    showLink("For spectators", seats.tokenLink(table.seat.matchId, token));
  const replace = async () =>
    (await ask("Any older spectator link will stop working.", "New spectator link")) &&
    show(await table.asHost("/spectator-token"));
  return fold(
    "Spectators",
    button("Spectator link", async () =>
      show(await get(`${table.path}/spectator-token`, table.seat.hostToken)),
    ),
    button("New spectator link", replace),
  );
}

/** @param {Sight["table"]} table */
export async function erase(table) {
  const what = table.game ? "this match" : "this season and all its matches";
  if (!(await ask(`Erase ${what} for everybody, for good?`, "Delete"))) return;
  await table.asHost("", undefined, { method: "DELETE" });
  table.quit();
}

/** @type {(table: Sight["table"], file: string) => Promise<void>} */
export async function save(table, file) {
  const answer = await call({ path: `${table.path}/${file}`, ...(table.host ?? table.own).access });
  download(answer.file, `${table.own.view.id}-${file.includes(".") ? file : `${file}.json`}`);
}
