// One seat at one match or season: what it sees, and the ways in which it changes things.

import { gameInfo, Problem } from "../data/api.js";
import * as drafts from "../data/drafts.js";
import { Follower } from "../data/follower.js";
import { pending, send } from "../data/outbox.js";
import * as seats from "../data/seats.js";
import { changed, changes } from "../data/state.js";
import { addStyles } from "../dom.js";
import { agreed } from "../forms/asking.js";
import { hasUnsentEdit } from "../forms/forms.js";
import { offers } from "../forms/schema.js";
import { Story } from "./story.js";

/**
 * What a match's screen is drawn from, once it has all arrived.
 * @typedef {{sitting: Sitting, view: MatchView, briefing: Briefing, game: GameInfo}} Sight
 *
 * @typedef {object} Spot
 * @property {string} [within] One of the matches of the seat's season.
 * @property {string} [actingFor] The player for whom a host acts.
 */

export class Sitting {
  /** @type {GameInfo | undefined} */
  game;
  /** @type {GameScript} */
  board = {};
  /**
   * Messages about answers that came too late, or can no longer be sent.
   * @type {{text: string, round: number}[]}
   */
  dropped = [];
  /** @type {{round: number, dryRun: Schemas["DryRun"]} | undefined} The close that was previewed. */
  previewed;

  /**
   * @param {Seat} seat
   * @param {Spot} spot
   * @param {AbortSignal} signal
   */
  constructor(seat, { within, actingFor }, signal) {
    const { token, hostToken } = seat;
    this.seat = seat;
    this.actingFor = actingFor;
    this.within = within;
    this.path = seats.pathOf(within ?? seat.matchId);
    /** Where this screen is, without acting for anybody. */
    this.address = seats.address(seat.id) + (within ? `&in=${within}` : "");
    /** @type {(access: Access) => Follower<Json>} */
    const follow = (access) => new Follower(this.path, access, signal);
    this.host = hostToken && !actingFor ? follow({ token: hostToken }) : undefined;
    /** The follower of the player or spectator, or of the host if there is neither. */
    this.own =
      (!token && this.host) ||
      follow(actingFor ? { token: hostToken, player: actingFor } : { token });
    this.name = `${seat.id}/${within ?? ""}:${actingFor ?? ""}`;
    this.story = new Story(this.name, () => this.own);
    const looked = () => document.hidden && this.story.markRead();
    addEventListener("visibilitychange", looked, { signal });
    changes.addEventListener("change", () => this.#keepUp(), { signal });
  }

  /** @returns {Sight | undefined} */
  sight(follower = this.own) {
    const [{ view, briefing }, { game }] = [follower, this];
    return view && briefing && game && { sitting: this, view, briefing, game };
  }

  /** @type {(follower: Follower<Json>, action: Schemas["BriefingAction"]) => Form} */
  formFor(follower, { type, label, path, schema, confirm }) {
    const name = `${this.name}/action/${path}/${type}`;
    const isFirst = path === "actions" && follower.briefing?.actions[0].type === type;
    const isAwaited = Boolean(isFirst && follower.briefing?.awaited);
    const replaces = isFirst && !isAwaited && !confirm;
    /** @param {Json} value */
    const submit = async (value) => {
      const request = { path: `${this.path}/${path}`, body: value, ...follower.access };
      const holds = () => this.#isOffered(name, value);
      const sent = await agreed({ label, schema, confirm }, request, holds);
      if (!sent) return false;
      const looked = this.story.lookedAt;
      this.dropped = [];
      const minimal = path === "actions" && follower.isLive;
      const checkSoon = follower.expectUpdate();
      try {
        await this.change(name, { ...sent, draft: name, minimal, isDated: path === "actions" });
        if (minimal) checkSoon();
      } catch (error) {
        if (!(error instanceof Problem && error.code === "wrong_round")) throw error;
        const earlier = "That came too late to change anything. The news says what happened.";
        this.dropped.push({ text: replaces ? earlier : error.message, round: value.round + 1 });
        drafts.shelf.delete(name);
        return false;
      }
      drafts.sent(name, value);
      return this.story.markRead(looked);
    };
    return { name, label, schema, submit, once: Boolean(confirm), isAwaited };
  }

  /** The form of the viewer's own that has been edited since it was handed in, if any. */
  get unsentEdit() {
    const forms = this.own.briefing?.actions.map((action) => this.formFor(this.own, action));
    return forms?.find(hasUnsentEdit);
  }

  /** @type {(slot: string, change: Change) => Promise<Json>} */
  async change(slot, change) {
    try {
      return await send(slot, change);
    } finally {
      for (const follower of new Set([this.own, this.host])) {
        if (!change.minimal || !follower?.isLive) follower?.refresh();
      }
    }
  }

  /** Goes back to the seat's season, or else forgets the seat and goes home. */
  quit() {
    if (!this.within) seats.forget(this.seat);
    location.hash = this.within ? seats.address(this.seat.id) : "";
  }

  /** @type {(name: string, value: Json) => boolean} */
  #isOffered(name, value) {
    const all = [this.own, this.host].flatMap((follower) => follower?.briefing?.actions ?? []);
    const named = all.filter(({ path, type }) => name === `${this.name}/action/${path}/${type}`);
    return named.some(({ schema }) => offers(schema, value));
  }

  #isLoading = false;

  #keepUp() {
    const { view } = this.own;
    if (view && this.host?.ended?.status === 401 && this.own !== this.host) {
      this.host = undefined; // A host whose own token was replaced keeps their seat.
      seats.save(this.seat.id, { hostToken: undefined });
    }
    if (this.host?.view && this.own !== this.host && this.own.ended && !this.host.ended) {
      this.own = this.host; // A host who has lost their seat keeps the desk.
      seats.save(this.seat.id, { token: undefined });
    }
    if (!view || (this.host && !this.host.view)) return;
    this.#keepNames(view);
    this.dropped = this.dropped.filter(({ round }) => !(round < view.round));
    if (view.game && !this.#isLoading) this.#load(view.game);
    for (const [name, { label, value, typed }] of drafts.shelf.entries(`${this.name}/action/`)) {
      if (!drafts.shelf.get(name) || pending.get(name) || this.#isOffered(name, value)) continue;
      // A host writes while rounds close, and is asked once more before anything is sent.
      const carried = { ...value, round: view.round };
      if (name.includes("/host-actions/") && this.#isOffered(name, carried)) {
        drafts.shelf.set(name, { label, value: carried, typed });
        continue;
      }
      const saved = typed ? ` You had written: “${typed}”` : "";
      const text = `Your unsent “${label}” is no longer possible, and was not sent.${saved}`;
      this.dropped.push({ text, round: view.round });
      drafts.shelf.delete(name);
    }
  }

  /** Updates the names that the home screen lists. @param {MatchView | SeasonView} view */
  #keepNames(view) {
    const stored = seats.shelf.get(this.seat.id);
    if (!stored || this.within || this.actingFor) return;
    const name =
      view.name ?? Reflect.get(view, "settings")?.title ?? this.game?.title ?? stored.name;
    const holder = seats.holderIn(view);
    if (name !== stored.name || holder !== stored.holder) seats.save(stored.id, { name, holder });
  }

  /** @param {string} game */
  async #load(game) {
    this.#isLoading = true;
    this.game = await gameInfo(game);
    changed();
    const { files, addressOf } = atuaPage;
    if (`${game}/board.css` in files) addStyles(addressOf(`${game}/board.css`));
    if (`${game}/board.js` in files) this.board = await import(addressOf(`${game}/board.js`));
    changed();
  }
}
