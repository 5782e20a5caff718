// The web client's entry. The address's fragment chooses the screen, which is drawn afresh from
// the state whenever that changes.

import { failing, tryOnce } from "./data/api.js";
import { needsCorrecting } from "./data/clock.js";
import { pending, resume } from "./data/outbox.js";
import * as seats from "./data/seats.js";
import { changed, changes, isStorageBlocked, storage } from "./data/state.js";
import { render } from "./dom.js";
import { homeScreen } from "./home/home.js";
import { bringSeats, offerInstalling } from "./home/installing.js";
import { followLink, fragmentFor, joinScreen } from "./home/joining.js";
import { WAYS_BACK } from "./host/links.js";
import { matchScreen } from "./match/match.js";
import { seasonScreen } from "./match/season.js";
import { attempt, button, card, drawDialog, h, overlay, showProblem } from "./ui.js";

/** @type {PageScreen} */
const WAITING = { draw: () => h("h1", {}, "One moment…") };
const NO_STORAGE =
  "This browser blocks storage, so it forgets your seat when this page closes. Keep your link.";

let screen = WAITING;
let leaving = new AbortController();
let isDrawDue = false;

/** @type {(fragment: URLSearchParams, signal: AbortSignal) => Promise<PageScreen | void>} */
async function screenFor(fragment, signal) {
  const [key, seatId] = [fragment.get("key"), fragment.get("seat")];
  const [code, matchId] = [fragment.get("join"), fragment.get("match")];
  if (key && !key.startsWith("atua_pub_")) {
    throw new Error("This link needs a publishable key. Any other must stay out of browsers.");
  }
  if (key) storage["atua:key"] = key;
  if (fragment.has("bring")) return bringSeats(fragment.get("bring") ?? "");
  if (fragment.has("open")) return seats.openNotified(fragment);
  if (matchId && fragment.has("token"))
    return followLink(matchId, fragment.getAll("token"), fragment.get("in"));
  if (code?.includes("atua_")) return location.replace(`#${fragmentFor(code)}`);
  if (code) return joinScreen(code, signal);
  if (!seatId) return homeScreen(storage["atua:key"]);
  const seat = seats.shelf.get(seatId);
  if (!seat) {
    const reason = "This browser does not hold that seat. Open the link that you kept.";
    throw new Error([reason, ...WAYS_BACK].join("\n"));
  }
  const [within, actingFor] = ["in", "for"].map((name) => fragment.get(name) ?? undefined);
  const isSeason = seats.pathOf(within ?? seat.matchId).includes("seasons");
  return isSeason
    ? seasonScreen(seat, signal)
    : matchScreen(seat, { within, actingFor: seat.hostToken && actingFor }, signal);
}

/** @type {(error: Error) => PageScreen} */
function failureScreen({ message }) {
  const why = card(null, h("p", {}, message), h("a", { href: "#" }, "Home"));
  return { draw: () => [h("h1", {}, "That did not work"), why] };
}

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  screen = WAITING;
  document.title = "Atua";
  overlay.dialog?.end();
  showProblem("");
  const fragment = new URLSearchParams(location.hash.slice(1));
  const next = await screenFor(fragment, signal).catch(failureScreen);
  if (signal.aborted || !next) return;
  screen = next;
  scrollTo(0, 0);
  changed();
}

function connection() {
  if (failing.size || !navigator.onLine) {
    return pending.entries().length ? "Not confirmed yet. Reconnecting…" : "Reconnecting…";
  }
  if (pending.entries().length) return "Sending…";
  return screen.isLive?.() ? "Live" : "Connected";
}

function draw() {
  isDrawDue = false;
  if (screen.isOutdated?.()) route();
  offerInstalling();
  const state = connection();
  const problem = overlay.problem && [
    h("span", {}, overlay.problem),
    button("OK", () => showProblem(""), { kind: "small" }),
  ];
  const icon = h("img", { src: atuaPage.addressOf("icon.svg"), alt: "", width: 26, height: 26 });
  const look = state.includes("Reconnecting") ? "span.away" : "span";
  const status = h(look, { key: "state", id: "connection", role: "status" }, state);
  render(document.body, [
    h("header.brand", {}, h("a", { href: "#" }, icon, "Atua"), status, screen.drawAlert?.()),
    isStorageBlocked && h("p.news", { role: "alert" }, NO_STORAGE),
    h("main.screen", { key: location.hash }, screen.draw()),
    drawDialog(),
    h("div.problem", { role: "alert" }, !overlay.dialog && problem),
  ]);
}

changes.addEventListener("change", () => {
  if (!isDrawDue) queueMicrotask(draw);
  isDrawDue = true;
});
for (const name of ["online", "offline"]) addEventListener(name, changed);
addEventListener("hashchange", route);
// The countdown moves each second. Any answer from the server corrects the clock.
setInterval(() => {
  if (needsCorrecting()) tryOnce({ path: "health" }, 5000);
  changed();
}, 1000);
route();
attempt(resume);
