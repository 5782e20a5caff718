// A match before its start.

import { url } from "../data/api.js";
import * as drafts from "../data/drafts.js";
import * as seats from "../data/seats.js";
import { drawFirstClose } from "../forms/pace.js";
import { initial } from "../forms/schema.js";
import { drawJoinForm } from "../home/joining.js";
import { drawPractising, likeIt } from "../home/practice.js";
import { settingsDrafts } from "../host/building.js";
import { drawControl, drawControls, give, hostsControls } from "../host/controls.js";
import { button, card, counted, h, hint, linkToCopy } from "../ui.js";
import { drawSections } from "./screen.js";

/** @type {(sight: Sight, hosts: Sight | undefined) => Child} */
export function drawLobby({ sitting, view, briefing, game }, hosts) {
  const code = hosts?.view.join_code;
  const me = view.viewer.player_id;
  const [title, small] = [Reflect.get(view.settings, "title"), { kind: "small" }];
  const names = view.players.map(({ id, name }) => h("li", { key: id, dir: "auto" }, name));
  const leaving = briefing.controls.filter(({ operation }) => me && operation === "remove_player");
  return [
    code && view.blind_host && !me && card("Take your seat", drawJoinForm(code, sitting.seat)),
    hosts && code && drawInvitation(sitting, code),
    drawSections(hosts?.briefing.sections.filter(({ prominent }) => prominent) ?? []),
    card(
      counted(view.players.length, "player"),
      h("ul.names", {}, names),
      drawFirstClose(view.schedule),
      hostsControls(sitting, "start").map((start) => drawStart(sitting, start, Boolean(me))),
      leaving.map((control) => drawControl(sitting, control, { kind: "small" }, sitting.own)),
      me &&
        !(hosts && title) &&
        drawPractising(likeIt(game, title), "Practise while you wait", small, {
          token: sitting.seat.token,
        }),
    ),
  ];
}

/** @type {(sitting: Sitting, start: Control, hasSeat: boolean) => Child} */
function drawStart(sitting, start, hasSeat) {
  // Only this browser knows whether the host has taken a seat, or has left a form half done.
  const isLeftOut = !hasSeat && !sitting.within && sitting.host?.view.blind_host;
  const unsent = drafts.shelf.entries(settingsDrafts(sitting)).map(([, { label }]) => `“${label}”`);
  const warnings = [
    unsent.length > 0 && `You have not sent ${unsent.join(" or ")}. Start without that?`,
    isLeftOut && "You have not taken a seat. Start without playing yourself?",
  ].filter(Boolean);
  if (!warnings.length) return drawControl(sitting, start, { kind: "primary" });
  const confirm = [...warnings, start.confirm ?? ""].join(" ").trim();
  const asking = { ...start, label: isLeftOut ? "Start without me" : "Start anyway", confirm };
  const go = () =>
    give(sitting, sitting.host, asking, `${sitting.name}/start`, initial(start.schema));
  return button(start.label, go, { kind: "primary" });
}

/** @type {(sitting: Sitting, code: string, title?: string) => Child} */
export function drawInvitation(sitting, code, title = "Invite the players") {
  const page = new URL(seats.pageLink(""));
  const src = url(`v1/invitations/${code}/qr?page=${encodeURIComponent(page.href)}`);
  const onlyHere = ["localhost", "127.0.0.1", "[::1]"].includes(page.hostname);
  return card(
    title,
    h("img.qr", { src, alt: "QR code of the join link", width: 220, height: 220 }),
    h("p.code", {}, h("span.unseen", {}, "Join code: "), code),
    linkToCopy("Join link", seats.pageLink(`#join=${code}`)),
    drawControls(sitting, "invitation", { kind: "small" }),
    onlyHere &&
      hint("This link works on this computer only. For phones, host from its network address."),
  );
}
