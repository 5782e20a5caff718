// Reminders by Web Push: the offer, and what to do where this browser cannot have them.

import { call, get, url } from "../data/api.js";
import * as seats from "../data/seats.js";
import { changed, Shelf } from "../data/state.js";
import { button, card, h } from "../ui.js";

const RENEWED_AFTER_MS = 24 * 3600 * 1000;

/** @typedef {{token: string, id: string, at: number, endpoint?: string}} Subscribed */
/**
 * The reminder choices, by seat id. An empty list means that they are wanted, and not yet on.
 * @type {Shelf<Subscribed[] | "declined">}
 */
const wishes = new Shelf("reminders");
/** The seats whose holders have just tapped Remind me, and are told what came of it. */
const justAsked = new Set();

/** @param {MatchView | SeasonView} view */
function hasLongRounds(view) {
  if ("members" in view) return true;
  /** @type {Json} */
  const { type, seconds } = view.schedule;
  return view.status !== "finished" && (type === "daily" || seconds >= 3600);
}

/** @param {Seat} seat */
const tokensOf = ({ token, hostToken }) => [token ?? [], hostToken ?? []].flat();

/** Returns whether each of the seat's current tokens gets reminders. @param {Seat} seat */
function isOn(seat) {
  const wish = wishes.get(seat.id);
  const isFor = (/** @type {string} */ token) =>
    Array.isArray(wish) && wish.some((each) => each.token === token);
  return !obstacle() && Notification.permission === "granted" && tokensOf(seat).every(isFor);
}

function obstacle() {
  const calendar = "Until then, put the deadline into your calendar.";
  if (!isSecureContext) return `Reminders need this service to be on https. ${calendar}`;
  if (!("PushManager" in window && "serviceWorker" in navigator)) {
    return `This browser cannot get reminders. On an iPhone, choose Share and Add to Home Screen, and open Atua from there: your seats come along. ${calendar}`;
  }
  const blocked = "Notifications are blocked for this site. Allow them in the browser's settings.";
  return Notification.permission === "denied" ? blocked : null;
}

/** @param {Seat} seat */
async function turnOn(seat) {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("Reminders are still off, since you did not allow notifications.");
  }
  await navigator.serviceWorker.register(url("play-worker.js"), { scope: url("play") });
  const { pushManager } = await navigator.serviceWorker.ready;
  const { key } = await get("v1/push-key");
  const wanted = { userVisibleOnly: true, applicationServerKey: key };
  const subscription = await pushManager.subscribe(wanted).catch(() => {
    throw new Error("This browser's push service refused. Try again later, or in another browser.");
  });
  const path = `${seats.pathOf(seat.matchId)}/push-subscriptions`;
  const subscribed = tokensOf(seat).map(async (token) => {
    const { data } = await call({ method: "POST", path, token, body: subscription.toJSON() });
    return { token, id: data.id, at: Date.now(), endpoint: subscription.endpoint };
  });
  wishes.set(seat.id, await Promise.all(subscribed));
}

/**
 * Subscribes again if anything has changed, and otherwise each day. Safari drops a subscription
 * without a word, so this checks on each visit.
 * @param {Seat} seat
 */
export async function renewReminders(seat) {
  const wish = wishes.get(seat.id);
  if (!Array.isArray(wish) || obstacle() || Notification.permission !== "granted") return;
  const worker = await navigator.serviceWorker.getRegistration(url("play"));
  const present = await worker?.pushManager.getSubscription();
  const holds = wish.every(
    ({ at, endpoint }) => endpoint === present?.endpoint && Date.now() < at + RENEWED_AFTER_MS,
  );
  // If that fails, the page offers reminders again and does not say that they are on.
  if (!holds || !isOn(seat)) await turnOn(seat).catch(() => wishes.delete(seat.id));
}

/** @type {(oldSeat: string, newSeat: string) => void} */
export function carryRemindersOver(oldSeat, newSeat) {
  const wish = wishes.get(oldSeat);
  if (wish && !wishes.get(newSeat)) wishes.set(newSeat, wish === "declined" ? wish : []);
}

/** @param {Seat} seat */
async function askForThem(seat) {
  justAsked.add(seat.id);
  changed();
  await turnOn(seat).catch((error) => {
    justAsked.delete(seat.id);
    throw error;
  });
}

/** @param {Seat} seat */
function drawProgress(seat) {
  const said = isOn(seat) ? "You will be reminded on this device." : "Turning reminders on…";
  return h("p.progress", { role: "status" }, said);
}

/** @param {Seat} seat */
export async function turnOff(seat) {
  const wish = wishes.get(seat.id);
  justAsked.delete(seat.id);
  wishes.set(seat.id, "declined");
  for (const { token, id } of Array.isArray(wish) ? wish : []) {
    const path = `${seats.pathOf(seat.matchId)}/push-subscriptions/${id}`;
    await call({ method: "DELETE", path, token }).catch(() => {}); // A refusal means that it is gone.
  }
}

/** @param {Seat} seat */
const drawChoice = (seat, kind = "primary") => {
  const gets = seat.token
    ? "Get a reminder before each deadline that you have yet to act for, and the news."
    : "Be told when a round waits for you, or somebody asks for a seat.";
  return [
    h("p", {}, obstacle() ?? gets),
    !obstacle() && button("Remind me", () => askForThem(seat), { kind }),
  ];
};

/** @type {(seat: Seat, view: MatchView | SeasonView) => boolean} */
const isOffering = (seat, view) =>
  hasLongRounds(view) &&
  view.viewer.role !== "spectator" &&
  wishes.get(seat.id) !== "declined" &&
  !isOn(seat);

/**
 * Draws the offer of reminders, until it is accepted or declined.
 * @type {(seat: Seat, view: MatchView | SeasonView) => Child}
 */
export function drawReminderOffer(seat, view) {
  if (justAsked.has(seat.id)) return card("Reminders", drawProgress(seat));
  const declining = button("Not now", () => turnOff(seat), { kind: "small" });
  return isOffering(seat, view) && card("Reminders", drawChoice(seat), declining);
}

/** @type {(seat: Seat, view: MatchView | SeasonView) => Child} */
export const drawReminderSetting = (seat, view) =>
  !isOffering(seat, view) &&
  (hasLongRounds(view) || !obstacle()) &&
  view.viewer.role !== "spectator" &&
  h(
    "div.stack",
    { key: "reminders" },
    h("h3", { role: "status" }, isOn(seat) ? "Reminders are on" : "Reminders are off"),
    isOn(seat) ? button("Turn reminders off", () => turnOff(seat)) : drawChoice(seat, "plain"),
  );
