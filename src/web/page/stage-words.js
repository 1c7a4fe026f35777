// What the page says of the game or race in view.

import { puzzleName } from "./board.js";
import { count } from "./dom.js";
import { hasUsualGoal } from "./goal.js";
import { playerOf } from "./search.js";
import { raceState } from "./standings.js";

/** @import { Hall } from "./hall.js" */

/** @param {Hall} hall */
export function title({ scene: { race, boards, assigned }, own }) {
  if (race) return race.heading;
  if (!boards[0]) return "Waiting for a game";
  if (assigned) return assigned.boards > 1 ? `${assigned.name}, board ${assigned.board} of ${assigned.boards}` : assigned.name;
  if (boards[0].replay) return `Replay of ${boards[0].player}'s game`;
  return own ? puzzleName(own) : `Watching: ${puzzleName(boards[0])}`;
}

/** @param {Hall} hall */
export function subtitle(hall) {
  const { race, boards } = hall.scene;
  if (race?.kind === "duel" && race.status === "finished") return race.rule;
  if (race) return `${race.rule} · ${raceState(race, hall.secondsSinceReceived(race))}`;
  if (boards[0]?.replay) return "This game is over. You are seeing its moves again.";
  return hall.own?.status === "playing" ? rules(hall.own) : "";
}

/** @param {Hall} hall */
export function verdict({ scene, own, name }) {
  const { race, boards, assigned, note } = scene;
  if (race?.kind === "duel" && race.status === "finished") return race.state;
  const ofRace = race && race.kind !== "compare" && raceVerdict(race, name, own);
  if (ofRace) return ofRace;
  const game = own ?? (race ? undefined : boards[0]);
  const ending = own && assigned?.left === 0 ? ` That finishes ${assigned.name}.` : "";
  if (game?.status === "solved") return `Solved in ${count(game.moves, "move")}${game.moves === game.par ? ", exactly par" : ""}!${ending}`;
  const failures = boards.filter(({ search }) => search?.done && search.outcome !== "found");
  if (failures.length > 0) return failures.map((failed) => `${playerOf(failed)} ${failed.search?.verdict}`).join("\n");
  if (game?.status === "abandoned") return `${game.player} stopped here.`;
  if (game?.solvable === false) return `This board is a dead end: no moves can solve it.${ending}`;
  // The note is left out for a search, whose name and pictures say more.
  return race?.status === "finished" || boards.some(({ search }) => search) ? "" : note;
}

/**
 * @param {Race} race
 * @param {string} name
 * @param {Game | undefined} own
 */
function raceVerdict({ kind, standings, status, racers, rounds, fewest }, name, own) {
  const winners = standings.filter(({ place, solved }) => place === 1 && solved > 0).map(({ player }) => player);
  const place = standings.find(({ player }) => player === name)?.place;
  const isSettled = status === "finished" || (rounds === 1 && !fewest);
  if (winners.includes(name) && isSettled) return winners.length > 1 ? "You share first place!" : `You won the ${kind === "duel" ? "duel" : "race"}!`;
  const winner = winners.length > 0 && isSettled ? `${winners[0]}${winners.length > 1 ? ` and ${winners.length - 1} more have` : " has"} won.` : "";
  if (status === "finished") return `${winner || "The race is over."}${place ? ` You placed ${place} of ${racers}.` : ""}`;
  return winner && own?.status === "playing" ? `${winner} You can still finish.` : "";
}

/** Says why the board is a dead end, or what the game does not count for. @param {Hall} hall */
export function footnote({ own, scene, account }) {
  const deadEnd = (own ?? scene.boards[0])?.dead_end ?? "";
  if (scene.assigned) return `${deadEnd} ${account === "guest" ? "You are a guest, so this counts only after you log in." : ""}`.trim();
  if (own?.status !== "solved" || scene.race?.kind === "duel") return deadEnd;
  if (own.assisted) return "You had help, so this game does not count for the top list.";
  if (!hasUsualGoal(own)) return "The top list has only games with the usual goal.";
  if (!own.fresh) return "This game does not count for the top list. Only a first try at a board that was dealt at random does.";
  return own.par === null ? "This board has no proven par, so the game does not count for the top list." : "";
}

/** @param {Game} game */
function rules(game) {
  const { puzzle, start, goal } = game;
  let aim = "Match the goal.";
  if (hasUsualGoal(game)) aim = puzzle === "slide" ? "Put the tiles in order." : "Turn every light on.";
  else if (puzzle === "lights" && !goal.flat().includes(1)) aim = "Turn every light off.";
  if (puzzle === "slide") return `${aim} Tap a tile next to the gap, or move the gap with the arrow keys.`;
  if (start.startsWith("lights-single")) return `${aim} A press flips that light.`;
  if (start.startsWith("lights-coin")) return `${aim} A press sets that light by a coin toss.`;
  return `${aim} A press flips that light and its neighbours.`;
}
