// A season's screen, for a member, its host or a spectator.

import { dayAndTime, timeLeft } from "../data/clock.js";
import { Follower } from "../data/follower.js";
import * as seats from "../data/seats.js";
import { drawDesk, save } from "../host/desk.js";
import { drawKeeping, drawOwnLink, drawUnsentLinks } from "../host/links.js";
import { button, capital, card, fold, table as grid, h, paragraphs } from "../ui.js";
import { drawClaims } from "./claims.js";
import { drawReminderOffer, drawReminderSetting, renewReminders } from "./reminders.js";
import { drawActions, drawHeadline, drawSections, drawUnavailable, screenOf } from "./screen.js";
import { Table } from "./table.js";

const LEDGER_ROWS = 200;

/** @type {(seat: Seat, signal: AbortSignal) => Promise<import("../play.js").Screen>} */
export async function seasonScreen(seat, signal) {
  const table = new Table(seat, {}, signal);
  renewReminders(seat);
  const { games } = atuaPage;
  /** @type {Map<string, Follower<MatchView>>} Only a match's own briefing says whom it awaits. */
  const running = new Map();

  /** @param {SeasonView} view */
  const followRunning = ({ matches, viewer }) => {
    for (const { id, status, seats: seated } of matches) {
      if (
        running.has(id) ||
        status !== "active" ||
        !Object.values(seated).includes(viewer.member_id ?? "")
      )
        continue;
      running.set(id, new Follower(seats.pathOf(id), table.own.access, signal));
    }
  };

  return screenOf(table, () => {
    const { briefing } = table.own;
    /** @type {SeasonView | undefined} */
    const view = table.own.view;
    if (!view || !briefing) return null;
    followRunning(view);
    document.title = view.name;
    const { member_id: member, host_id: host } = view.viewer;
    const me = [...view.members, ...view.hosts].find(({ id }) => id === (member ?? host));
    const matches = view.matches
      .toReversed()
      .map((match) => drawMatchLink(table, match, games, running.get(match.id)?.briefing));
    return [
      h(
        "div.title",
        {},
        h("h1", { dir: "auto" }, view.name),
        h("div.chips", {}, h("span", { dir: "auto" }, me?.name ?? capital(view.viewer.role))),
      ),
      drawHeadline(table, briefing),
      drawClaims(table),
      table.story.drawNews({}, ["season_created", "member_joined", "seat_claimed"]),
      matches.length > 0 && card("Matches", h("ul.plain", {}, matches)),
      drawKeeping(seat),
      drawReminderOffer(seat, view),
      drawSections(briefing.sections),
      drawActions({ table, briefing }, table.own),
      drawUnavailable(briefing),
      table.host && drawUnsentLinks(view),
      drawDesk(table),
      drawLedger(table),
      fold("About this season", paragraphs(briefing.notices)),
      drawReminderSetting(seat, view),
      drawOwnLink(seat),
      table.story.drawHistory(() => "The season"),
    ];
  });
}

/** @type {(table: Table, match: Schemas["SeasonMatch"], games: GameInfo[], briefing?: Briefing) => Child} */
function drawMatchLink(table, { id, name, game }, games, briefing) {
  const title = name ?? games.find((each) => each.id === game)?.title ?? game;
  const standing = table.own.events.findLast(
    ({ type, data }) => Reflect.get(data, "match_id") === id && type !== "season_match_settled",
  );
  return h(
    "li",
    { key: id },
    h("a.big", { href: `${table.address}&in=${id}`, dir: "auto" }, title),
    h(briefing?.awaited ? "p.awaited" : "p", { dir: "auto" }, briefing?.headline ?? standing?.text),
    briefing?.deadline &&
      h("small", {}, `${timeLeft(briefing.deadline)} · ${dayAndTime(briefing.deadline)}`),
  );
}

/** @param {Table} table */
function drawLedger(table) {
  const entries = table.own.events.flatMap((event) =>
    event.type === "entry_made" ? [event.data] : [],
  );
  const rows = entries
    .slice(-LEDGER_ROWS)
    .reverse()
    .map(({ name, asset, amount, balance, reason }) => [
      [h("bdi", {}, name), h("br"), h("small", { dir: "auto" }, reason)],
      asset,
      amount.toLocaleString("en", { signDisplay: "always" }),
      balance.toLocaleString("en"),
    ]);
  return (
    entries.length > 0 &&
    fold(
      "Ledger",
      grid("The newest entries", ["Member", "What", "Change", "Has"], rows),
      button("Whole ledger (CSV)", () => save(table, "ledger.csv")),
    )
  );
}
