// One measure on one server, after two runs of warming up.
//   node drive.js MEASURE PORT [API_KEY]     With a key it is Atua, and without one boardgame.io.
//
//   actions   Nine players in turn, 270 actions, each awaited. Prints actions a second.
//   many      The same in 16 matches at once, with 45 actions in each.
//   followed  The same while all nine follow live. boardgame.io always pushes.
//   push20    Prints the seconds from the last answer until the last of 20 sockets has its result.
//   push50    The same for 50 players.

const { once } = require("node:events");
const http = require("node:http");
const { io } = require("socket.io-client");
const WebSocket = require("ws");

const [measure, port, apiKey] = process.argv.slice(2);
const ORDERS = [{ type: "destroy_own", prefer: "undesirable" }];
const agent = new http.Agent({ keepAlive: true });
const range = (count) => [...Array(count).keys()];

async function post(path, body, token) {
  const headers = { "Content-Type": "application/json", "Idempotency-Key": crypto.randomUUID() };
  if (token) headers.Authorization = `Bearer ${token}`;
  if (path.endsWith("/actions")) headers.Prefer = "return=minimal"; // As /play sends it.
  const request = http.request({ host: "127.0.0.1", port, path, method: "POST", headers, agent });
  const [response] = await once(request.end(JSON.stringify(body)), "response");
  const chunks = [];
  await once(
    response.on("data", (chunk) => chunks.push(chunk)),
    "end",
  );
  const text = Buffer.concat(chunks).toString();
  if (response.statusCode >= 300) throw new Error(text);
  return text && JSON.parse(text);
}

/** A socket's newest message, and a way to wait for one that passes a test. */
class Inbox {
  put = (message) => {
    this.newest = message;
    this.check?.();
  };

  until = (test) =>
    new Promise((resolve) => {
      this.check = () => this.newest && test(this.newest) && resolve();
      this.check();
    });
}

async function atua(game, count, settings) {
  const players = range(count).map((n) => ({ name: `Player ${n}` }));
  const made = await post("/v1/matches", { game, players, settings }, apiKey);
  const path = `/v1/matches/${made.match.id}`;
  await post(`${path}/start`, {}, made.host_token);
  const inboxes = [];
  for (const { token } of ["actions", "many"].includes(measure) ? [] : made.seats) {
    const [socket, inbox] = [new WebSocket(`ws://127.0.0.1:${port}/v1/live`), new Inbox()];
    socket.on("message", (text) => inbox.put(JSON.parse(text)));
    await once(socket, "open");
    socket.send(JSON.stringify({ type: "follow", id: made.match.id, credential: token }));
    await inbox.until(() => true);
    inboxes.push(inbox);
  }
  const act = (player, action) => post(`${path}/actions`, action, made.seats[player].token);
  return { act, inboxes };
}

async function boardgameIo(numPlayers) {
  const { matchID } = await post("/games/orders/create", { numPlayers });
  const [moves, inboxes] = [[], []];
  let done = 0;
  for (const playerID of range(numPlayers).map(String)) {
    const seat = { playerID, playerName: playerID };
    const { playerCredentials: credentials } = await post(`/games/orders/${matchID}/join`, seat);
    const socket = io(`http://127.0.0.1:${port}/orders`, {
      transports: ["websocket"],
      forceNew: true,
    });
    await once(socket.emit("sync", matchID, playerID, credentials, numPlayers), "sync");
    const payload = { type: "submit", args: [ORDERS], playerID, credentials };
    const inbox = new Inbox();
    socket.on("update", (_, state) => inbox.put(state));
    inboxes.push(inbox);
    moves.push(() =>
      socket.emit("update", { type: "MAKE_MOVE", payload }, done++, matchID, playerID),
    );
  }
  const arrival = (inbox) => inbox.until((state) => state._stateID === done);
  return { moves, inboxes, arrival };
}

/** Starts a match, and returns a function that makes one player act and waits for the answer. */
async function newMatch() {
  if (apiKey) {
    const { act } = await atua("romancing-the-stone", 9);
    return (player) => act(player, { type: "submit_orders", round: 1, orders: ORDERS });
  }
  const { moves, inboxes, arrival } = await boardgameIo(9);
  return (player) => moves[player]() && arrival(inboxes[player]);
}

async function actionsASecond() {
  const [count, actions] = measure === "many" ? [16, 45] : [1, 270];
  const matches = [];
  for (const _ of range(count)) matches.push(await newMatch());
  const play = async (turn) => {
    for (const number of range(actions)) await turn(number % 9);
  };
  const started = performance.now();
  await Promise.all(matches.map(play));
  return (1000 * count * actions) / (performance.now() - started);
}

async function secondsToPush(players) {
  const times = [];
  const timed = async (work) => {
    await new Promise((resolve) => setTimeout(resolve, 100));
    const started = performance.now();
    await Promise.all(work());
    times.push((performance.now() - started) / 1000);
  };
  if (apiKey) {
    const { act, inboxes } = await atua("i-never", players, { order: "listed" });
    for (const announcer of range(9)) {
      const round = announcer + 1;
      const answer = (player) => act(player, { type: "answer", round, have: player % 3 === 0 });
      const [last, ...others] = range(players).filter((player) => player !== announcer);
      await act(announcer, { type: "announce", round, statement: "I have never flown a kite" });
      for (const player of others) await answer(player);
      const hasResult = (inbox) => inbox.until(({ view }) => view.round > round);
      await timed(() => [answer(last), ...inboxes.map(hasResult)]);
    }
  } else {
    const { moves, inboxes, arrival } = await boardgameIo(players);
    for (const player of range(9)) await timed(() => moves[player]() && inboxes.map(arrival));
  }
  return times.sort((a, b) => a - b)[4];
}

(async () => {
  const followers = Number(measure.match(/^push(\d+)/)?.[1]);
  let figure;
  for (const _ of range(3))
    figure = await (followers ? secondsToPush(followers) : actionsASecond());
  console.log(figure);
  process.exit();
})();
