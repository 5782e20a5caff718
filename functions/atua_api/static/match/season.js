// A season's screen, for a member, its host or a spectator.

import { deadlineInWords } from "../data/clock.js";
import { Follower } from "../data/follower.js";
import * as seats from "../data/seats.js";
import { drawDesk, save } from "../host/desk.js";
import { drawKeeping, drawOwnLink, drawUnsentLinks } from "../host/links.js";
import { button, capital, card, fold, h, paragraphs, table } from "../ui.js";
import { drawAnnouncements } from "./announcements.js";
import { drawClaims } from "./claims.js";
import { drawReminderOffer, drawReminderSetting, renewReminders } from "./reminders.js";
import { drawActions, drawHeadline, drawSections, drawUnavailable, screenOf } from "./screen.js";
import { Sitting } from "./sitting.js";

const LEDGER_ROWS = 200;
const NO_NEWS = ["season_created", "member_joined", "seat_claimed"];

/** @type {(seat: Seat, signal: AbortSignal) => Promise<PageScreen>} */
export async function seasonScreen(seat, signal) {
  const sitting = new Sitting(seat, {}, signal);
  renewReminders(seat);
  const { games } = atuaPage;
  /** @type {Map<string, Follower<MatchView>>} Only a match's own briefing says whom it awaits. */
  const running = new Map();

  /** @param {SeasonView} view */
  const followRunning = ({ matches, viewer }) => {
    for (const { id, status, seats: seated } of matches) {
      const isSeated = Object.values(seated).includes(viewer.member_id ?? "");
      if (running.has(id) || status !== "active" || !isSeated) continue;
      running.set(id, new Follower(seats.pathOf(id), sitting.own.access, signal));
    }
  };

  return screenOf(sitting, () => {
    const { briefing } = sitting.own;
    /** @type {SeasonView | undefined} */
    const view = sitting.own.view;
    if (!view || !briefing) return null;
    followRunning(view);
    document.title = view.name;
    const me = h("span", { dir: "auto" }, seats.holderIn(view, capital));
    const matches = view.matches
      .toReversed()
      .map((match) => drawMatchLink(sitting, match, games, running.get(match.id)?.briefing));
    return [
      h("div.title", {}, h("h1", { dir: "auto" }, view.name), h("div.chips", {}, me)),
      drawHeadline(sitting, briefing),
      drawClaims(sitting),
      drawAnnouncements(seat, sitting.own.events),
      sitting.story.drawNews({}, [...NO_NEWS, ...(seat.hostToken ? [] : ["announcement_made"])]),
      matches.length > 0 && card("Matches", h("ul.plain", {}, matches)),
      drawKeeping(seat),
      drawReminderOffer(seat, view),
      drawSections(briefing.sections),
      drawActions({ sitting, briefing }, sitting.own),
      drawUnavailable(briefing),
      sitting.host && drawUnsentLinks(view),
      drawDesk(sitting),
      drawLedger(sitting),
      fold("About this season", paragraphs(briefing.notices)),
      drawReminderSetting(seat, view),
      drawOwnLink(seat),
      sitting.story.drawHistory(() => "The season"),
    ];
  });
}

/** @type {(sitting: Sitting, match: Schemas["SeasonMatch"], games: GameInfo[], briefing?: Briefing) => Child} */
function drawMatchLink(sitting, { id, name, game }, games, briefing) {
  const title = name ?? games.find((each) => each.id === game)?.title ?? game;
  const standing = sitting.own.events.findLast(
    ({ type, data }) => Reflect.get(data, "match_id") === id && type !== "season_match_settled",
  );
  return h(
    "li",
    { key: id },
    h("a.big", { href: `${sitting.address}&in=${id}`, dir: "auto" }, title),
    h(briefing?.awaited ? "p.awaited" : "p", {}, briefing?.headline ?? standing?.text),
    briefing?.deadline && h("small", {}, deadlineInWords(briefing.deadline)),
  );
}

/** @param {Sitting} sitting */
function drawLedger(sitting) {
  const entries = sitting.own.events.flatMap((event) =>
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
      table("The newest entries", ["Member", "What", "Change", "Has"], rows),
      button("Whole ledger (CSV)", () => save(sitting, "ledger.csv")),
    )
  );
}
