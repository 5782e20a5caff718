// A match's screen. It knows no game: the words and forms are the briefing's.

import { dayAndTime, timeLeft } from "./clock.js";
import { drawDesk } from "./desk.js";
import { drawForm, drawQuickForm, quickChoice } from "./forms.js";
import { drawOwnLink } from "./links.js";
import { drawLobby } from "./lobby.js";
import { playBots } from "./practice.js";
import { followRematch, moveOn } from "./rematch.js";
import { fieldsOf, initial, isFixed } from "./schema.js";
import * as seats from "./seats.js";
import { changed } from "./state.js";
import { Table } from "./table.js";
import { button, capital, card, fold, h, paragraphs, showDialog } from "./ui.js";

/** @typedef {import("./table.js").Sight} Sight */

/** @type {(seat: Seat, actingFor: string | undefined, signal: AbortSignal) => import("./play.js").Screen} */
export function matchScreen(seat, actingFor, signal) {
  const table = new Table(seat, actingFor, signal);
  if (!actingFor) followRematch(table, signal);
  if (seat.bots) playBots(table.path, seat.bots, signal);
  return {
    isLive: () => table.own.isLive,
    // Another tab may have given this seat a token, or a new one.
    isOutdated() {
      const stored = seats.shelf.get(seat.id);
      return Boolean(
        stored && (stored.token !== seat.token || stored.hostToken !== seat.hostToken),
      );
    },
    draw() {
      const sight = table.sight();
      if (table.own.ended) return drawEnded(seat, table.own.ended);
      return sight ? drawMatch(sight) : h("h1", {}, "Opening the match…");
    },
  };
}

/** @type {(seat: Seat, problem: import("./api.js").Problem) => Child} */
function drawEnded(seat, { status, message }) {
  const forget = () => {
    seats.shelf.delete(seat.id);
    location.hash = "";
  };
  return [
    h("h1", { tabindex: -1, "data-landing": true }, seat.name),
    card(
      null,
      h("p.big", { role: "alert" }, status === 404 ? "This match has been deleted." : message),
      button("Forget it, and go home", forget, { kind: "primary" }),
      button("Try again", () => location.reload()),
    ),
  ];
}

/** @param {Sight} sight */
function drawMatch(sight) {
  const { table, view, briefing, game } = sight;
  const title = view.name ?? game.title;
  const hosts = table.host && table.sight(table.host);
  const isLobby = view.status === "lobby";
  const isNewcomer = isLobby || table.story.isNew;
  const unit = capital(game.round_name);
  const dismiss = () => {
    table.dropped = [];
    changed();
  };
  document.title = briefing.awaited ? `Your move · ${title}` : title;
  return [
    h("div.title", {}, h("h1", { dir: "auto" }, title), drawChips(sight)),
    h(
      "p.headline",
      { tabindex: -1, "data-landing": true, role: "status", dir: "auto" },
      briefing.headline,
    ),
    table.dropped.length > 0 &&
      h(
        "section.news",
        { key: "dropped", role: "alert" },
        paragraphs(table.dropped),
        button("OK", dismiss, { kind: "small" }),
      ),
    !isLobby && table.story.drawNews({ ...view, awaited: briefing.awaited }, table.board.shown),
    view.next_match_id &&
      button("Go to the rematch", () => moveOn(table.seat), { kind: "primary" }),
    isLobby && drawLobby(sight, hosts),
    drawActions(sight, table.own),
    isNewcomer && card("About this match", paragraphs(briefing.notices)),
    view.state && table.board.draw?.(view, table.own.events),
    !isLobby && briefing.sections.map(drawSection),
    briefing.unavailable.length > 0 && h("div.hint", {}, paragraphs(briefing.unavailable)),
    hosts && table.host && table.host !== table.own && drawActions(hosts, table.host, briefing),
    hosts && drawDesk(hosts),
    !isNewcomer && fold("About this match", paragraphs(briefing.notices)),
    !table.actingFor && drawOwnLink(table.seat),
    table.story.drawHistory((round) => (round ? `${unit} ${round}` : "The lobby")),
  ];
}

/** @param {Schemas["Section"]} section */
const drawSection = ({ title, lines }) =>
  lines.length > 8 ? fold(title, paragraphs(lines)) : card(title, paragraphs(lines));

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
    table.actingFor && h("a", { href: seats.address(table.seat.id) }, "Back to the desk"),
    deadline &&
      h("span.warm", { role: "timer" }, `${timeLeft(deadline)} · ${dayAndTime(deadline)}`),
    howToPlay(game),
  );
}

/** @type {(sight: Sight, follower: Table["own"], besides?: Briefing) => Child} */
function drawActions({ table, briefing }, follower, besides) {
  const [open, buttons] = /** @type {Child[][]} */ ([[], []]);
  briefing.actions.forEach((action, index) => {
    if (besides?.actions.some(({ type }) => type === action.type)) return; // One Veto is enough.
    const form = table.formFor(follower, action);
    const question = quickChoice(form.schema);
    const isAwaited = briefing.awaited && index === 0;
    if (fieldsOf(form.schema).every(([, field]) => isFixed(field))) {
      const body = initial(form.schema);
      const kind = isAwaited ? "primary" : "small";
      buttons.push(
        button(form.label, () => form.submit(body), { kind, key: JSON.stringify(body) }),
      );
    } else if (question || isAwaited) {
      const drawn = question ? drawQuickForm(form, question) : drawForm(form);
      open.push(h(isAwaited ? "section.card.turn" : "section.card", { key: form.name }, drawn));
    } else {
      open.push(fold(form.label, drawForm(form)));
    }
  });
  return [open, buttons.length > 0 && h("div.row", { key: follower.access.token }, buttons)];
}
