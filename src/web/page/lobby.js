// Choosing a puzzle, and the lists beside the stage.

import { BoardView, puzzleName } from "./board.js";
import { byId, clock, count, field, make, nameTag, refill, smallButton } from "./dom.js";

/** @import { Hall } from "./hall.js" */

const REFRESH_MS = 2000;
const GAMES_LISTED = 60;
/** @type {Record<string, {sizes: string[], preview: number[][]}>} */
const PUZZLES = {
  lights: { sizes: ["9", "6", "12", "3x3", "4x4", "5x5", "7x7"], preview: [[1, 0, 1], [0, 1, 1], [1, 1, 0]] },
  slide: { sizes: ["3x3", "2x3", "3x4", "4x4", "5x5"], preview: [[1, 2, 3], [5, 0, 6], [4, 7, 8]] },
};

/** @param {string} group */
const checked = (group) => /** @type {HTMLInputElement} */ (document.querySelector(`[name=${group}]:checked`)).value;

/** The words for what is chosen in the lobby. */
export const chosenPuzzle = () => `${checked("puzzle")} ${field("size").value} ${checked("level")}`.trim();

/** @param {Hall} hall */
export function setUpLobby(hall) {
  for (const [puzzle, { preview }] of Object.entries(PUZZLES)) {
    const board = new BoardView(null);
    board.show({ puzzle: /** @type {Game["puzzle"]} */ (puzzle), cells: preview });
    byId(`preview-${puzzle}`).append(board.element);
  }
  document.querySelectorAll("[name=puzzle]").forEach((radio) => radio.addEventListener("change", offerSizes));
  offerSizes();
  /** @type {Record<string, () => string>} */
  const commands = {
    play: () => "play",
    versus: () => `versus ${field("bot-kind").value}`,
    "watch-bot": () => `bot ${field("bot-kind").value}`,
    compare: () => "compare",
    "open-race": () => "race",
  };
  for (const [id, command] of Object.entries(commands)) {
    byId(id).addEventListener("click", () => hall.go(`${command()} ${chosenPuzzle()}`));
    hall.addEventListener("change", () => (field(id).disabled = !hall.offers.includes(command().split(" ")[0])));
  }
  const refresh = () => document.hidden || Promise.all([listGames(hall), listInvitations(hall)]);
  setInterval(refresh, REFRESH_MS);
  hall.addEventListener("arrive", refresh);
  byId("top-card").addEventListener("toggle", () => listTop(hall));
}

function offerSizes() {
  const option = (/** @type {string} */ size) => new Option(size.includes("x") ? size.replace("x", " × ") : `Row of ${size}`, size);
  byId("size").replaceChildren(...PUZZLES[checked("puzzle")].sizes.map(option));
}

/** @param {Hall} hall */
async function listGames(hall) {
  const { games = [] } = await hall.ask("games");
  const row = (/** @type {Game} */ game) =>
    make(
      "li",
      "",
      make("div", "", nameTag(game.player, game.bot && "bot"), make("small", "", `${puzzleName(game)} · ${count(game.moves, "move")}`)),
      smallButton("Watch", `Watch ${game.player}`, () => hall.go(`watch ${game.player}`)),
    );
  const rows = games.filter((game) => game.player !== hall.name).slice(0, GAMES_LISTED).map(row);
  refill(byId("games"), rows.length > 0 ? rows : [make("li", "soft", "Nobody else is playing yet.")]);
}

/** @param {Hall} hall */
async function listInvitations(hall) {
  if (byId("lobby").hidden) return;
  const { races = [], assigned, title, boards = 1, solved = 0, place } = await hall.ask("look");
  const invitation = (/** @type {string} */ text, /** @type {Node | string} */ button) => make("li", "card", text, button);
  const rows = races.map((race) =>
    invitation(
      `${race.host} ${race.status === "open" ? "has opened" : "is running"} a race on ${race.puzzle}: ${count(race.racers, "racer")}.`,
      smallButton("Join", `Join race ${race.id}`, () => hall.go(`join ${race.id}`)),
    ),
  );
  if (assigned) {
    const stand = solved === boards ? "You have solved it." : boards > 1 ? `You are on board ${solved + 1} of ${boards}.` : "";
    const play = smallButton("Play it", "Play it: the assigned puzzle", () => hall.go("play"));
    play.className = solved === boards ? "button" : "button main";
    rows.unshift(invitation(`The teacher has assigned ${title ? `${title}: ` : ""}${assigned}. ${stand}`, play));
  }
  byId("play").className = assigned && solved < boards ? "button" : "button main";
  if (place === "outside") rows.unshift(invitation("The door is closed. You will be let in when the teacher opens it.", ""));
  refill(byId("invitations"), rows);
}

/** @param {Hall} hall */
async function listTop(hall) {
  const { games = [] } = await hall.ask("top");
  const rows = games.flatMap((game, index) => {
    const figures = `${count(game.moves, "move")} · par ${game.par} · ${clock(game.seconds)}`;
    const row = make(
      "li",
      "",
      make("div", "", nameTag(game.player, game.bot && "bot"), make("small", "", figures)),
      smallButton("Replay", `Replay game ${game.id}`, () => hall.go(`replay ${game.id}`)),
    );
    return game.group === games[index - 1]?.group ? [row] : [make("li", "", make("h3", "", game.group ?? "")), row];
  });
  refill(byId("top"), rows.length > 0 ? rows : [make("li", "soft", "Solve a dealt board without help to be the first.")]);
}
