// Pasting a table. The server reads it, and its columns and effect are shown before it is applied.

import { call, Problem } from "../data/api.js";
import { ask, h, paragraphs } from "../ui.js";

/** @param {Schema} schema */
export const takesTable = (schema) => schema.properties?.table?.format === "table";

/**
 * Shows a table's dry run. Returns the request to send if the host agrees, or else null.
 * @type {(request: ApiRequest, label: string) => Promise<ApiRequest | null>}
 */
export async function agreedTable(request, label) {
  try {
    const { data } = await call({
      ...request,
      method: "POST",
      path: `${request.path}?dry_run=true`,
    });
    const effects = data.events.map((/** @type {FeedEvent} */ { text }) => text);
    return (await ask("Apply this table?", label, undefined, paragraphs(effects)))
      ? boundTo(data, request)
      : null;
  } catch (error) {
    const isNew = error instanceof Problem && !sameColumns(error.columns, request.body.columns);
    if (!isNew || !error.message.includes("column")) throw error;
    const columns = await askForColumns(error);
    return columns && agreedTable({ ...request, body: { ...request.body, columns } }, label);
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
async function askForColumns({ message, columns: guesses }) {
  const columns = { ...guesses };
  const inputs = Object.keys(columns).map((key) => {
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => Object.assign(columns, { [key]: target.value });
    const input = { oninput, list: "meanings", autocomplete: "off", defaultValue: columns[key] };
    return h(
      "label.field",
      { key },
      h("span", { dir: "auto" }, `Column “${key}”`),
      h("input", input),
    );
  });
  const meanings = new Set(["name", "message", "ignore", ...Object.values(columns)]);
  const suggestions = [...meanings].map((value) => h("option", { value }));
  const hint = "Each is a name, a message, something that players have, or to be ignored.";
  const body = [
    paragraphs([message, hint]),
    inputs,
    h("datalist", { id: "meanings" }, suggestions),
  ];
  return (await ask("What is in each column?", "Read it so", undefined, body)) ? columns : null;
}
