// One bot plays I Never for three people, with types generated from openapi.yaml.
//
//   npm ci && ATUA_URL=http://127.0.0.1:8000 ATUA_API_KEY=… npm start

import createClient from "openapi-fetch";
import type { components, paths } from "./atua.js";

type Schemas = components["schemas"];

const api = createClient<paths>({
  baseUrl: process.env.ATUA_URL,
  headers: { Authorization: `Bearer ${process.env.ATUA_API_KEY}` },
});

function ok<T>(answer: { data?: T; error?: Schemas["Problem"] }): T {
  if (answer.data === undefined) throw new Error(answer.error?.detail);
  return answer.data;
}

function choose(view: Schemas["MatchView"]): Schemas["AnyAction"] {
  const offer = view.legal_actions[0];
  switch (offer?.type) {
    case "announce":
      return { type: "announce", round: offer.round, statement: "I never wrote a bot" };
    case "answer":
      return { type: "answer", round: offer.round, have: Math.random() < 0.7 };
    default:
      throw new Error(`Nothing to do in round ${view.round}`);
  }
}

const players = ["Ana", "Bo", "Cy"].map((name) => ({ name }));
const created = ok(
  await api.POST("/v1/matches", { body: { game: "i-never", players, settings: { coins: 1 } } }),
);
const path = { match_id: created.match.id };
let view = ok(await api.POST("/v1/matches/{match_id}/start", { params: { path } }));

for (let player; (player = view.waiting_for?.[0]);) {
  const header = { "Atua-Player": player, "Idempotency-Key": crypto.randomUUID() };
  const params = { path, header };
  const theirs = ok(await api.GET("/v1/matches/{match_id}", { params }));
  view = ok(await api.POST("/v1/matches/{match_id}/actions", { params, body: choose(theirs) }));
}

for (let after: string | undefined, more = true; more;) {
  const params = { path, query: { after } };
  const page: Schemas["EventList"] = ok(await api.GET("/v1/matches/{match_id}/events", { params }));
  for (const event of page.data) {
    console.log(event.text);
    if (event.type === "match_finished") console.log("Winners:", ...event.data.result.winners);
  }
  [after, more] = [page.next_cursor, page.has_more];
}
