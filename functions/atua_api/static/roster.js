// Reading a roster that was pasted from a spreadsheet, or typed.

const NAMES = /^(names?|players?|members?|contestants?|who|(player|member|full|user) ?names?)$/i;
const GARNETS = /^((starting |opening )?garnets?( ?\(.*\))?|balance|amount)$/i;
const NO_MEMBER = /^(```|(grand )?totals?:?$|sum:?$)/i;
const LIST_MARK = /^ *(\d+[.)]|[-*•]) +/gm;
const INVISIBLE = /[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

/** @typedef {{name: string, garnets?: number, fault?: string, ignored: string, isIn: boolean}} Row */

/** @type {(pasted: string, members: string[]) => Row[]} */
export function readRoster(pasted, members) {
  const lines = cellsOf(pasted.replace(INVISIBLE, "").replace(LIST_MARK, ""));
  const isOneList =
    lines.length === 1 && lines[0].every((cell) => !/^\W*\d/.test(cell) && !GARNETS.test(cell));
  const rows = isOneList ? lines[0].filter(Boolean).map((name) => [name]) : lines;
  // What stands above a header is a title.
  const headerAt = rows.findIndex((row) =>
    row.some((cell) => NAMES.test(cell) || GARNETS.test(cell)),
  );
  const [hasHeader, first = []] = [headerAt >= 0, rows[headerAt]];
  const body = rows.slice(headerAt + 1).filter((row) => !NO_MEMBER.test(row.find(Boolean) ?? ""));
  /** @param {number} column */
  const isNumbers = (column) =>
    body.some((row) => /\d/.test(row[column] ?? "")) &&
    body.every((row) => !/\p{L}/u.test(row[column] ?? ""));
  const columns = Array.from(
    { length: Math.max(0, ...rows.map((row) => row.length)) },
    (_, n) => n,
  );
  const hasText = columns.find((n) => !isNumbers(n) && body.some((row) => row[n]));
  const nameAt = columns.find((n) => hasHeader && NAMES.test(first[n] ?? "")) ?? hasText ?? 0;
  // Numbers to the left of the names are taken for a numbering, unless a header says otherwise.
  const garnetsAt = hasHeader
    ? first.findIndex((cell) => GARNETS.test(cell))
    : (columns.find((n) => n > nameAt && body.some((row) => /^\W*\d/.test(row[n] ?? ""))) ?? -1);

  const [known, seen] = [new Set(members.map(comparable)), new Set()];
  return body.map((row) => {
    const amount = row[garnetsAt] ?? "";
    const name = nameAt === garnetsAt ? "" : (row[nameAt] ?? "").replace(/\s+/g, " ");
    const garnets = amount ? wholeNumber(amount) : undefined;
    const faults = [
      !name && "The name is missing.",
      seen.has(comparable(name)) && "This name is here twice.",
      amount && garnets === undefined && `“${amount}” is no whole number of garnets.`,
    ];
    seen.add(comparable(name));
    return {
      name,
      garnets,
      fault: faults.find(Boolean) || undefined,
      ignored: row.filter((cell, n) => cell && n > nameAt && n !== garnetsAt).join(", "),
      isIn: known.has(comparable(name)),
    };
  });
}

/** @param {string} name */
const comparable = (name) => name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");

/** @param {string} cell With or without separators of thousands, in any country's way. */
function wholeNumber(cell) {
  const parts = cell
    .normalize("NFKC")
    .match(/^\+?(\d{1,3}(?:[,.'’ ]\d{3})+|\d+)(?:[.,]00?)?(?: garnets?)?$/i);
  return parts ? Number(parts[1].replace(/\D/g, "")) : undefined;
}

/** @param {string} pasted */
function cellsOf(pasted) {
  const oneLineEach = pasted.replace(/(^|[\t;,])"(?:[^"]|"")*"/gm, (cell) =>
    cell.replace(/[\r\n]+/g, " "),
  );
  const lines = oneLineEach.split(/\r\n?|\n/);
  /** @param {string} mark */
  const linesWith = (mark) =>
    lines.filter((line) => line.replace(/"[^"]*"/g, "").includes(mark)).length;
  const [separator] = ["\t", ";", ","].sort((a, b) => linesWith(b) - linesWith(a));
  const cell = new RegExp(
    `${separator} *(?:"((?:[^"]|"")*)" *(?=${separator}|$)|([^${separator}]*))`,
    "g",
  );
  return lines
    .map((line) =>
      [...`${separator}${line}`.matchAll(cell)].map(([, quoted, bare]) =>
        (quoted?.replaceAll('""', '"') ?? bare).trim(),
      ),
    )
    .filter((row) => row.some(Boolean));
}
