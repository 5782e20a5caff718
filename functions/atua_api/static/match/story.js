// What happened, in the events' own words: the news at the top, and the whole history.

import { dayAndTime } from "../data/clock.js";
import { changed, Shelf } from "../data/state.js";
import { drawWords } from "../figures.js";
import { dailyTime } from "../forms/pace.js";
import { button, card, h } from "../ui.js";

// These events are no news, since the headline and the clock show them.
const SAID_ELSEWHERE = ["match_created", "round_opened", "clock_restarted"];
const OF_THE_MOMENT = ["deadline_moved", "deadline_extended", "match_resumed"];
const OUTLASTING_A_REOPENING = /^(player|token)_|^match_changed$/;
const ROUNDS_AT_FIRST = 15;
// The limit of lines grows with the rounds shown, since a season is one round of many events.
const LINES_FOR_EACH = 10;
const MOST_NEWS = 300;

/** @type {Shelf<string>} The event up to which each viewer has said that they have read. */
const lastSeen = new Shelf("seen");
/** @type {Shelf<string[]>} The later events that were on their screen when they acted or left. */
const read = new Shelf("read");

/** Draws what an event says, with any new daily deadline. @param {FeedEvent} event */
function drawEvent(event) {
  const deadline = event.type === "match_changed" && dailyTime(Reflect.get(event.data, "schedule"));
  return drawWords(deadline ? { ...event, text: `${event.text} ${deadline}` } : event);
}

export class Story {
  #roundsShown = ROUNDS_AT_FIRST;
  /** @type {Set<string>} */
  #onceOnScreen = new Set();

  /**
   * @param {string} name The name under which this browser stores what the viewer has seen.
   * @param {() => {events: FeedEvent[], view?: MatchView}} follower Returns the viewer's follower.
   */
  constructor(name, follower) {
    this.name = name;
    this.events = () => follower().events;
    this.me = () => follower().view?.viewer.player_id;
  }

  get isNew() {
    return !lastSeen.get(this.name) && !read.get(this.name);
  }

  /** The ids of the news that has been on the screen. */
  get lookedAt() {
    return [...this.#onceOnScreen];
  }

  markRead(ids = this.lookedAt) {
    read.set(this.name, [...new Set([...(read.get(this.name) ?? []), ...ids])]);
  }

  #markAllRead() {
    lastSeen.set(this.name, this.events().at(-1)?.id ?? "");
    read.delete(this.name);
  }

  /** The events that a later reopening took back. */
  #undone() {
    const undone = new Set();
    let isUndoing = false;
    for (const event of this.events().toReversed()) {
      if (isUndoing && !OUTLASTING_A_REOPENING.test(event.type)) undone.add(event);
      if (event.type === "round_closed") isUndoing = false;
      if (event.type === "round_reopened") isUndoing = true;
    }
    return undone;
  }

  /** Returns the changes that the host has made to the lobby since this viewer took their seat. */
  #changesOfTheLobby() {
    const ofTheLobby = this.events().filter(({ round }) => !round);
    const joined = ofTheLobby.findIndex(
      ({ type, data }) => type === "player_joined" && Reflect.get(data, "player_id") === this.me(),
    );
    const since = joined < 0 ? [] : ofTheLobby.slice(joined);
    return since.filter(({ type }) => type === "match_changed");
  }

  /**
   * @param {{round?: number, paused?: boolean, awaited?: boolean}} now
   * @param {string[]} shown The types of event that the screen shows in another way.
   */
  drawNews({ round, paused, awaited }, shown = []) {
    const [all, undone, seen] = [this.events(), this.#undone(), lastSeen.get(this.name)];
    const unseen = all.slice(all.findIndex(({ id }) => id === seen) + 1);
    const changes = this.#changesOfTheLobby();
    /** @type {(event: FeedEvent) => Json} */
    const whose = ({ data }) => Reflect.get(data, "player_id");
    /** @type {(event: FeedEvent, index: number) => boolean | undefined} */
    const stillHolds = (event, index) => {
      // Of a lobby, only its changes are news, also once the match has begun.
      if (round !== undefined && !event.round) return changes.includes(event);
      if (event.type === "match_paused") return paused;
      if (event.type === "deadline_near") return event.round === round && awaited;
      if (OF_THE_MOMENT.includes(event.type)) return event.round === round && !paused;
      if (event.type !== "actions_voided") return !undone.has(event);
      const later = unseen.slice(index).filter(({ at }) => at !== event.at);
      return event.round === round && !later.some((each) => whose(each) === whose(event));
    };
    const isRead = new Set(read.get(this.name));
    const news = unseen
      .filter(stillHolds)
      .filter(({ id }) => !isRead.has(id))
      .filter(({ type }) => ![...SAID_ELSEWHERE, ...shown].includes(type));
    return news.length > 0 && this.#drawLog(news);
  }

  /** @param {FeedEvent[]} news */
  #drawLog(news) {
    const gotIt = button("Got it", () => this.#markAllRead(), { kind: "small" });
    const told = news.slice(-MOST_NEWS).map((event) => {
      const onseen = () => this.#onceOnScreen.add(event.id);
      return h("div.told", { key: event.id, onseen }, drawEvent(event));
    });
    const rest = news.length > MOST_NEWS && h("p", {}, "The history has the rest.");
    return h(
      "section.news",
      {},
      h("div.row.ends", {}, h("h2", {}, "Since you last looked"), gotIt),
      h("div.scrolls", { tabindex: 0, role: "log", "aria-label": "News" }, told.reverse(), rest),
    );
  }

  /** @param {(round: number) => string} title */
  drawHistory(title) {
    /** @type {Map<number, FeedEvent[]>} */
    const rounds = new Map();
    for (const event of this.events()) {
      if (!rounds.has(event.round)) rounds.set(event.round, []);
      rounds.get(event.round)?.unshift(event);
    }
    const [newestFirst, undone] = [[...rounds].sort(([a], [b]) => b - a), this.#undone()];
    /** @param {FeedEvent} event */
    const line = (event) =>
      h(
        undone.has(event) ? "li.undone" : "li",
        { key: event.id },
        h("small", {}, dayAndTime(event.at), undone.has(event) && " · undone"),
        drawEvent(event),
      );
    const mostLines = this.#roundsShown * LINES_FOR_EACH;
    const hasMore =
      rounds.size > this.#roundsShown || newestFirst.some(([, all]) => all.length > mostLines);
    const showMore = () => {
      this.#roundsShown *= 3;
      changed();
    };
    const folds = newestFirst.slice(0, this.#roundsShown).map(([round, events], index) => {
      const lines = h("ul.plain", {}, events.slice(0, mostLines).map(line));
      const summary = h("summary", {}, title(round));
      return h("details", { key: `${round}`, open: index < 2 }, summary, lines);
    });
    return card("History", folds, hasMore && button("Show earlier", showMore, { kind: "small" }));
  }
}
