// Reading a roster that was pasted from a spreadsheet, or typed.

const NAMES = /^(names?|players?|members?|contestants?|who|(player|member|full|user) ?names?)$/i;
const GARNETS = /^((starting |opening )?garnets?( ?\(.*\))?|balance|amount)$/i;
const INVISIBLE = /[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

/** @typedef {{name: string, garnets?: number, fault?: string, isIn: boolean}} Row */

/** @type {(pasted: string, members: string[]) => Row[]} */
export function readRoster(pasted, members) {
  const rows = cellsOf(pasted.replace(INVISIBLE, ""));
  const [first = []] = rows;
  const hasHeader = first.some((cell) => NAMES.test(cell) || GARNETS.test(cell));
  const body = rows.slice(Number(hasHeader));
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
    const [name = "", amount = ""] = [row[nameAt], row[garnetsAt]];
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
  const unquoted = pasted.replace(/"[^"]*"/g, "");
  const separator = ["\t", ";", ","].find((each) => unquoted.includes(each)) ?? "\t";
  const cell = new RegExp(
    `${separator} *(?:"((?:[^"]|"")*)" *(?=${separator}|$)|([^${separator}]*))`,
    "g",
  );
  return pasted
    .split(/\r\n?|\n/)
    .map((line) =>
      [...`${separator}${line}`.matchAll(cell)].map(([, quoted, bare]) =>
        (quoted?.replaceAll('""', '"') ?? bare).trim(),
      ),
    )
    .filter((row) => row.some(Boolean));
}
