// The host's desk, for a match or a season. It lays out the briefing's controls.

import { call, get } from "../data/api.js";
import * as seats from "../data/seats.js";
import { download } from "../dom.js";
import { initial } from "../forms/schema.js";
import { drawInvitation } from "../match/lobby.js";
import { button, card, fold, h, paragraphs, showDialog } from "../ui.js";
import { drawCopying } from "./building.js";
import { aimedAt, asksNothing, drawControl, hostsControls, targetOf } from "./controls.js";
import { showLink } from "./links.js";

/** @typedef {import("../match/table.js").Table} Table */

/** @type {(table: Table) => Child} */
export function drawDesk(table) {
  const { view, briefing } = table.host ?? {};
  if (!view || !briefing) return null;
  const rest = briefing.controls.filter((c) => !c.group && !targetOf(c));
  /** @param {Control} control */
  const draw = (control) => drawControl(table, control);
  const isUnderWay = view.status !== "lobby";
  return card(
    "Host's desk",
    h("div.row", {}, rest.filter(asksNothing).map(draw), drawReadings(table, briefing.can)),
    drawCopying(table),
    rest.filter((control) => !asksNothing(control)).map(draw),
    drawPeople(table, briefing.controls),
    drawHosts(table),
    isUnderWay &&
      view.join_code &&
      fold(
        table.game ? "Invite a latecomer" : "Invite by code",
        drawInvitation(table, view.join_code),
      ),
    drawSpectatorLinks(table),
    fold(
      table.game ? "End or delete" : "Delete",
      hostsControls(table, "ending").map((c) => drawControl(table, c, { kind: "danger" })),
    ),
  );
}

/** @type {(table: Table, can: string[]) => Child} */
export function drawReadings(table, can) {
  /** @type {(operation: string, label: string, file: string) => Child} */
  const file = (operation, label, name) =>
    can.includes(operation) && button(label, () => save(table, name));
  return [
    can.includes("preview_round") && button("Preview", () => preview(table)),
    file("export_round", `Last ${table.game?.round_name} (CSV)`, "round.csv"),
    file("export_standings", "Standings (CSV)", "export.csv"),
    file("export_match", "Record (JSON)", "export"),
  ];
}

/** @param {Table} table */
async function preview(table) {
  const close = table.host?.briefing?.controls.find((c) => c.operation === "close_round");
  if (!close) return;
  const request = { method: "POST", path: `${table.path}/${close.path}?dry_run=true` };
  const { data } = await call({ ...request, body: initial(close.schema), ...table.host?.access });
  table.previewed = { round: table.host?.view.round, dryRun: data };
  const texts = data.events.map((/** @type {FeedEvent} */ { text }) => text);
  await showDialog("If it closed now", () => paragraphs(texts));
}

/** @type {(table: Table, controls: Control[]) => Child} */
function drawPeople(table, controls) {
  const view = table.host?.view;
  const canActFor = view.status === "active" && !view.blind_host;
  /** @param {string} id */
  const drawPerson = (id) => [
    (table.host?.briefing?.controls ?? controls)
      .flatMap((control) => aimedAt(control, id))
      .map((control) => drawControl(table, control)),
    canActFor && button("Act for them", () => location.assign(`${table.address}&for=${id}`)),
  ];
  const names = seats
    .peopleOf(view)
    .map(({ id, name }) =>
      button(name, () => showDialog(name, () => drawPerson(id)), { kind: "small", key: id }),
    );
  return fold(
    table.game ? "Players" : "Members",
    h("div.row.names", {}, names),
    hostsControls(table, "people").map((control) => drawControl(table, control)),
  );
}

/** @param {Table} table */
function drawHosts(table) {
  const controls = hostsControls(table, "hosts");
  /** @param {Schemas["HostInfo"]} host */
  const draw = ({ id, name }) =>
    h(
      "div.row.ends",
      { key: id },
      h("bdi", {}, name),
      controls
        .flatMap((control) => aimedAt(control, id))
        .map((control) =>
          drawControl(
            table,
            { ...control, label: "Remove" },
            { kind: "small", "aria-label": `Remove ${name}` },
          ),
        ),
    );
  const why = "A co-host gets a link of their own, and can let you back in if you lose yours.";
  const adding = controls
    .filter((control) => !targetOf(control))
    .map((control) => drawControl(table, control));
  return (
    controls.length > 0 &&
    fold("Co-hosts", h("p.hint", {}, why), table.host?.view.hosts.map(draw), adding)
  );
}

/** @param {Table} table */
function drawSpectatorLinks(table) {
  const show = async () => {
    const { token } = await get(`${table.path}/spectator-token`, table.seat.hostToken);
    await showLink("For spectators", seats.tokenLink(table.seat.matchId, token));
  };
  const replacing = hostsControls(table, "spectators").map((c) => drawControl(table, c));
  return !table.within && fold("Spectators", button("Spectator link", show), replacing);
}

/** @type {(table: Table, file: string) => Promise<void>} */
export async function save(table, file) {
  const answer = await call({ path: `${table.path}/${file}`, ...(table.host ?? table.own).access });
  const name = file.replace(/(\w+)\.csv\?\w+=(\d+)/, "$1-$2.csv");
  download(answer.file, `${table.own.view.id}-${name.includes(".") ? name : `${name}.json`}`);
}
