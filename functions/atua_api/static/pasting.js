// Adding a season's members from a pasted list.

import * as drafts from "./drafts.js";
import { drawForm } from "./forms.js";
import { readRoster } from "./roster.js";
import { group, text } from "./schema.js";
import { counted, fold, table as grid, h } from "./ui.js";

/** @type {(table: import("./table.js").Table, view: SeasonView) => Child} */
export function drawPasting(table, view) {
  const name = `${table.name}/desk/roster`;
  const rows = readRoster(
    drafts.shelf.get(name)?.value.pasted ?? "",
    view.members.map((member) => member.name),
  );
  const fresh = rows.filter(({ isIn }) => !isIn);
  /** @param {Json} value */
  const submit = async (value) => {
    const bad = fresh.find(({ fault }) => fault);
    if (bad) throw new Error(`Nobody was added. ${bad.name}: ${bad.fault}`);
    for (const { name: member, garnets } of fresh) {
      await table
        .asHost("/members", { name: member, garnets }, { draft: name, purpose: "hand over" })
        .catch((error) => {
          throw new Error(`${member} and those below were not added. ${error.message}`);
        });
    }
    drafts.sent(name, value);
  };
  const pasted = text("Names, with or without a header and a garnets column", {
    maxLength: 10_000,
  });
  const read = rows.map(({ name: member, garnets, fault, ignored, isIn }) => [
    h("bdi", {}, member),
    garnets?.toLocaleString("en"),
    isIn
      ? "Already in"
      : h(
          fault ? "strong.fault" : "span",
          {},
          fault ?? (ignored ? `New, without “${ignored}”` : "New"),
        ),
  ]);
  return fold(
    "Paste a roster",
    drawForm(
      {
        name,
        label: `Add ${counted(fresh.length, "member")}`,
        schema: group({ pasted }),
        submit,
        once: true,
      },
      rows.length > 0 && grid("How it was read", ["Name", "Garnets", "Read as"], read),
    ),
  );
}
