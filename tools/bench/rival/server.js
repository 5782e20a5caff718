// boardgame.io at its fastest, with a game of nine secret hands: node server.js PORT [FOLDER]

const http = require("node:http");
const { ActivePlayers } = require("boardgame.io/core");
const { FlatFile, Server } = require("boardgame.io/server");

const [port, dir] = process.argv.slice(2);
const seat = () => ({ charms: { desirable: 5, undesirable: 5 }, garnets: 0, orders: null });
const game = {
  name: "orders",
  disableUndo: true,
  setup: ({ ctx }) => ({ seats: Array.from({ length: ctx.numPlayers }, seat) }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: {
    submit: {
      move: ({ G, playerID }, orders) => {
        G.seats[playerID].orders = orders;
      },
      ignoreStaleStateID: true,
      client: false,
    },
  },
  playerView: ({ G, playerID }) => ({ you: G.seats[playerID] }),
};

// It has no setting for the address, and would listen on every interface.
const { listen } = http.Server.prototype;
http.Server.prototype.listen = function (port, ready) {
  return listen.call(this, port, "127.0.0.1", ready);
};

// Every two minutes its store would read all files to find expired ones, and crash at one that is
// half written. Nothing expires here.
const stopScanning = () => dir && require("node-persist").stopExpiredKeysInterval();

const server = Server({ games: [game], db: dir && new FlatFile({ dir }), origins: [] });
server.run(Number(port), stopScanning);
