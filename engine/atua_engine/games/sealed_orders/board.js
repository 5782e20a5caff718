// This game's part of the web client at /play. It has nothing to draw.

export const shown = ["text_submitted"];

/** @param {Schemas["TextsOpened"]} round */
export const explain = ({ texts }) =>
  Object.entries(texts).map(([id, { text }]) => {
    const inner = text.replaceAll("“", "‘").replaceAll("”", "’").replaceAll("\n", "\n│ ");
    return `${id}: “${inner}”`;
  });
