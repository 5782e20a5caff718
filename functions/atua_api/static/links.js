// Links that carry credentials.

import { call } from "./api.js";
import { tokenLink } from "./seats.js";
import { button, h, linkToCopy, showDialog } from "./ui.js";

/** @type {(title: string, link: string) => Promise<void>} */
export async function showLink(title, link) {
  // In a body, since a log may keep a URL.
  const { file } = await call({ method: "POST", path: "play/qr", body: { link } });
  const src = URL.createObjectURL(file);
  await showDialog(title, () => [
    h("img.qr", { src, alt: "QR code of the link", width: 260, height: 260 }),
    linkToCopy("Link", link),
  ]);
  URL.revokeObjectURL(src);
}

/** @param {Seat} seat */
export const drawOwnLink = ({ matchId, token, hostToken }) =>
  button("Move to another device", () =>
    showLink("Your own link. Keep it private.", tokenLink(matchId, hostToken, token)),
  );
