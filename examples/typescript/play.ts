// One bot plays I Never for three people, with types generated from openapi.yaml.
//
//   npm ci && ATUA_URL=http://127.0.0.1:8000 ATUA_API_KEY=… npm start

import createClient from "openapi-fetch";
import WebSocket from "ws"; // Browsers, and Node.js from 22 on, have their own.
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

const socket = new WebSocket(ok(await api.GET("/v1/live")).url);
const follow: Schemas["LiveRequest"] = {
  type: "follow",
  id: created.match.id,
  credential: created.spectator_token,
  after: "",
};
socket.onopen = () => socket.send(JSON.stringify(follow));
socket.onmessage = ({ data }) => {
  const message: Schemas["LiveMessage"] = JSON.parse(String(data));
  if (message.type === "problem") throw new Error(message.detail);
  if (message.type !== "update") return;
  for (const event of message.events) {
    console.log(event.text);
    if (event.type !== "match_finished") continue;
    console.log("Winners:", ...event.data.result.winners);
    socket.close();
  }
};

let view = ok(await api.POST("/v1/matches/{match_id}/start", { params: { path } }));

while (view.waiting_for?.length) {
  const [player] = view.waiting_for;
  const header = { "Atua-Player": player, "Idempotency-Key": crypto.randomUUID() };
  const params = { path, header };
  const theirs = ok(await api.GET("/v1/matches/{match_id}", { params }));
  view = ok(await api.POST("/v1/matches/{match_id}/actions", { params, body: choose(theirs) }));
}
