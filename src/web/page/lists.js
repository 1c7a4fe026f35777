// The lists beside the stage: who is playing, the top list, and one's own games.

import { puzzleName } from "./board.js";
import { byId, clock, count, make, nameTag, replaceRows, smallButton } from "./dom.js";

/** @import { Hall } from "./hall.js" */

const LIVE_MS = 2000;
/** Stored games are asked for less often, so that a class of 300 stays within the hall's allowance. */
const STORED_MS = 15000;
const GAMES_LISTED = 60;

/** @param {Hall} hall */
export function setUpLists(hall) {
  const live = () => document.hidden || listGames(hall);
  const stored = () => {
    if (document.hidden) return;
    if (byId("top-card").hasAttribute("open")) listTop(hall);
    if (byId("mine-card").hasAttribute("open")) listMine(hall);
  };
  setInterval(live, LIVE_MS);
  setInterval(stored, STORED_MS);
  hall.addEventListener("arrive", live);
  hall.addEventListener("arrive", stored);
  hall.addEventListener("person", () => {
    byId("mine").replaceChildren();
    stored();
  });
  byId("top-card").addEventListener("toggle", stored);
  byId("mine-card").addEventListener("toggle", stored);
  let wasPlaying = false;
  hall.addEventListener("change", () => {
    const isPlaying = hall.own?.status === "playing";
    if (wasPlaying && !isPlaying) stored();
    wasPlaying = isPlaying;
  });
}

/**
 * A list that cannot be fetched keeps what it had, and does not claim to be empty.
 * @param {string} id
 * @param {Reply} reply
 * @param {(games: Game[]) => HTMLElement[]} rowsOf
 * @param {string} ifEmpty
 */
function show(id, reply, rowsOf, ifEmpty) {
  if (!reply.games && byId(id).querySelector("button")) return;
  const rows = rowsOf(reply.games ?? []);
  // The server adds a message while the newest games are not saved.
  if (reply.games && reply.message) rows.unshift(make("li", "soft", reply.message));
  replaceRows(byId(id), rows.length > 0 ? rows : [make("li", "soft", reply.games ? ifEmpty : "This cannot be fetched just now.")]);
}

/**
 * @param {Node | string} heading
 * @param {string} facts
 * @param {HTMLElement} button
 */
const row = (heading, facts, button) => make("li", "", make("div", "", heading, make("small", "", facts)), button);

/**
 * @param {Hall} hall
 * @param {Game} game
 */
const replayButton = (hall, game) => smallButton("Replay", `Replay game ${game.id}`, () => hall.confirmAndChangeScene(`replay ${game.id}`));

/** @param {Hall} hall */
async function listGames(hall) {
  const entry = (/** @type {Game} */ game) =>
    row(
      nameTag(game.player, game.bot && "bot"),
      `${puzzleName(game)} · ${count(game.moves, "move")}`,
      smallButton("Watch", `Watch ${game.player}`, () => hall.confirmAndChangeScene(`watch ${game.player}`)),
    );
  const others = (/** @type {Game[]} */ games) => games.filter((game) => game.player !== hall.name).slice(0, GAMES_LISTED).map(entry);
  show("games", await hall.sendLine("games"), others, "Nobody else is playing yet.");
}

/** Shows the top list. Each group has its people, and then its best bot to measure up to. @param {Hall} hall */
async function listTop(hall) {
  const groupOf = (/** @type {Game} */ game) => [puzzleName(game), game.group?.split(", ")[1]].filter(Boolean).join(", ");
  const entry = (/** @type {Game} */ game) =>
    row(nameTag(game.player, game.bot && "bot"), `${count(game.moves, "move")} · par ${game.par} · ${clock(game.seconds)}`, replayButton(hall, game));
  const groups = (/** @type {Game[]} */ games) =>
    [...new Set(games.map(groupOf))].flatMap((group) => {
      const inIt = games.filter((game) => groupOf(game) === group);
      const shown = [...inIt.filter((game) => !game.bot), ...inIt.filter((game) => game.bot).slice(0, 1)];
      return [make("li", "", make("h3", "", group)), ...shown.map(entry)];
    });
  show("top", await hall.sendLine("top"), groups, "Solve a dealt board without help to be the first.");
}

/** @param {Hall} hall */
async function listMine(hall) {
  const entry = (/** @type {Game} */ game) => {
    const facts = [game.status === "solved" ? "solved" : "not finished", count(game.moves, "move"), game.assisted && "with help"];
    return row(puzzleName(game), facts.filter(Boolean).join(" · "), replayButton(hall, game));
  };
  show("mine", await hall.sendLine("history"), (games) => games.slice(0, GAMES_LISTED).map(entry), "You have not finished a game yet.");
}
