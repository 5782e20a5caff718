// Helping a host to build their own game: a look at it as a player, and starting from an earlier one.

import { call, get } from "../data/api.js";
import * as drafts from "../data/drafts.js";
import * as seats from "../data/seats.js";
import { draftOf, drawTrial } from "../forms/forms.js";
import { ask, button, fold, h, hint, showDialog } from "../ui.js";

/** @type {(sitting: Sitting, form: Form, part: "action" | "settings") => Child} */
export function drawTrialButton(sitting, form, part) {
  const { properties = {} } =
    (part === "action" ? form.schema : form.schema.properties?.settings) ?? {};
  const body = () => (part === "action" ? { action: draftOf(form) } : draftOf(form));
  return (
    sitting.board.previewed?.some((name) => name in properties) &&
    button("See it as a player will", () => showTrial(sitting, body()), { kind: "small" })
  );
}

/** @type {(sitting: Sitting, body: Json) => Promise<void>} */
async function showTrial(sitting, body) {
  const path = `${sitting.path}/players-forms`;
  const { data: answer } = await call({ method: "POST", path, body, ...sitting.host?.access });
  /** @type {(each: Schemas["PlayersForm"], index: number) => Child} */
  const draw = ({ players, action: { label, schema } }, index) =>
    h(
      "section.stack.item",
      {},
      h("h3", {}, `For ${players.join(", ")}`),
      drawTrial({ name: `trial/${index}`, label, schema, submit: async () => false }),
    );
  const forms = () =>
    answer.data.length ? answer.data.map(draw) : h("p", {}, "Nobody would be asked anything.");
  await showDialog("As a player sees it", () => [
    forms(),
    hint("Nothing here is sent, and any cards are not the real deal."),
  ]);
  drafts.dropAll("trial/");
}

/** Returns how the names of the drafts that would change a match begin. @param {Sitting} sitting */
export const settingsDrafts = (sitting) => `${sitting.name}/control/change_match/`;

/** Each lobby's season, by match id. @type {Map<string, Promise<SeasonView> | SeasonView>} */
const seasons = new Map();

/** @type {(sitting: Sitting) => {id: string, name: string, token?: string}[]} */
function earlierMatches({ seat, within, game }) {
  if (!within) {
    const real = seats.all().filter(({ bots }) => !bots);
    const hosted = real.filter((each) => each.hostToken && each.game === game?.id);
    return hosted.map(({ matchId, name, hostToken }) => ({ id: matchId, name, token: hostToken }));
  }
  if (!seasons.has(within)) {
    const asking = get(seats.pathOf(seat.matchId), seat.hostToken);
    seasons.set(within, asking);
    asking.then((view) => seasons.set(within, view));
  }
  const { matches = [] } = /** @type {SeasonView} */ (seasons.get(within));
  return matches
    .map((match, index) => ({
      ...match,
      name: `${index + 1}. ${match.name ?? game?.title}`,
      token: seat.hostToken,
    }))
    .filter((match) => match.game === game?.id);
}

/** @param {Sitting} sitting */
export function drawCopying(sitting) {
  const { view } = sitting.host ?? {};
  const earlier =
    view?.status === "lobby" && sitting.board.previewed ? earlierMatches(sitting) : [];
  /** @param {{id: string, name: string, token?: string}} match */
  const copy = async ({ id, name, token }) => {
    const question = `Use the settings of ${name}? They replace all that are here.`;
    if (!(await ask(question, "Use them"))) return;
    const { settings } = await get(`${seats.pathOf(id)}/settings`, token);
    const body = { settings, from_defaults: true };
    const request = { method: "PATCH", path: sitting.path, body, ...sitting.host?.access };
    await sitting.change(`${sitting.name}/copy`, request);
    drafts.dropAll(settingsDrafts(sitting));
  };
  const buttons = earlier
    .filter(({ id }) => id !== view.id)
    .map((match) => button(match.name, () => copy(match), { key: match.id }));
  return buttons.length > 0 && fold("Start from an earlier match", buttons);
}
