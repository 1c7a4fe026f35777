// A small picture of a game's goal, shown when it is not the usual one, or a search is estimating its way to it.

import { BoardView } from "./board.js";
import { make } from "./dom.js";

/** @param {Game} game */
export const hasUsualGoal = (game) => !game.start.includes("@");

export class GoalView {
  #board = new BoardView(null);
  element = make("span", "goal", "Goal", this.#board.element);

  /** @param {Game | undefined} game */
  show(game) {
    this.element.hidden = !game || (hasUsualGoal(game) && !game.search);
    if (!game || this.element.hidden) return;
    this.element.style.setProperty("--goal-rows", String(game.goal.length));
    this.element.style.setProperty("--goal-cols", String(game.goal[0].length));
    this.#board.show({ puzzle: game.puzzle, cells: game.goal, goal: game.goal });
  }
}
