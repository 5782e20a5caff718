// What the screens of a match and of a season have in common.

import * as drafts from "../data/drafts.js";
import * as seats from "../data/seats.js";
import { changed } from "../data/state.js";
import { drawForm, drawQuickForm, quickChoice } from "../forms/forms.js";
import { fieldsOf, fixedPart, initial, isFixed } from "../forms/schema.js";
import { drawTrialButton } from "../host/building.js";
import { button, card, fold, h, paragraphs } from "../ui.js";

/** @typedef {import("./table.js").Table} Table */

/** @type {(table: Table, draw: () => Child) => import("../play.js").Screen} `draw` gives nothing until all has arrived. */
export function screenOf(table, draw) {
  const { seat } = table;
  return {
    isLive: () => table.own.isLive,
    // Another tab may have given this seat a token, or a new one.
    isOutdated() {
      const stored = seats.shelf.get(seat.id);
      return Boolean(
        stored && (stored.token !== seat.token || stored.hostToken !== seat.hostToken),
      );
    },
    draw: () =>
      table.own.ended ? drawEnded(table, table.own.ended) : (draw() ?? h("h1", {}, "Opening…")),
  };
}

/** @type {(table: Table, problem: import("../data/api.js").Problem) => Child} */
function drawEnded(table, { status, message }) {
  const deleted = `This ${table.path.includes("seasons") ? "season" : "match"} has been deleted.`;
  return [
    h("h1", { tabindex: -1, "data-landing": true }, table.seat.name),
    card(
      null,
      h("p.big", { role: "alert" }, status === 404 ? deleted : message),
      button(table.within ? "Back to the season" : "Forget it, and go home", () => table.quit(), {
        kind: "primary",
      }),
      button("Try again", () => location.reload()),
    ),
  ];
}

/** @type {(table: Table, briefing: Briefing) => Child} */
export function drawHeadline(table, { headline }) {
  const steady = `round ${table.own.view.round} ${table.own.view.status}`;
  const dismiss = () => {
    table.dropped = [];
    changed();
  };
  return [
    h(
      "p.headline",
      { tabindex: -1, "data-landing": true, "data-steady": steady, role: "status", dir: "auto" },
      headline,
    ),
    table.dropped.length > 0 &&
      h(
        "section.news",
        { key: "dropped", role: "alert" },
        paragraphs(table.dropped.map(({ text }) => text)),
        button("OK", dismiss, { kind: "small" }),
      ),
  ];
}

/** @param {Briefing["sections"]} sections */
export const drawSections = (sections) =>
  sections.map(({ title, lines }) => (lines.length > 8 ? fold : card)(title, paragraphs(lines)));

/** @param {Briefing} briefing */
export const drawUnavailable = ({ unavailable }) =>
  unavailable.length > 0 && h("div.hint", { key: "unavailable" }, paragraphs(unavailable));

/** @param {Schemas["BriefingAction"]} action Such as leaving the game, which must not be near a tap. */
export const isParting = ({ confirm, schema }) =>
  Boolean(confirm) &&
  Object.keys(fixedPart(schema)).length === fieldsOf(schema).length &&
  !("round" in fixedPart(schema));

/** @type {(sight: {table: Table, briefing: Briefing}, follower: Table["own"], isDrawn?: (action: Schemas["BriefingAction"]) => boolean) => Child} */
export function drawActions({ table, briefing }, follower, isDrawn = () => true) {
  const [open, buttons] = /** @type {Child[][]} */ ([[], []]);
  briefing.actions.forEach((action, index) => {
    if (!isDrawn(action)) return;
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
      const drawn = question
        ? drawQuickForm(form, question)
        : drawForm(form, drawUnavailable(briefing));
      open.push(h(isAwaited ? "section.card.turn" : "section.card", { key: form.name }, drawn));
    } else {
      const trial = follower === table.host && drawTrialButton(table, form, "action");
      const folded = fold(form.label, drawForm(form, trial));
      // An edit that has not been sent must not be folded away.
      folded.attributes.open =
        index === 0 && action.path === "actions" && Boolean(drafts.shelf.get(form.name));
      open.push(folded);
    }
  });
  return [
    open,
    buttons.length > 0 &&
      h("div.row", { key: `${follower.access.token} ${open.length > 0}` }, buttons),
  ];
}
