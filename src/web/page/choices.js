// The puzzles and bots that the pages offer, with the words that ask for them.

import { Problem } from "./dialogs.js";
import { checkbox, make } from "./dom.js";

/** @param {number} from @param {number} to */
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
const GRIDS = range(2, 10).flatMap((rows) => range(2, 10).map((cols) => `${rows}x${cols}`));
/** @type {Record<string, {sizes: string[], others: string[], goals: Record<string, string>}>} */
export const PUZZLES = {
  lights: {
    sizes: ["9", "6", "12", "3x3", "4x4", "5x5", "7x7"],
    others: [...range(1, 64).map(String), ...GRIDS],
    goals: { "": "All on", "goal off": "All off" },
  },
  slide: {
    sizes: ["3x3", "2x3", "3x4", "4x4", "5x5"],
    others: GRIDS,
    goals: { "": "Gap last", "goal blank-first": "Gap first", "goal spiral": "Spiral" },
  },
};

export const BOTS = [["random", "Random bot"], ["greedy", "Greedy bot"], ["solver", "Solver bot"]];
export const SEARCHES = [
  ["bfs", "Breadth-first search"],
  ["dfs", "Depth-first search"],
  ["iddfs", "Iterative deepening"],
  ["best-first", "Best-first search"],
  ["astar-misplaced", "A*, misplaced"],
  ["astar-manhattan", "A*, Manhattan"],
  ["idastar", "IDA*"],
];
export const SPEEDS = ["0.5", "1", "2", "5", "10", "50", "100", "1000", "10000", "max"];

/** @param {string} speed */
export const speedInWords = (speed) => (speed === "max" ? "flat out" : `${Number(speed).toLocaleString("en")} a second`);

/**
 * @param {HTMLSelectElement} sizeMenu
 * @param {HTMLSelectElement} goalMenu
 * @param {string} puzzle
 */
export function offerSizesAndGoals(sizeMenu, goalMenu, puzzle) {
  const option = (/** @type {string} */ size) => new Option(size.includes("x") ? size.replace("x", " × ") : `Row of ${size}`, size);
  const { sizes, others, goals } = PUZZLES[puzzle];
  goalMenu.replaceChildren(...Object.entries(goals).map(([words, name]) => new Option(name, words)));
  const more = Object.assign(document.createElement("optgroup"), { label: "Other sizes" });
  more.append(...others.filter((size) => !sizes.includes(size)).map(option));
  sizeMenu.replaceChildren(...sizes.map(option), more);
}

/** A pasted board may have each row on a line of its own, and a command is one line. @param {string} typed */
export const onOneLine = (typed) => typed.split(/[\r\n]+/).map((line) => line.trim()).filter(Boolean).join(" / ");

/**
 * Adds the goal from a menu to a typed board, unless the text has a goal of its own.
 * @param {string} typed
 * @param {string} goal
 */
export const withGoal = (typed, goal) => (goal && !/goal|>/i.test(typed) ? `${typed} ${goal}` : typed);

/** @param {string[]} ticked */
export function botChooser(ticked) {
  const choices = [...BOTS, ...SEARCHES].map(([bot, name]) => ({ bot, ...checkbox(name, ticked.includes(bot)) }));
  const boxes = make("div", "checks", ...choices.map(({ element }) => element));
  return {
    element: make("fieldset", "", make("legend", "", "One bot, or up to six side by side"), boxes),
    chosen() {
      const bots = choices.filter(({ box }) => box.checked).map(({ bot }) => bot);
      if (bots.length === 0) throw new Problem("Choose a bot.");
      return bots;
    },
  };
}
