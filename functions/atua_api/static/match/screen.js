// What the screens of a match and of a season have in common.

import * as drafts from "../data/drafts.js";
import * as seats from "../data/seats.js";
import { changed } from "../data/state.js";
import { isOnScreen, scrollToLast } from "../dom.js";
import { drawFigure } from "../figures.js";
import { drawForm, drawQuickForm, quickChoice } from "../forms/forms.js";
import { asksNothing, fixedPart, initial } from "../forms/schema.js";
import { drawTrialButton } from "../host/building.js";
import { button, card, fold, h, paragraphs } from "../ui.js";

/**
 * Returns a sitting's screen. `draw` returns nothing until its data has arrived.
 * @type {(sitting: Sitting, draw: () => Child) => PageScreen}
 */
export function screenOf(sitting, draw) {
  const { seat } = sitting;
  return {
    isLive: () => sitting.own.isLive,
    drawAlert() {
      const { unsentEdit, own } = sitting;
      const text = unsentEdit ? "Your change is not sent" : own.briefing?.awaited && "Your move";
      const target = unsentEdit ? ".headline, .unsent" : ".headline, .card.turn";
      const isScrolledAway = text && !isOnScreen(target);
      return isScrolledAway && button(text, () => scrollToLast(target), { kind: "alert" });
    },
    // Another tab may have given this seat a token, or a new one.
    isOutdated() {
      const { token, hostToken } = seats.shelf.get(seat.id) ?? seat;
      return token !== seat.token || hostToken !== seat.hostToken;
    },
    draw: () =>
      sitting.own.ended
        ? drawEnded(sitting, sitting.own.ended)
        : (draw() ?? h("h1", {}, "Opening…")),
  };
}

/** @type {(sitting: Sitting, problem: import("../data/api.js").Problem) => Child} */
function drawEnded(sitting, { status, message }) {
  const deleted = `This ${sitting.path.includes("seasons") ? "season" : "match"} has been deleted.`;
  const wayOut = sitting.within ? "Back to the season" : "Forget it, and go home";
  return [
    h("h1", { tabindex: -1, "data-landing": true }, sitting.seat.name),
    card(
      null,
      h("p.big", { role: "alert" }, status === 404 ? deleted : message),
      button(wayOut, () => sitting.quit(), { kind: "primary" }),
      button("Try again", () => location.reload()),
    ),
  ];
}

/** @type {(sitting: Sitting, briefing: Briefing) => Child} */
export function drawHeadline(sitting, { headline }) {
  const steady = `round ${sitting.own.view.round} ${sitting.own.view.status}`;
  const dismiss = () => {
    sitting.dropped = [];
    changed();
  };
  return [
    h(
      "p.headline",
      { tabindex: -1, "data-landing": true, "data-steady": steady, role: "status" },
      headline,
      sitting.unsentEdit && " You have edited it since, and that change is not sent.",
    ),
    sitting.dropped.length > 0 &&
      h(
        "section.news",
        { key: "dropped", role: "alert" },
        paragraphs(sitting.dropped.map(({ text }) => text)),
        button("OK", dismiss, { kind: "small" }),
      ),
  ];
}

/** @type {(sections: Briefing["sections"], links?: string[]) => Child} */
export const drawSections = (sections, links) =>
  sections.map(({ title, lines, figure, prominent }) =>
    (lines.length > 8 && !figure && !prominent ? fold : card)(
      title,
      figure ? drawFigure(figure, title) : paragraphs(lines, links),
    ),
  );

/**
 * Draws why something is not on offer. That belongs in the player's first form, if there is one.
 * @type {(briefing: Briefing, isInAForm?: boolean) => Child}
 */
export function drawUnavailable({ unavailable, actions: [first] }, isInAForm = false) {
  const hasAForm = first?.path === "actions" && !asksNothing(first) && !quickChoice(first.schema);
  const reasons = h("div.hint", { key: "unavailable" }, paragraphs(unavailable));
  return unavailable.length > 0 && hasAForm === isInAForm && reasons;
}

/**
 * Returns whether an action is like leaving the game, and so is drawn far from the others.
 * @param {Schemas["BriefingAction"]} action
 */
export const isParting = ({ confirm, schema }) =>
  Boolean(confirm) && asksNothing({ schema }) && !("round" in fixedPart(schema));

/** @type {(sight: {sitting: Sitting, briefing: Briefing}, follower: Sitting["own"], isDrawn?: (action: Schemas["BriefingAction"]) => boolean) => Child} */
export function drawActions({ sitting, briefing }, follower, isDrawn = () => true) {
  const [open, buttons] = /** @type {Child[][]} */ ([[], []]);
  briefing.actions.forEach((action, index) => {
    if (!isDrawn(action)) return;
    const notes = index === 0 && drawUnavailable(briefing, true);
    const form = { ...sitting.formFor(follower, action), notes };
    const question = quickChoice(form.schema);
    const isAwaited = briefing.awaited && index === 0;
    if (asksNothing(form)) {
      const body = initial(form.schema);
      const look = { kind: isAwaited ? "primary" : "small", key: JSON.stringify(body) };
      buttons.push(button(form.label, () => form.submit(body), look));
    } else if (question || isAwaited) {
      const drawn = question ? drawQuickForm(form, question) : drawForm(form);
      open.push(h(isAwaited ? "section.card.turn" : "section.card", { key: form.name }, drawn));
    } else {
      const trial = follower === sitting.host && drawTrialButton(sitting, form, "action");
      const folded = fold(form.label, drawForm(form, trial));
      // An edit that has not been sent must not be folded away.
      folded.attributes.open =
        index === 0 && action.path === "actions" && Boolean(drafts.shelf.get(form.name));
      open.push(folded);
    }
  });
  const key = `${follower.access.token} ${open.length > 0}`;
  return [open, buttons.length > 0 && h("div.row", { key }, buttons)];
}
