// The credentials that this browser holds. They live in its storage, never in the address.

import { Shelf } from "./state.js";

/** @type {Shelf<Seat>} */
export const shelf = new Shelf("seat");

/** @type {(id: string, changes: Partial<Seat>) => void} */
export const save = (id, changes) =>
  shelf.set(id, /** @type {Seat} */ ({ ...shelf.get(id), ...changes, id }));

/** @type {Shelf<string>} The tokens that a host has yet to pass on, by the seat that each is for. */
export const unsent = new Shelf("unsent");

/** @param {Seat} seat */
export function forget({ id, matchId, hostToken }) {
  shelf.delete(id);
  for (const [other] of hostToken ? unsent.entries(`${matchId}/`) : []) unsent.delete(other);
}

export const all = () =>
  shelf
    .entries()
    .map(([, seat]) => seat)
    .sort((a, b) => b.since - a.since);

/** @param {string} id */
export const address = (id) => `#seat=${id}`;

/** @param {string} fragment */
export const pageLink = (fragment) =>
  (atuaPage.publicUrl ? `${atuaPage.publicUrl}/play` : location.origin + location.pathname) +
  fragment;

/** @type {(matchId: string, ...tokens: (string | undefined)[]) => string} */
export const tokenLink = (matchId, ...tokens) =>
  pageLink(`#match=${matchId}${tokens.map((token) => (token ? `&token=${token}` : "")).join("")}`);

/** @param {string} id The id of a match or a season. */
export const pathOf = (id) =>
  `v1/${id.startsWith("s_") ? "seasons" : "matches"}/${encodeURIComponent(id)}`;

/** Returns the viewer's player or member id, if any. @param {MatchView | SeasonView} view */
export const personIn = ({ viewer }) =>
  "member_id" in viewer ? viewer.member_id : viewer.player_id;

/** @param {MatchView | SeasonView} view */
export const peopleOf = (view) => ("members" in view ? view.members : view.players);

/** Returns the name of a player, a member or a host. @type {(view: MatchView | SeasonView, id: Json) => string | undefined} */
export const nameIn = (view, id) =>
  [...peopleOf(view), ...view.hosts].find((each) => each.id === id)?.name;

/** Returns the viewer's name, or else their role. @type {(view: MatchView | SeasonView, asRole?: (role: string) => string) => string} */
export const holderIn = (view, asRole = String) =>
  nameIn(view, personIn(view) ?? view.viewer.host_id) ?? asRole(view.viewer.role);

/** @type {(view: MatchView | SeasonView, credentials: Partial<Seat>) => string} */
export function add(view, credentials) {
  const role = personIn(view) ?? view.viewer.host_id ?? view.viewer.role;
  const id = `${view.id}/${role}`;
  const holder = holderIn(view);
  const game = Reflect.get(view, "game");
  const name = view.name ?? game;
  // What this browser holds already stays, as when a host has taken a seat since.
  const given = Object.entries(credentials).filter(([, value]) => value !== undefined);
  const about = { matchId: view.id, name, holder, game, since: Date.now() };
  save(id, { ...about, ...Object.fromEntries(given) });
  return id;
}

/** @param {string} id */
export function go(id) {
  // An address with a token in it must not stay in the history, nor one that leads straight here.
  if (/token=|join=/.test(location.hash)) location.replace(address(id));
  else location.assign(address(id));
}

/** Opens the seat and match that a notification was for. @param {URLSearchParams} fragment */
export function openNotified(fragment) {
  const [top, holder, id] = ["open", "as", "in"].map((name) => fragment.get(name));
  const seat = all().find(
    ({ matchId, token, hostToken }) =>
      matchId === top && `${token} ${hostToken}`.includes(`atua_${holder}_`),
  );
  location.replace(address(seat?.id ?? `${top}/${holder}`) + (id === top ? "" : `&in=${id}`));
}

/**
 * Stores the credentials in an answer, even if the request was made before a reload.
 * @type {(answer: Json, change: Change) => void}
 */
export function keep(answer, { purpose, hostSeat, code }) {
  const view = answer?.match ?? answer?.season;
  const person = answer?.player_id ?? answer?.member_id;
  if (purpose === "hand over" && answer?.token && person) {
    unsent.set(`${view.id}/${person}`, answer.token);
  } else if (purpose === "hand over" && answer?.season) {
    for (const each of answer.members ?? []) unsent.set(`${view.id}/${each.member_id}`, each.token);
  } else if (purpose === "create") {
    go(add(view, { hostToken: answer.host_token, needsKeeping: true }));
  } else if (purpose === "join" && hostSeat) {
    save(hostSeat, { token: answer.token, code, needsKeeping: true });
    go(hostSeat);
  } else if (purpose === "join") {
    go(add(view, { token: answer.token, code, needsKeeping: true }));
  }
}
