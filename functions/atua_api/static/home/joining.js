// Getting into a match: by a code, an invitation, or a link with tokens.

import { gameInfo, get, Problem, tryOnce } from "../data/api.js";
import { send } from "../data/outbox.js";
import * as seats from "../data/seats.js";
import { changed } from "../data/state.js";
import { drawForm } from "../forms/forms.js";
import { smallPrint } from "../forms/pace.js";
import { group, text } from "../forms/schema.js";
import { awaitApproval, drawClaiming, made } from "../match/claims.js";
import { catchUpWith } from "../match/rematch.js";
import { ask, card, counted, h, hint, paragraphs } from "../ui.js";
import { drawPractising, likeIt } from "./practice.js";

const LOOK_AGAIN_MS = 4000;
/** @typedef {Schemas["Invitation"] | Schemas["SeasonInvitation"]} Invitation */
const CHANGED = "The host has changed this since you opened the page.";

/** @param {string} code */
const plain = (code) => code.toUpperCase().replace(/[^\p{L}\p{N}]/gu, "");

/** @param {string} pasted A code, any Atua link, or a message that holds either. */
export function fragmentFor(pasted) {
  const link = pasted.match(/#((?:join|match|seat|key)=[\w%&=/-]+)/i)?.[1];
  if (link) return link.replace(/^\w+/, (name) => name.toLowerCase());
  const [token, id] = pasted.match(/atua_[a-z0-9]+_\d+_([ms]_[0-9a-f]{24})_[0-9a-f]{32}/) ?? [];
  if (token) return `match=${id}&token=${token}`;
  if (pasted.includes("atua_")) return `key=${pasted.match(/atua_pub_\w+/)?.[0] ?? "other"}`;
  // Two words can look like a code, but seldom with a hyphen and capitals or digits.
  const found = pasted.normalize("NFKC").match(/\b[0-9a-z]{5}\p{Pd}[0-9a-z]{5}\b/giu) ?? [];
  const code = found.find((each) => /\d|[A-Z]{2}/.test(each)) ?? found[0] ?? pasted.trim();
  return `join=${encodeURIComponent(code)}`;
}

/** @type {(code: string, hostSeat?: Seat, mayJoin?: () => Promise<boolean>) => Child} */
export function drawJoinForm(code, hostSeat, mayJoin) {
  const name = `join/${plain(code)}`;
  /** @param {Json} body */
  const submit = async (body) => {
    if (mayJoin && !(await mayJoin())) return false;
    const path = `v1/invitations/${encodeURIComponent(code)}/join`;
    return send(name, { path, body, draft: name, purpose: "join", hostSeat: hostSeat?.id, code });
  };
  const schema = group({ name: text("Your name") });
  return drawForm({ name, label: "Join", schema, submit, once: true });
}

/** Returns whether the seat has a player's token that still works. @param {Seat} seat */
async function isPlayers({ token, matchId }) {
  const view = token && (await get(seats.pathOf(matchId), token).catch(() => null));
  return Boolean(view && seats.personIn(view));
}

/**
 * Fetches an invitation every few seconds, since the host can change it while this page is open.
 * @type {(path: string, signal: AbortSignal) => {latest?: Invitation, lookAgain: () => Promise<void>}}
 */
function watchInvitation(path, signal) {
  const watched = { latest: undefined, lookAgain };
  async function lookAgain() {
    const answer = await tryOnce({ path }, LOOK_AGAIN_MS).catch(() => null);
    watched.latest = answer?.data ?? watched.latest;
    changed();
  }
  const looking = setInterval(() => document.hidden || lookAgain(), LOOK_AGAIN_MS);
  signal.addEventListener("abort", () => clearInterval(looking));
  return watched;
}

/**
 * The screen for a code that seats no guests. It gives way to the invitation once the code does.
 * @type {(path: string, code: string, signal: AbortSignal) => PageScreen}
 */
function lateScreen(path, code, signal) {
  const watched = watchInvitation(path, signal);
  const waysIn =
    "If you are new, ask the host to let you in, or wait for a rematch. Keep this page open, and it" +
    " will offer you a seat as soon as there is one.";
  return {
    isOutdated: () => Boolean(watched.latest),
    draw: () => [
      h("h1", {}, "This link seats no new guests"),
      h("p", {}, waysIn),
      h("p", {}, "If you have a seat here, you can ask for it."),
      drawClaiming(code),
    ],
  };
}

/** @type {(code: string, signal: AbortSignal) => Promise<PageScreen | void>} */
export async function joinScreen(code, signal) {
  const path = `v1/invitations/${encodeURIComponent(code)}`;
  /** @type {[Invitation | Problem, Schemas["Claimable"] | Problem]} */
  const [invitation, claimable] = await Promise.all([
    get(path).catch((error) => error),
    get(`${path}/claims`).catch((error) => error),
  ]);
  const isMine = (/** @type {Seat} */ seat) =>
    claimable instanceof Problem
      ? plain(seat.code ?? "") === plain(code)
      : seat.matchId === claimable.id;
  if (!(claimable instanceof Problem) && !seats.all().some(isMine)) await catchUpWith(claimable.id);
  const mine = seats.all().filter(isMine);
  for (const seat of mine) if (await isPlayers(seat)) return seats.go(seat.id);
  const claimedBy = plain(code);
  if (claimable instanceof Problem && !made.get(claimedBy)) throw claimable;
  awaitApproval(claimedBy, signal);
  if (invitation instanceof Problem) return lateScreen(path, claimedBy, signal);
  const hostSeat = mine.find((seat) => seat.hostToken);
  const isSeason = "season_id" in invitation;
  const game = isSeason ? undefined : await gameInfo(invitation.game);
  const title = game?.title ?? "A season";
  const unfair = "You are the host and see every secret, so playing too is not fair.";
  const watched = watchInvitation(path, signal);
  /** @type {() => Invitation & Partial<Schemas["Invitation"]>} */
  const shown = () => watched.latest ?? invitation;
  const told = () => smallPrint(shown(), shown().schedule);
  const toldAtFirst = told();
  const news = () => told().filter((line) => !toldAtFirst.includes(line));
  const toPractise = () => game && likeIt(game, Reflect.get(shown().settings ?? {}, "title"));
  const mayJoin = async () => {
    await watched.lookAgain();
    if (news().length && !(await ask(CHANGED, "Join anyway", undefined, paragraphs(news())))) {
      return false;
    }
    return !hostSeat || shown().blind_host || ask(unfair, "Join anyway");
  };
  return {
    draw: () => [
      h("h1", { dir: "auto" }, shown().name ?? title),
      card(
        title,
        game && h("p", {}, game.summary),
        paragraphs(told(), shown().links),
        hint(`${counted(shown().free_seats, "seat")} free.`),
      ),
      (made.get(claimedBy)?.isRefused ?? !made.get(claimedBy)) &&
        card(null, drawJoinForm(code, isSeason ? undefined : hostSeat, mayJoin)),
      drawPractising(toPractise(), "Practise first", { kind: "plain" }, { code }),
      drawClaiming(claimedBy),
    ],
  };
}

/**
 * Stores a link's tokens and opens the seat. A host's token comes first, then their token as a
 * player, then those of a practice's bots.
 * @type {(matchId: string, tokens: string[], within: string | null) => Promise<void>}
 */
export async function followLink(matchId, tokens, within) {
  /** @type {MatchView | SeasonView | Problem} */
  const view = await get(seats.pathOf(matchId), tokens[0]).catch((error) => error);
  if (view instanceof Problem) {
    if (view.status === 401 && tokens[1]) return followLink(matchId, [tokens[1]], within);
    throw view;
  }
  const [hostToken, token, ...bots] = view.viewer.role === "host" ? tokens : [undefined, tokens[0]];
  const ofBots = bots.length ? /** @type {string[]} */ (bots) : undefined;
  const id = seats.add(view, { token, hostToken, bots: ofBots });
  seats.go(within ? `${id}&in=${within}` : id);
}
