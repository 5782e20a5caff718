// Calling the API. A request is tried until it has a verdict: an answer, or a refusal.

import * as clock from "./clock.js";
import { changed } from "./state.js";

const BASE = new URL(".", location.href);
const FILES = /^(text\/csv|text\/x-python|image\/svg)/;

/** The requests that have failed, and are to be tried again. */
export const failing = new Set();

export class Problem extends Error {
  /** @param {Schemas["Problem"]} problem */
  constructor({ status, code, detail, errors, columns, meanings, line }) {
    super(detail);
    this.fault = errors?.[0];
    this.meanings = meanings ?? [];
    this.status = status;
    this.code = code;
    this.columns = columns;
    this.line = line;
    this.pointer = this.fault?.pointer;
  }
}

/** @param {string} path */
export const url = (path) => new URL(path, BASE).href;

/** Waits for `ms`, or until the browser comes back online. @param {number} ms */
export const pause = (ms) =>
  new Promise((resolve) => {
    const end = () => resolve(removeEventListener("online", end));
    addEventListener("online", end);
    setTimeout(end, ms);
  });

/** Makes a UUID by hand, since crypto.randomUUID is missing on plain HTTP. */
export function randomUuid() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = 0x40 | (bytes[6] & 0x0f);
  bytes[8] = 0x80 | (bytes[8] & 0x3f);
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** @typedef {{data: Json, file: Blob, etag?: string}} Answer */

/**
 * Sends a request once. Throws a refusal, and returns null if Atua itself gave no answer.
 * @type {(request: ApiRequest, patienceMs: number) => Promise<Answer | null>}
 */
export async function tryOnce(
  { method = "GET", path, token, player, body, key, etag, minimal, chosenAt },
  patienceMs,
) {
  const wanted = {
    Authorization: token && `Bearer ${token}`,
    "Atua-Player": player,
    "Atua-Made-At": chosenAt,
    "Content-Type": body && "application/json",
    "Idempotency-Key": key,
    "If-None-Match": etag,
    Prefer: minimal && "return=minimal",
  };
  const headers = Object.entries(wanted).filter(([, value]) => value);
  const signal = AbortSignal.timeout(patienceMs);
  const sent = { method, headers, body: JSON.stringify(body), signal };
  try {
    const response = await fetch(url(path), sent);
    const file = await response.blob();
    // A gateway may label even an empty answer as JSON.
    const data = file.size && file.type.includes("json") ? JSON.parse(await file.text()) : null;
    // Any other answer is not Atua's. It may be a proxy's error, or a hotel's sign-in page.
    const isAtuas = data || [204, 304].includes(response.status) || FILES.test(file.type);
    if (!isAtuas) return null;
    clock.correct(response.headers.get("Date"));
    if (response.status < 400) return { data, file, etag: response.headers.get("ETag") ?? "" };
    if (response.status < 500 && data?.code) throw new Problem(data);
  } catch (error) {
    if (error instanceof Problem) throw error;
  }
  return null;
}

/**
 * Retries a request until Atua answers. The timeout grows, so that a slow network still works.
 * @type {(request: ApiRequest, signal?: AbortSignal) => Promise<Answer>}
 */
export async function call(request, signal) {
  try {
    for (let tries = 1; ; tries++) {
      signal?.throwIfAborted();
      const answer = await tryOnce(request, Math.min(4000 * tries, 35_000));
      if (answer) return answer;
      failing.add(request);
      changed();
      await pause(Math.min(500 * tries, 4000));
    }
  } finally {
    if (failing.delete(request)) changed();
  }
}

/** @type {(path: string, token?: string) => Promise<Json>} */
export const get = async (path, token) => (await call({ path, token })).data;

/** Fetches a game that is newer than the page. @type {(id: string) => Promise<GameInfo>} */
export const gameInfo = async (id) =>
  atuaPage.games.find((game) => game.id === id) ?? get(`v1/games/${id}`);

export const liveUrl = () => atuaPage.liveUrl ?? url("v1/live").replace(/^http/, "ws");
