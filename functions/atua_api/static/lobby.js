// A match before its start.

import { url } from "./api.js";
import { drawJoinForm } from "./joining.js";
import { drawFirstClose } from "./pace.js";
import * as seats from "./seats.js";
import { ask, button, card, counted, h, linkToCopy } from "./ui.js";

/** @typedef {import("./table.js").Sight} Sight */

/** @type {(sight: Sight, hosts: Sight | undefined) => Child} */
export function drawLobby({ table, view, briefing }, hosts) {
  const code = hosts?.view.join_code;
  const me = view.viewer.player_id;
  const leave = async () => {
    if (!(await ask("Give up your seat?", "Leave"))) return;
    const path = `${table.path}/players/${me}`;
    await table.change(path, { method: "DELETE", path, ...table.own.access });
    if (!table.host) table.quit();
  };
  return [
    code && view.blind_host && !me && card("Take your seat", drawJoinForm(code, table.seat)),
    hosts && code && drawInvitation(hosts, code),
    card(
      counted(view.players.length, "player"),
      h(
        "ul.names",
        {},
        view.players.map(({ id, name }) => h("li", { key: id, dir: "auto" }, name)),
      ),
      drawFirstClose(view.schedule),
      hosts?.briefing.can.includes("start_match") && drawStart(hosts, Boolean(me)),
      me && briefing.can.includes("remove_player") && button("Leave", leave, { kind: "small" }),
    ),
  ];
}

/** @type {(hosts: Sight, hasSeat: boolean) => Child} */
function drawStart({ table, view }, hasSeat) {
  const count = view.players.length;
  const start = async () => {
    const holds = () => table.host?.view?.players.length === count;
    const question = "You have not taken a seat. Start without playing yourself?";
    if (
      view.blind_host &&
      !hasSeat &&
      !table.within &&
      !(await ask(question, "Start without me", holds))
    )
      return;
    await table.asHost("/start", { seats: count });
  };
  return button(`Start with ${count} players`, start, { kind: "primary" });
}

/** @type {(hosts: Pick<Sight, "table">, code: string) => Child} */
export function drawInvitation({ table }, code) {
  const page = encodeURIComponent(seats.pageLink(""));
  const src = url(`v1/invitations/${code}/qr?page=${page}`);
  const onlyHere = ["localhost", "127.0.0.1", "[::1]"].includes(
    new URL(seats.pageLink("")).hostname,
  );
  const replace = async () =>
    (await ask("The old code and link will stop working.", "New code")) &&
    table.asHost("/join-code");
  return card(
    "Invite the players",
    h("img.qr", { src, alt: "QR code of the join link", width: 220, height: 220 }),
    h("p.code", {}, h("span.unseen", {}, "Join code: "), code),
    linkToCopy("Join link", seats.pageLink(`#join=${code}`)),
    button("New code", replace, { kind: "small" }),
    onlyHere &&
      h(
        "p.hint",
        {},
        "This link works on this computer only. For phones, host from its network address.",
      ),
  );
}
