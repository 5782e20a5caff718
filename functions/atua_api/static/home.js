// The first screen: your matches, practice, joining and hosting.

import { get } from "./api.js";
import * as drafts from "./drafts.js";
import { draftOf, drawForm } from "./forms.js";
import { fragmentFor } from "./joining.js";
import { howToPlay } from "./match.js";
import { send } from "./outbox.js";
import { drawFirstClose, PARTY, scheduleField } from "./pace.js";
import { practise } from "./practice.js";
import { choice, fieldsOf, group, text } from "./schema.js";
import * as seats from "./seats.js";
import { button, card, fold, h } from "./ui.js";

/** @type {(key: string | null) => Promise<import("./play.js").Screen>} */
export async function homeScreen(key) {
  /** @type {GameInfo[]} */
  const games = (await get("v1/games")).data;
  const draw = () => [
    h("h1", {}, "Games with secrets, fairly refereed"),
    drawSeats(),
    card("Join a match", drawCodeBox()),
    games.map((game) => drawGame(game, key)),
    !key &&
      h(
        "p.hint",
        {},
        "To host or practise, open the link with a key that this service's owner gives out.",
      ),
  ];
  return { draw };
}

function drawSeats() {
  const mine = seats
    .all()
    .map(({ id, name, holder }) =>
      h(
        "li",
        { key: id },
        h("a", { href: seats.address(id) }, h("bdi", {}, name), ", as ", h("bdi", {}, holder)),
      ),
    );
  return mine.length > 0 && card("Yours", h("ul.plain", {}, mine));
}

function drawCodeBox() {
  /** @param {{pasted: string}} value */
  const submit = async ({ pasted }) => {
    drafts.shelf.delete("code");
    location.hash = fragmentFor(pasted);
    return false;
  };
  return drawForm({
    name: "code",
    label: "Find it",
    schema: group({ pasted: text("Join code or link") }),
    submit,
  });
}

/** @type {(game: GameInfo, key: string | null) => Child} */
function drawGame(game, key) {
  const label = { kind: "primary", "aria-label": `Practise ${game.title}` };
  return card(
    game.title,
    h("p", {}, game.summary),
    h("div.row", {}, key && button("Practise", () => practise(game, key), label), howToPlay(game)),
    key && fold(`Host ${game.title}`, drawCreation(game, key)),
  );
}

/** @type {(game: GameInfo, key: string) => Child} */
function drawCreation(game, key) {
  const name = `create/${game.id}`;
  /** @param {Json} body */
  const submit = (body) =>
    send(name, { path: "v1/matches", token: key, body, draft: name, purpose: "create" }).catch(
      (error) => {
        throw error.status === 401
          ? new Error("This link's key is revoked. Ask for a new link.")
          : error;
      },
    );
  const form = {
    name,
    label: "Create the match",
    schema: newMatchSchema(game),
    submit,
    once: true,
  };
  return drawForm(form, drawFirstClose(draftOf(form).schedule));
}

/** @param {GameInfo} game */
export function newMatchSchema(game) {
  const isParty = game.default_schedule.type === "manual";
  const blind = { type: "boolean", title: "I will play too, so keep the secrets from me" };
  return group({
    game: { const: game.id },
    name: text("Name of the match", { default: game.title }),
    schedule: scheduleField(isParty ? PARTY : game.default_schedule),
    ...(!game.host_is_always_blind && !game.is_judged_by_host && { blind_host: blind }),
    settings: settingsField(game, isParty ? game.short_match : {}),
  });
}

/** @type {(game: GameInfo, usual: Json) => Schema} */
function settingsField(game, usual) {
  const fields = fieldsOf(game.settings_schema).map(([name, given]) => {
    const { description, title, enum: values, anyOf, ...rest } = /** @type {Json} */ (given);
    const field = { ...anyOf?.[0], ...rest }; // The other branch of an optional one is null.
    const shared = { default: usual[name] ?? field.default, title: description ?? title };
    const options = values?.map((/** @type {Json} */ v) => [v, String(v).replaceAll("_", " ")]);
    return [name, options ? choice(shared.title, options, shared) : { ...field, ...shared }];
  });
  const optional = fields.filter(([, field]) => !field.default).map(([name]) => name);
  const isOpen = fields.length <= 5;
  return group(Object.fromEntries(fields), optional, { title: "Settings", folded: !isOpen });
}
