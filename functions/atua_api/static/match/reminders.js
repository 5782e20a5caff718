// Reminders by Web Push: the offer, and what to do where this browser cannot have them.

import { call, get, url } from "../data/api.js";
import * as seats from "../data/seats.js";
import { Shelf } from "../data/state.js";
import { button, card, fold, h } from "../ui.js";

const RENEWED_AFTER_MS = 24 * 3600 * 1000;

/** @typedef {{token: string, id: string, at: number}} Subscribed */
/** The reminder choices, by seat id. @type {Shelf<Subscribed[] | "declined">} */
const wishes = new Shelf("reminders");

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
  if ((await Notification.requestPermission()) !== "granted") return;
  await navigator.serviceWorker.register(url("play-worker.js"), { scope: url("play") });
  const { pushManager } = await navigator.serviceWorker.ready;
  const { key } = await get("v1/push-key");
  const subscription = await pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey: key })
    .catch(() =>
      Promise.reject(
        new Error("This browser's push service refused. Try again later, or in another browser."),
      ),
    );
  const path = `${seats.pathOf(seat.matchId)}/push-subscriptions`;
  const subscribed = tokensOf(seat).map(async (token) => {
    const { data } = await call({ method: "POST", path, token, body: subscription.toJSON() });
    return { token, id: data.id, at: Date.now() };
  });
  wishes.set(seat.id, await Promise.all(subscribed));
}

/** Subscribes again each day, since a push service may drop us. @param {Seat} seat */
export async function renewReminders(seat) {
  const wish = wishes.get(seat.id);
  const isOld = Array.isArray(wish) && wish.some(({ at }) => Date.now() > at + RENEWED_AFTER_MS);
  // If that fails, the page offers reminders again and does not say that they are on.
  if (isOld && isOn(seat)) await turnOn(seat).catch(() => wishes.delete(seat.id));
}

/** @param {Seat} seat */
export async function turnOff(seat) {
  const wish = wishes.get(seat.id);
  wishes.set(seat.id, "declined");
  for (const { token, id } of Array.isArray(wish) ? wish : []) {
    const path = `${seats.pathOf(seat.matchId)}/push-subscriptions/${id}`;
    await call({ method: "DELETE", path, token }).catch(() => {}); // A refusal means that it is gone.
  }
}

/** @param {Seat} seat */
const drawChoice = (seat) => {
  const gets = seat.token
    ? "Get a reminder before each deadline that you have yet to act for, and the news."
    : "Be told when a round waits for you, or somebody asks for a seat.";
  return [
    h("p", {}, obstacle() ?? gets),
    !obstacle() && button("Remind me", () => turnOn(seat), { kind: "primary" }),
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
export const drawReminderOffer = (seat, view) =>
  isOffering(seat, view) &&
  card(
    "Reminders",
    drawChoice(seat),
    button("Not now", () => turnOff(seat), { kind: "small" }),
  );

/** @type {(seat: Seat, view: MatchView | SeasonView) => Child} */
export const drawReminderSetting = (seat, view) =>
  !isOffering(seat, view) &&
  view.viewer.role !== "spectator" &&
  fold(
    isOn(seat) ? "Reminders are on" : "Reminders are off",
    isOn(seat) ? button("Turn reminders off", () => turnOff(seat)) : drawChoice(seat),
  );
