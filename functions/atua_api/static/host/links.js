// Links that carry credentials.

import { call } from "../data/api.js";
import { peopleOf, save, shelf, tokenLink, unsent } from "../data/seats.js";
import { ask, button, card, h, hint, linkToCopy, showDialog } from "../ui.js";

export const WAYS_BACK = [
  "A player who has lost theirs opens the join link again, and chooses “That's me”.",
  "A host needs a co-host to add them again, or whoever runs this service to run “atua link”.",
];

/** @type {(title: string, link: string) => Promise<void>} */
export async function showLink(title, link) {
  // The link goes in a body, since a log may keep a URL.
  const { file } = await call({ method: "POST", path: "play/qr", body: { link } });
  const src = URL.createObjectURL(file);
  await showDialog(title, () => [
    h("img.qr", { src, alt: "QR code of the link", width: 260, height: 260 }),
    linkToCopy("Link", link),
  ]);
  URL.revokeObjectURL(src);
}

/** Returns a link with all of a seat's tokens, even its bots'. @param {Seat} seat */
const ownLink = ({ matchId, token, hostToken, bots = [] }) =>
  tokenLink(matchId, hostToken, token, ...bots);

/** @param {Seat} seat */
export const drawOwnLink = (seat) =>
  button("Move to another device", () =>
    showLink("Your own link. Keep it private.", ownLink(seat)),
  );

/** @param {Seat} seat */
export const drawKeeping = (seat) =>
  shelf.get(seat.id)?.needsKeeping &&
  card(
    "Keep your link",
    h(
      "p",
      {},
      "A browser can forget you. Save this link somewhere private, such as in your notes.",
    ),
    linkToCopy("Your private link", ownLink(seat)),
    hint(WAYS_BACK[seat.hostToken ? 1 : 0]),
    button("I have kept it", () => save(seat.id, { needsKeeping: false }), { kind: "small" }),
  );

/** Draws the links that a host has yet to pass on. @param {MatchView | SeasonView} view */
export function drawUnsentLinks(view) {
  const links = peopleOf(view).flatMap(({ id, name }) => {
    const token = unsent.get(`${view.id}/${id}`);
    return token ? [linkToCopy(name, tokenLink(view.id, token))] : [];
  });
  const done = async () => {
    if (!(await ask("These links are not shown again.", "Done"))) return;
    for (const [seat] of unsent.entries(`${view.id}/`)) unsent.delete(seat);
  };
  return links.length > 0 && card("Send each their own link", links, button("Done", done));
}
