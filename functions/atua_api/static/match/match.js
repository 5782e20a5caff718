// A match's screen. It knows no game: the words and forms are the briefing's.

import { deadlineInWords } from "../data/clock.js";
import * as seats from "../data/seats.js";
import { quickChoice } from "../forms/forms.js";
import { smallPrint } from "../forms/pace.js";
import {
  drawPractising,
  drawPractisingTheFile,
  likeIt,
  playBots,
  watchRealMatch,
} from "../home/practice.js";
import { drawControls } from "../host/controls.js";
import { drawDesk, drawReadings, save } from "../host/desk.js";
import { drawKeeping, drawOwnLink, drawUnsentLinks } from "../host/links.js";
import { button, capital, card, fold, h, hint, paragraphs, showDialog } from "../ui.js";
import { watchAnnouncements } from "./announcements.js";
import { drawClaims } from "./claims.js";
import { drawLobby } from "./lobby.js";
import { drawRematch, followRematch } from "./rematch.js";
import { drawReminderOffer, drawReminderSetting, renewReminders } from "./reminders.js";
import {
  drawActions,
  drawHeadline,
  drawSections,
  drawUnavailable,
  isParting,
  screenOf,
} from "./screen.js";
import { Sitting } from "./sitting.js";

// These sections of a briefing are drawn near the top, as are those that are prominent.
const [WAITING, RESULT] = ["Waiting", "The result"];
/** @param {Schemas["Section"]} section */
const isAtTheTop = ({ title, prominent }) => prominent || [WAITING, RESULT].includes(title);

/** @type {(seat: Seat, spot: import("./sitting.js").Spot, signal: AbortSignal) => PageScreen} */
export function matchScreen(seat, spot, signal) {
  const sitting = new Sitting(seat, spot, signal);
  if (!spot.actingFor) followRematch(sitting, signal);
  renewReminders(seat);
  if (seat.bots) playBots(sitting, seat.bots, signal);
  const drawAnnouncements = spot.within ? watchAnnouncements(seat, signal) : undefined;
  const drawRealMatch = seat.bots && watchRealMatch(signal);
  const screen = screenOf(sitting, () => {
    const sight = sitting.sight();
    return sight && [drawAnnouncements?.(), drawMatch(sight)];
  });
  return { ...screen, drawAlert: () => drawRealMatch?.() || screen.drawAlert?.() };
}

/** @param {Sight} sight */
function drawMatch(sight) {
  const { sitting, view, briefing, game } = sight;
  const { seat } = sitting;
  const title = view.name ?? Reflect.get(view.settings, "title") ?? game.title;
  const hosts = sitting.host && sitting.sight(sitting.host);
  const isLobby = view.status === "lobby";
  const isNewcomer = isLobby || (sitting.story.isNew && !view.result);
  const about = paragraphs(smallPrint(briefing, view.schedule), briefing.links);
  const unit = capital(game.round_name);
  /**
   * Returns whether the host's own seat lacks an action, so that Veto is not drawn twice.
   * @param {Schemas["BriefingAction"]} action
   */
  const isOnlyTheHosts = (action) => briefing.actions.every(({ type }) => type !== action.type);
  document.title = briefing.awaited ? `Your move · ${title}` : title;
  return [
    h("div.title", {}, h("h1", { dir: "auto" }, title), drawChips(sight)),
    drawHeadline(sitting, (isLobby && hosts?.briefing) || briefing),
    isLobby
      ? [drawClaims(sitting), !hosts && sitting.story.drawNews(view), drawLobby(sight, hosts)]
      : drawWhatMatters(sight),
    view.state && sitting.board.draw?.(view, sitting.own.events, (file) => save(sitting, file)),
    !sitting.actingFor && [drawKeeping(seat), drawReminderOffer(seat, view)],
    !isLobby && drawSections(briefing.sections.filter((section) => !isAtTheTop(section))),
    hosts &&
      sitting.host &&
      sitting.host !== sitting.own &&
      drawActions(hosts, sitting.host, isOnlyTheHosts),
    hosts
      ? [!sitting.within && drawUnsentLinks(hosts.view), drawDesk(sitting)]
      : h("div.row", {}, drawReadings(sitting, briefing.can)),
    (isNewcomer ? card : fold)("About this match", about),
    !sitting.actingFor && [drawReminderSetting(seat, view), drawOwnLink(seat)],
    drawActions(sight, sitting.own, isParting),
    sitting.story.drawHistory((round) => (round ? `${unit} ${round}` : "The lobby")),
  ];
}

