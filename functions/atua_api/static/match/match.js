// A match's screen. It knows no game: the words and forms are the briefing's.

import { dayAndTime, timeLeft } from "../data/clock.js";
import * as seats from "../data/seats.js";
import { quickChoice } from "../forms/forms.js";
import { smallPrint } from "../forms/pace.js";
import { drawPractising, playBots } from "../home/practice.js";
import { drawControl, hostsControls } from "../host/controls.js";
import { drawDesk, drawReadings, save } from "../host/desk.js";
import { drawKeeping, drawOwnLink, drawUnsentLinks } from "../host/links.js";
import { button, capital, card, fold, h, paragraphs, showDialog } from "../ui.js";
import { drawClaims } from "./claims.js";
import { drawLobby } from "./lobby.js";
import { followRematch, moveOn } from "./rematch.js";
import { drawReminderOffer, drawReminderSetting, renewReminders } from "./reminders.js";
import {
  drawActions,
  drawHeadline,
  drawSections,
  drawUnavailable,
  isParting,
  screenOf,
} from "./screen.js";
import { Table } from "./table.js";

/** @typedef {import("./table.js").Sight} Sight */

// These sections of a briefing are drawn near the top.
const [WAITING, RESULT] = ["Waiting", "The result"];

/** @type {(seat: Seat, spot: import("./table.js").Spot, signal: AbortSignal) => import("../play.js").Screen} */
export function matchScreen(seat, spot, signal) {
  const table = new Table(seat, spot, signal);
  if (!spot.actingFor) followRematch(table, signal);
  renewReminders(seat);
  if (seat.bots) playBots(table, seat.bots, signal);
  return screenOf(table, () => {
    const sight = table.sight();
    return sight && drawMatch(sight);
  });
}

/** @param {Sight} sight */
function drawMatch(sight) {
  const { table, view, briefing, game } = sight;
  const [title, { seat }] = [view.name ?? game.title, table];
  const hosts = table.host && table.sight(table.host);
  const isLobby = view.status === "lobby";
  const isNewcomer = isLobby || (table.story.isNew && !view.result);
  const about = paragraphs(smallPrint(briefing, view.schedule));
  const unit = capital(game.round_name);
  /** @param {Schemas["BriefingAction"]} action A host who plays needs only one Veto. */
  const isOnlyTheHosts = (action) => briefing.actions.every(({ type }) => type !== action.type);
  document.title = briefing.awaited ? `Your move · ${title}` : title;
  return [
    h("div.title", {}, h("h1", { dir: "auto" }, title), drawChips(sight)),
    drawHeadline(table, (isLobby && hosts?.briefing) || briefing),
    isLobby
      ? [drawClaims(table), !hosts && table.story.drawNews(view), drawLobby(sight, hosts)]
      : drawWhatMatters(sight),
    view.state && table.board.draw?.(view, table.own.events, (file) => save(table, file)),
    !table.actingFor && [drawKeeping(seat), drawReminderOffer(seat, view)],
    !isLobby && drawSections(briefing.sections.filter((s) => ![WAITING, RESULT].includes(s.title))),
    hosts &&
      table.host &&
      table.host !== table.own &&
      drawActions(hosts, table.host, isOnlyTheHosts),
    hosts
      ? [!table.within && drawUnsentLinks(hosts.view), drawDesk(table)]
      : h("div.row", {}, drawReadings(table, briefing.can)),
    (isNewcomer ? card : fold)("About this match", about),
    !table.actingFor && [drawReminderSetting(seat, view), drawOwnLink(seat)],
    drawActions(sight, table.own, isParting),
    table.story.drawHistory((round) => (round ? `${unit} ${round}` : "The lobby")),
  ];
}

/** @param {Sight} sight Gives what stands right under the headline once the match has begun. */
function drawWhatMatters(sight) {
  const { table, view, briefing, game } = sight;
  /** @param {string} title */
  const linesOf = (title) =>
    briefing.sections.find((section) => section.title === title)?.lines ?? [];
  const [first] = briefing.actions;
  const isOneTap = first && quickChoice(first.schema);
  const shown = [...(table.board.shown ?? []), "match_finished", "seat_claimed"];
  const news = table.story.drawNews({ ...view, awaited: briefing.awaited }, shown);
  const waiting = h("div.waiting", {}, paragraphs(linesOf(WAITING)));
  const actions = drawActions(sight, table.own, (action) => !isParting(action));
  return [
    view.next_match_id &&
      button("Go to the rematch", () => moveOn(table.seat), { kind: "primary" }),
    hostsControls(table, "rematch").map((again) => drawControl(table, again, { kind: "primary" })),
    view.result && table.seat.bots && drawPractising(game, "Practise again"),
    view.result && card(RESULT, paragraphs(linesOf(RESULT))),
    // Nothing that comes and goes may stand above the buttons of an answer.
    isOneTap
      ? [actions, waiting, drawClaims(table), news]
      : [drawClaims(table), waiting, news, actions],
    (!briefing.awaited || isOneTap) && drawUnavailable(briefing),
  ];
}

/** @type {(game: GameInfo, about?: string[]) => Tag} `about` is what holds for one match of it. */
export const howToPlay = (game, about = []) =>
  button(
    "How to play",
    () =>
      showDialog(game.title, () => [
        paragraphs(game.how_to_play),
        about.length > 0 && [h("h3", {}, "In this match"), paragraphs(about)],
        h("p.hint", {}, `By ${game.designer}.`),
      ]),
    { kind: "small", "aria-label": `How to play ${game.title}` },
  );

/** @param {Sight} sight */
function drawChips({ table, view, briefing, game }) {
  const { player_id: player, host_id: host, role } = view.viewer;
  const me = [...view.players, ...view.hosts].find(({ id }) => id === (player ?? host));
  const { deadline } = briefing;
  return h(
    "div.chips",
    {},
    h(
      "span",
      {},
      table.actingFor && "Acting for ",
      host && "Host ",
      h("bdi", {}, me?.name ?? capital(role)),
    ),
    table.actingFor && h("a", { href: table.address }, "Back to the desk"),
    table.within && h("a", { href: seats.address(table.seat.id) }, "The season"),
    deadline &&
      h("span.warm", { role: "timer" }, `${timeLeft(deadline)} · ${dayAndTime(deadline)}`),
    howToPlay(game, smallPrint(briefing, view.schedule)),
  );
}
