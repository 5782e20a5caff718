// The box for a whole number. It is a text box, since a browser's own number box drops a typed
// comma in silence, and so turns 5,00 into 500.

const WHOLE_NUMBER = /^([-+]?) ?(\d{1,15}|\d{1,3}(?:[, '’]\d{3})+)(?:[.,]0{0,2})?$/;

/**
 * Parses a whole number, but not an ambiguous one such as 1.000.
 * @type {(typed: string) => number | undefined}
 */
function wholeNumber(typed) {
  const parts = typed.normalize("NFKC").trim().replace(/^[−–]/, "-").match(WHOLE_NUMBER);
  return parts ? Number(parts[1] + parts[2].replace(/\D/g, "")) || 0 : undefined;
}

/**
 * Returns the attributes of a number's input. Text that is not a number is stored as it was typed,
 * and the browser then refuses to submit the form.
 * @type {(schema: Schema, value: Json, set: (value: Json) => void) => Record<string, Json>}
 */
export function numberBox({ minimum = -Infinity, maximum = Infinity, type }, value, set) {
  /** @param {string} typed */
  const read = (typed) => {
    const number = type === "number" ? Number(typed.replace(",", ".")) : wholeNumber(typed);
    return typed.trim() ? (Number.isFinite(number) ? number : typed) : undefined;
  };
  const fault =
    (typeof value === "string" && `“${value}” is not clearly a whole number. Use digits alone.`) ||
    (value < minimum && `It must be at least ${minimum}.`) ||
    (value > maximum && `It must be at most ${maximum}.`);
  return {
    role: "spinbutton",
    inputmode: minimum >= 0 && type !== "number" && "numeric", // That keypad has no minus sign.
    autocomplete: "off",
    value: String(value ?? ""),
    means: (/** @type {string} */ typed) => read(typed) === value,
    validity: fault || "",
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => set(read(target.value)),
  };
}