/** Draws what is right under the headline once the match has begun. @param {Sight} sight */
function drawWhatMatters(sight) {
  const { sitting, view, briefing } = sight;
  /** @param {string} title */
  const linesOf = (title) =>
    briefing.sections.find((section) => section.title === title && !section.prominent)?.lines ?? [];
  const [first] = briefing.actions;
  const isOneTap = first && quickChoice(first.schema);
  const shown = [...(sitting.board.shown ?? []), "match_finished", "seat_claimed"];
  const news = sitting.story.drawNews({ ...view, awaited: briefing.awaited }, shown);
  const waiting = h("div.waiting", {}, paragraphs(linesOf(WAITING)));
  const actions = drawActions(sight, sitting.own, (action) => !isParting(action));
  // A form that has a board shows it, so its section would only repeat it.
  const inForm = briefing.awaited ? JSON.stringify(first.schema) : "";
  const prominent = briefing.sections.filter(
    ({ prominent, figure }) => prominent && !(figure && inForm.includes(JSON.stringify(figure))),
  );
  const figures = drawSections(prominent, briefing.links);
  return [
    view.next_match_id && drawRematch(sitting),
    drawControls(sitting, "rematch", { kind: "primary" }),
    view.result && sitting.seat.bots && drawPractisingAgain(sight),
    view.result && card(RESULT, paragraphs(linesOf(RESULT))),
    // Nothing that comes and goes may stand above the buttons of an answer.
    isOneTap
      ? [actions, waiting, drawClaims(sitting), news, figures]
      : [drawClaims(sitting), waiting, news, figures, actions],
    drawUnavailable(briefing),
  ];
}

/** @param {Sight} sight */
function drawPractisingAgain({ sitting, view, game }) {
  const title = Reflect.get(view.settings, "title");
  // A recipe's practice has a blind host, and that of a host's own file does not.
  return title && !view.blind_host
    ? drawPractisingTheFile(sitting, "Practise again", { kind: "primary" })
    : drawPractising(likeIt(game, title), "Practise again");
}

/**
 * Draws the button for a game's rules. `about` has the small print of one match.
 * @type {(game: GameInfo, about?: string[], links?: string[]) => Tag}
 */
export const howToPlay = (game, about = [], links = []) =>
  button(
    "How to play",
    () =>
      showDialog(game.title, () => [
        paragraphs(game.how_to_play),
        about.length > 0 && [h("h3", {}, "In this match"), paragraphs(about, links)],
        hint(`By ${game.designer}.`),
      ]),
    { kind: "small", "aria-label": `How to play ${game.title}` },
  );

/** @param {Sight} sight */
function drawChips({ sitting, view, briefing, game }) {
  const name = h("bdi", {}, seats.holderIn(view, capital));
  return h(
    "div.chips",
    {},
    h("span", {}, sitting.actingFor && "Acting for ", view.viewer.host_id && "Host ", name),
    sitting.actingFor && h("a", { href: sitting.address }, "Back to the desk"),
    sitting.within && h("a", { href: seats.address(sitting.seat.id) }, "The season"),
    briefing.deadline && h("span.warm", { role: "timer" }, deadlineInWords(briefing.deadline)),
    howToPlay(game, smallPrint(briefing, view.schedule), briefing.links),
  );
}
