// The first screen: your matches, practice, joining and hosting.

import { dayAndTime } from "../data/clock.js";
import * as drafts from "../data/drafts.js";
import { send } from "../data/outbox.js";
import * as seats from "../data/seats.js";
import { draftOf, drawForm } from "../forms/forms.js";
import { drawFirstClose } from "../forms/pace.js";
import { group, text } from "../forms/schema.js";
import { made } from "../match/claims.js";
import { howToPlay } from "../match/match.js";
import { turnOff } from "../match/reminders.js";
import { ask, button, card, fold, h, hint } from "../ui.js";
import { fragmentFor } from "./joining.js";
import { drawPractising, drawPractisingRecipes } from "./practice.js";
import { newMatchSchema } from "./setup.js";

/** @type {(key: string | undefined) => Promise<PageScreen>} */
export async function homeScreen(key) {
  const { games } = atuaPage;
  const draw = () => [
    h("h1", {}, "Games with secrets, fairly refereed"),
    drawSeats(),
    card("Join a match", drawCodeBox()),
    games.map((game) => drawGame(game, key)),
    key && drawSeasonCreation(key),
    !key && hint("To host, open the link with a key that this service's owner gives out."),
  ];
  return { draw };
}

function drawSeats() {
  const mine = seats.all().map((seat) => {
    const { id, name, holder, since, hostToken, token } = seat;
    const remove = async () => {
      const question = `Remove ${name} from this browser? Only its link leads back to it.`;
      if (!(await ask(question, "Remove"))) return;
      turnOff(seat);
      seats.forget(seat);
    };
    // Two matches of one evening may have the same name, and begin in the same minute.
    const when = `${dayAndTime(new Date(since).toJSON())} · ${seat.matchId.slice(-4)}`;
    const label = [h("bdi", {}, name), ", as ", h("bdi", {}, holder)];
    const link = h("a", { href: seats.address(id) }, label, hostToken && token && " and host");
    return h(
      "li.row.ends",
      { key: id },
      h("div", {}, link, h("br"), h("small", {}, when, seat.movedOn && " · played again")),
      button("Remove", remove, { kind: "small", "aria-label": `Remove ${name}` }),
    );
  });
  const asked = made.entries().map(([code, { name }]) => {
    const href = `#join=${encodeURIComponent(code)}`;
    const link = h("a", { href }, "Your claim to ", h("bdi", {}, name), "'s seat");
    return h("li", { key: code }, link);
  });
  mine.unshift(...asked);
  return mine.length > 0 && card("Yours", h("ul.plain", {}, mine));
}

function drawCodeBox() {
  /** @param {{pasted: string}} value */
  const submit = async ({ pasted }) => {
    drafts.shelf.delete("code");
    location.hash = fragmentFor(pasted);
    return false;
  };
  const schema = group({ pasted: text("Join code or link") });
  return drawForm({ name: "code", label: "Find it", schema, submit });
}

/** @type {(game: GameInfo, key: string | undefined) => Child} */
function drawGame(game, key) {
  const look = { "aria-label": `Practise ${game.title}` };
  return card(
    game.title,
    h("p", {}, game.summary),
    h("div.row", {}, drawPractising({ game: game.id }, "Practise", look), howToPlay(game)),
    drawPractisingRecipes(game),
    key && fold(`Host ${game.title}`, drawCreation(game, key)),
  );
}

/** @type {(game: GameInfo, key: string) => Child} */
function drawCreation(game, key) {
  const usual = creation(game.id, "v1/matches", key, newMatchSchema(game));
  const form = { ...usual, label: "Create the match" };
  return drawForm(form, drawFirstClose(draftOf(form).schedule));
}

/** @type {(what: string, path: string, key: string, schema: Schema) => Form} */
function creation(what, path, key, schema) {
  const name = `create/${what}`;
  /** @param {Json} body */
  const submit = (body) =>
    send(name, { path, token: key, body, draft: name, purpose: "create" }).catch((error) => {
      throw error.status === 401
        ? new Error("This link's key is revoked. Ask for a new link.")
        : error;
    });
  return { name, label: `Create the ${what}`, schema, submit, once: true };
}

/** @param {string} key */
function drawSeasonCreation(key) {
  const open = { type: "boolean", title: "Everybody sees what everybody holds" };
  const schema = group({ name: text("Name of the season"), open_holdings: open });
  return card(
    "A season",
    h("p", {}, "One roster and one link each, for many matches. Garnets carry over."),
    fold("Host a season", drawForm(creation("season", "v1/seasons", key, schema))),
  );
}
