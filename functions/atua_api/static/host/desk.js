// The host's desk, for a match or a season. It lays out the briefing's controls.

import { call, get } from "../data/api.js";
import * as seats from "../data/seats.js";
import { download } from "../dom.js";
import { drawWords } from "../figures.js";
import { asksNothing, initial } from "../forms/schema.js";
import { drawPractisingTheFile } from "../home/practice.js";
import { drawInvitation } from "../match/lobby.js";
import { button, card, fold, h, hint, showDialog } from "../ui.js";
import { drawCopying } from "./building.js";
import { aimedAt, drawControl, drawControls, hostsControls, targetOf } from "./controls.js";
import { showLink } from "./links.js";

/** @type {Record<string, string>} */
const SAVED_AS = { export: "export.json", "game-file": "game.py" };

/** @type {(sitting: Sitting) => Child} */
export function drawDesk(sitting) {
  const { view, briefing } = sitting.host ?? {};
  if (!view || !briefing) return null;
  const rest = briefing.controls.filter((c) => !c.group && !targetOf(c));
  /** @param {Control} control */
  const draw = (control) => drawControl(sitting, control);
  const lateCode = view.status !== "lobby" && view.join_code;
  const inviting = sitting.game ? "Invite a latecomer" : "Invite by code";
  const ending = drawControls(sitting, "ending", { kind: "danger" });
  return card(
    "Host's desk",
    h("div.row", {}, rest.filter(asksNothing).map(draw), drawReadings(sitting, briefing.can)),
    briefing.can.includes("get_game_file") &&
      !sitting.seat.bots &&
      drawPractisingTheFile(sitting, "Practise it against bots"),
    drawCopying(sitting),
    rest.filter((control) => !asksNothing(control)).map(draw),
    drawPeople(sitting, briefing.controls),
    drawHosts(sitting),
    lateCode && fold(inviting, drawInvitation(sitting, lateCode)),
    view.claim_code &&
      fold(
        "Somebody has lost their link",
        h("p", {}, "Give them this link. They choose “That's me”, and you approve it here."),
        drawInvitation(sitting, view.claim_code, "The way back in"),
      ),
    drawSpectatorLinks(sitting),
    fold(sitting.game ? "End or delete" : "Delete", ending),
  );
}

/** @type {(sitting: Sitting, can: string[]) => Child} */
export function drawReadings(sitting, can) {
  /** @type {(operation: string, label: string, file: string) => Child} */
  const file = (operation, label, name) =>
    can.includes(operation) && button(label, () => save(sitting, name));
  return [
    can.includes("preview_round") && button("Preview", () => preview(sitting)),
    file("get_game_file", "Download the game file", "game-file"),
    file("export_round", `Last ${sitting.game?.round_name} (CSV)`, "round.csv"),
    file("export_standings", "Standings (CSV)", "export.csv"),
    file("export_match", "Record (JSON)", "export"),
  ];
}

/** @param {Sitting} sitting */
async function preview(sitting) {
  const close = sitting.host?.briefing?.controls.find((c) => c.operation === "close_round");
  if (!close) return;
  const request = { method: "POST", path: `${sitting.path}/${close.path}?dry_run=true` };
  const { data } = await call({ ...request, body: initial(close.schema), ...sitting.host?.access });
  sitting.previewed = { round: sitting.host?.view.round, dryRun: data };
  await showDialog("If it closed now", () => [
    data.events.map(drawWords),
    hint("Any draws here are only an example."),
  ]);
}

/** @type {(sitting: Sitting, controls: Control[]) => Child} */
function drawPeople(sitting, controls) {
  const view = sitting.host?.view;
  const canActFor = view.status === "active" && !view.blind_host;
  /** @param {string} id */
  const drawPerson = (id) => [
    (sitting.host?.briefing?.controls ?? controls)
      .flatMap((control) => aimedAt(control, id))
      .map((control) => drawControl(sitting, control)),
    canActFor && button("Act for them", () => location.assign(`${sitting.address}&for=${id}`)),
  ];
  /** @param {{id: string, name: string}} person */
  const drawName = ({ id, name }) =>
    button(name, () => showDialog(name, () => drawPerson(id)), { kind: "small", key: id });
  const names = h("div.row.names", {}, seats.peopleOf(view).map(drawName));
  return fold(sitting.game ? "Players" : "Members", names, drawControls(sitting, "people"));
}

/** @param {Sitting} sitting */
function drawHosts(sitting) {
  const controls = hostsControls(sitting, "hosts");
  /** @param {Schemas["HostInfo"]} host */
  const draw = ({ id, name }) => {
    const look = { kind: "small", "aria-label": `Remove ${name}` };
    const removing = controls
      .flatMap((control) => aimedAt(control, id))
      .map((control) => drawControl(sitting, { ...control, label: "Remove" }, look));
    return h("div.row.ends", { key: id }, h("bdi", {}, name), removing);
  };
  const why = "A co-host gets a link of their own, and can let you back in if you lose yours.";
  const adding = controls
    .filter((control) => !targetOf(control))
    .map((control) => drawControl(sitting, control));
  return (
    controls.length > 0 && fold("Co-hosts", hint(why), sitting.host?.view.hosts.map(draw), adding)
  );
}

/** @param {Sitting} sitting */
function drawSpectatorLinks(sitting) {
  const show = async () => {
    const { token } = await get(`${sitting.path}/spectator-token`, sitting.seat.hostToken);
    await showLink("For spectators", seats.tokenLink(sitting.seat.matchId, token));
  };
  const replacing = drawControls(sitting, "spectators");
  return !sitting.within && fold("Spectators", button("Spectator link", show), replacing);
}

/** @type {(sitting: Sitting, file: string) => Promise<void>} */
export async function save(sitting, file) {
  const { access } = sitting.host ?? sitting.own;
  const answer = await call({ path: `${sitting.path}/${file}`, ...access });
  const name = SAVED_AS[file] ?? file.replace(/(\w+)\.csv\?\w+=(\d+)/, "$1-$2.csv");
  download(answer.file, `${sitting.own.view.id}-${name}`);
}
