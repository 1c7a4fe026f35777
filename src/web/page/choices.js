// The puzzles and bots that the pages offer, with the words that ask for them.

/** @param {number} from @param {number} to */
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
const GRIDS = range(2, 10).flatMap((rows) => range(2, 10).map((cols) => `${rows}x${cols}`));
/** @type {Record<string, {sizes: string[], others: string[], goals: Record<string, string>, preview: number[][]}>} */
export const PUZZLES = {
  lights: {
    sizes: ["9", "6", "12", "3x3", "4x4", "5x5", "7x7"],
    others: [...range(1, 64).map(String), ...GRIDS],
    goals: { "": "All on", "goal off": "All off" },
    preview: [[1, 0, 1], [0, 1, 1], [1, 1, 0]],
  },
  slide: {
    sizes: ["3x3", "2x3", "3x4", "4x4", "5x5"],
    others: GRIDS,
    goals: { "": "Gap last", "goal blank-first": "Gap first", "goal spiral": "Spiral" },
    preview: [[1, 2, 3], [5, 0, 6], [4, 7, 8]],
  },
};

export const BOTS = [["random", "Random bot"], ["greedy", "Greedy bot"], ["solver", "Solver bot"]];
export const SEARCHES = [
  ["bfs", "Breadth-first search"],
  ["dfs", "Depth-first search"],
  ["iddfs", "Iterative deepening"],
  ["best-first", "Best-first search"],
  ["astar-misplaced", "A*, misplaced"],
  ["astar-manhattan", "A*, Manhattan distance"],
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
