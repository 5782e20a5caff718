// Pasting a table. The server reads it, and its columns and effect are shown before it is applied.

import { call, Problem } from "../data/api.js";
import { drawWords } from "../figures.js";
import { ask, h, paragraphs } from "../ui.js";
import { fieldsOf } from "./schema.js";

/** Returns whether a form has a pasted range, or a game file. @type {(schema: Schema, body: Json) => boolean} */
export const hasPaste = (schema, body) =>
  fieldsOf(schema).some(
    ([name, { format }]) => format === "game-file" || (format === "table" && body[name]),
  );

/**
 * Shows a paste's dry run. Returns the request to send if the host agrees, or else null.
 * @type {(request: ApiRequest, label: string, question: string) => Promise<ApiRequest | null>}
 */
export async function agreedPaste(request, label, question) {
  try {
    const path = `${request.path}?dry_run=true`;
    const { data } = await call({ ...request, method: "POST", path });
    const agrees = await ask(question, label, undefined, data.events.map(drawWords));
    return agrees ? boundTo(data, request) : null;
  } catch (error) {
    // A blind host gets no dry run.
    if (error instanceof Problem && error.code === "forbidden") {
      return (await ask(question, label)) ? request : null;
    }
    const isNew = error instanceof Problem && !sameColumns(error.columns, request.body.columns);
    if (!isNew || !error.message.includes("column")) throw error;
    const columns = await askForColumns(error);
    const body = { ...request.body, columns };
    return columns && agreedPaste({ ...request, body }, label, question);
  }
}

/**
 * Returns the request, bound so that the server refuses it unless it does what the dry run showed.
 * @type {(dryRun: Schemas["DryRun"], request: ApiRequest) => ApiRequest}
 */
export const boundTo = ({ preview }, request) => ({
  ...request,
  path: `${request.path}?preview=${preview}`,
});

/** @type {(guessed: Json, given: Json) => boolean} */
const sameColumns = (guessed, given) =>
  Object.entries(guessed ?? {}).every(([key, meaning]) => given?.[key] === meaning);

/** @type {(problem: Problem) => Promise<Record<string, string> | null>} */
async function askForColumns({ message, columns: guesses, meanings: values }) {
  const columns = { ...guesses };
  const inputs = Object.keys(columns).map((key) => {
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => Object.assign(columns, { [key]: target.value });
    const input = { oninput, list: "meanings", autocomplete: "off", defaultValue: columns[key] };
    return h("label.field", { key }, h("span", {}, `Column “${key}”`), h("input", input));
  });
  const meanings = new Set(["name", "message", "ignore", ...values, ...Object.values(columns)]);
  const suggestions = [...meanings].map((value) => h("option", { value }));
  const hint = `Write one of these for each: ${[...meanings].join(", ")}.`;
  const datalist = h("datalist", { id: "meanings" }, suggestions);
  const body = [paragraphs([message, hint]), inputs, datalist];
  return (await ask("What is in each column?", "Read it so", undefined, body)) ? columns : null;
}
