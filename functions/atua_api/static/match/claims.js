// Claims: asking for a seat by the join code, and answering such a request.

import { call, get, pause, randomUuid } from "../data/api.js";
import { dayAndTime, now } from "../data/clock.js";
import * as drafts from "../data/drafts.js";
import * as seats from "../data/seats.js";
import { Shelf } from "../data/state.js";
import { drawForm } from "../forms/forms.js";
import { group, text } from "../forms/schema.js";
import { ask, button, card, fold, h, hint } from "../ui.js";

const POLL_MS = 3000;
/**
 * The claims made in this browser, by join code. `id` is that of the match or season.
 * @type {Shelf<Schemas["MadeClaim"] & {id: string, name: string, isRefused?: boolean}>}
 */
export const made = new Shelf("claim");

/** @param {string} code */
const pathOf = (code) => `v1/invitations/${encodeURIComponent(code)}/claims`;

/** @type {(code: string) => Child} */
export function drawClaiming(code) {
  const claim = made.get(code);
  if (claim && !claim.isRefused) return drawWaiting(code, claim);
  /** @type {(label: string, schema: Schema) => Child} */
  const form = (label, schema) => {
    const name = `claim/${code}/${label}`;
    /** @param {Json} body */
    const submit = async (body) => {
      const { data } = await call({ method: "POST", path: pathOf(code), body, key: randomUuid() });
      const { id } = await get(pathOf(code)); // The code may lead to a rematch by now.
      drafts.shelf.delete(name);
      made.set(code, { ...data, id, name: body.name });
    };
    return drawForm({ name, label, schema, submit });
  };
  const standingIn = group({
    name: text("Whose seat you are taking over"),
    new_name: text("Your own name"),
  });
  return [
    card(
      "Lost your link?",
      claim && h("strong.fault", { role: "alert" }, "Your claim was refused, or has lapsed."),
      form("That's me", group({ name: text("The name that you play under") })),
    ),
    fold("Standing in for somebody?", form("Ask for their seat", standingIn)),
  ];
}

/** @type {(code: string, claim: Schemas["MadeClaim"] & {name: string}) => Child} */
function drawWaiting(code, claim) {
  const why = "The host may be playing, so the seat's holder first gets time to refuse.";
  const when = `The host can approve from ${dayAndTime(claim.approvable_at)}.`;
  return card(
    `You have asked for ${claim.name}'s seat`,
    h("p", {}, "Tell the host these digits, so that they know that it is you."),
    h("p.code", {}, claim.check),
    isAhead(claim.approvable_at) && h("p", {}, `${why} ${when}`),
    hint("This page opens the seat once a host approves. You can come back to it for a day."),
    button("Never mind", () => withdraw(code, claim), { kind: "small" }),
  );
}

/** @param {string} moment */
const isAhead = (moment) => Date.parse(moment) > now() + 2000;

/** @type {(code: string, claim: Schemas["MadeClaim"]) => Promise<void>} */
async function withdraw(code, { claim_id: id, secret }) {
  await call({ method: "DELETE", path: `${pathOf(code)}/${id}`, token: secret });
  made.delete(code);
}

/**
 * Polls this browser's claim, and opens the seat once the claim is approved.
 * @type {(code: string, signal: AbortSignal) => Promise<void>}
 */
export async function awaitApproval(code, signal) {
  for (; !signal.aborted; await pause(POLL_MS)) {
    const claim = made.get(code);
    if (!claim || claim.isRefused) continue;
    const path = `${pathOf(code)}/${claim.claim_id}`;
    const { status, token, approvable_at } = await get(path, claim.secret);
    if (made.get(code)?.claim_id !== claim.claim_id) continue;
    if (status === "waiting") made.set(code, { ...claim, approvable_at });
    if (status === "refused") made.set(code, { ...claim, isRefused: true });
    if (status !== "approved" || signal.aborted) continue;
    const view = await get(seats.pathOf(claim.id), token);
    const desk = seats.all().find(({ matchId, hostToken }) => matchId === claim.id && hostToken);
    const own = { token, code, needsKeeping: true };
    if (desk?.hostToken) seats.save(desk.id, own);
    made.delete(code);
    return seats.go(desk?.hostToken ? desk.id : seats.add(view, own));
  }
}

/** Draws all claims for a host, or those to one's own seat. @type {(sitting: Sitting) => Child} */
export function drawClaims(sitting) {
  const follower = sitting.host ?? sitting.own;
  /** @param {Schemas["ClaimInfo"]} claim */
  const draw = ({ id, name, new_name: newName, check, approvable_at: approvableAt }) => {
    const path = `${sitting.path}/claims/${id}`;
    const refuse = () => sitting.change(id, { method: "DELETE", path, ...follower.access });
    const approve = async () => {
      const question = `Has ${newName ?? name} told you the digits ${check}? The old link to ${name}'s seat stops working.`;
      if (await ask(question, "Approve"))
        await sitting.change(id, { path: `${path}/approve`, ...follower.access });
    };
    const mustWait = isAhead(approvableAt);
    const why = `You may play too, so ${name} first gets time to refuse.`;
    const when = `You can approve from ${dayAndTime(approvableAt)}.`;
    const seat = sitting.host ? `${name}'s seat` : "your seat";
    const advice = !sitting.host && "If you do not know of this, refuse it.";
    const approving = sitting.host && !mustWait && button("Approve", approve, { kind: "primary" });
    return h(
      "section.card.turn",
      { key: id, role: "alert" },
      h("h2", {}, h("bdi", {}, newName ?? "Somebody"), ` asks for ${seat}`),
      h("p", {}, `Their digits are ${check}. `, advice),
      sitting.host && mustWait && h("p", {}, `${why} ${when}`),
      h("div.row", {}, approving, button("Refuse", refuse)),
    );
  };
  return (follower.view?.claims ?? []).map(draw);
}
