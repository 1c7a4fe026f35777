// A small picture of a game's goal, shown when it is not the usual one.

import { BoardView } from "./board.js";
import { make } from "./dom.js";

/** @param {Game} game */
export const hasUsualGoal = (game) => !game.start.includes("@");

export class GoalView {
  #board = new BoardView(null);
  element = make("span", "goal", "Goal", this.#board.element);

  /** @param {Game} game */
  show(game) {
    this.element.hidden = hasUsualGoal(game);
    if (this.element.hidden) return;
    this.element.style.setProperty("--goal-rows", String(game.goal.length));
    this.element.style.setProperty("--goal-cols", String(game.goal[0].length));
    this.#board.show({ puzzle: game.puzzle, cells: game.goal, goal: game.goal });
  }
}
