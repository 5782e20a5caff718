// A match's screen. It knows no game: the words and forms are the briefing's.

import { dayAndTime, timeLeft } from "./clock.js";
import { drawDesk } from "./desk.js";
import { drawOwnLink, drawUnsentLinks } from "./links.js";
import { drawLobby } from "./lobby.js";
import { playBots } from "./practice.js";
import { followRematch, moveOn } from "./rematch.js";
import { drawActions, drawHeadline, drawSections, screenOf } from "./screen.js";
import * as seats from "./seats.js";
import { Table } from "./table.js";
import { button, capital, card, fold, h, paragraphs, showDialog } from "./ui.js";

/** @typedef {import("./table.js").Sight} Sight */

/** @type {(seat: Seat, spot: import("./table.js").Spot, signal: AbortSignal) => import("./play.js").Screen} */
export function matchScreen(seat, spot, signal) {
  const table = new Table(seat, spot, signal);
  if (!spot.actingFor) followRematch(table, signal);
  if (seat.bots) playBots(table.path, seat.bots, signal);
  return screenOf(table, () => {
    const sight = table.sight();
    return sight && drawMatch(sight);
  });
}

/** @param {Sight} sight */
function drawMatch(sight) {
  const { table, view, briefing, game } = sight;
  const title = view.name ?? game.title;
  const hosts = table.host && table.sight(table.host);
  const isLobby = view.status === "lobby";
  const isNewcomer = isLobby || table.story.isNew;
  const unit = capital(game.round_name);
  document.title = briefing.awaited ? `Your move · ${title}` : title;
  return [
    h("div.title", {}, h("h1", { dir: "auto" }, title), drawChips(sight)),
    drawHeadline(table, briefing),
    !isLobby && table.story.drawNews({ ...view, awaited: briefing.awaited }, table.board.shown),
    view.next_match_id &&
      button("Go to the rematch", () => moveOn(table.seat), { kind: "primary" }),
    isLobby && drawLobby(sight, hosts),
    drawActions(sight, table.own),
    isNewcomer && card("About this match", paragraphs(briefing.notices)),
    view.state && table.board.draw?.(view, table.own.events),
    !isLobby && drawSections(briefing),
    hosts && table.host && table.host !== table.own && drawActions(hosts, table.host, briefing),
    hosts && [!table.within && drawUnsentLinks(hosts.view), drawDesk(table)],
    !isNewcomer && fold("About this match", paragraphs(briefing.notices)),
    !table.actingFor && drawOwnLink(table.seat),
    table.story.drawHistory((round) => (round ? `${unit} ${round}` : "The lobby")),
  ];
}

/** @param {GameInfo} game */
export const howToPlay = (game) =>
  button(
    "How to play",
    () =>
      showDialog(game.title, () => [
        paragraphs(game.how_to_play),
        h("p.hint", {}, `By ${game.designer}.`),
      ]),
    { kind: "small", "aria-label": `How to play ${game.title}` },
  );

/** @param {Sight} sight */
function drawChips({ table, view, briefing: { deadline }, game }) {
  const me = view.players.find(({ id }) => id === view.viewer.player_id);
  return h(
    "div.chips",
    {},
    h(
      "span",
      {},
      table.actingFor && "Acting for ",
      h("bdi", {}, me?.name ?? capital(view.viewer.role)),
    ),
    table.actingFor && h("a", { href: table.address }, "Back to the desk"),
    table.within && h("a", { href: seats.address(table.seat.id) }, "The season"),
    deadline &&
      h("span.warm", { role: "timer" }, `${timeLeft(deadline)} · ${dayAndTime(deadline)}`),
    howToPlay(game),
  );
}
