// Why a search does what it does: the successors that it has made, the boards that are next, and in the end its path.

import { BoardView } from "./board.js";
import { count, make, setText } from "./dom.js";
import { FittedText } from "./fitted.js";

/** @type {Record<string, string>} */
const ARROWS = { up: "↑", down: "↓", left: "←", right: "→" };

/** A labelled row of small boards. */
class Strip {
  #label = make("span", "label");
  #list = make("span", "nodes");
  /** @type {{board: BoardView, figures: HTMLElement, element: HTMLElement}[]} */
  #items = [];

  /** @param {string} className */
  constructor(className) {
    this.element = make("span", `strip-of-boards ${className}`, this.#label, this.#list);
  }

  /**
   * @param {string} label
   * @param {Game} game
   * @param {SearchNode[] | undefined} nodes
   * @param {(node: SearchNode) => string} caption
   */
  show(label, { puzzle, goal, moves }, nodes, caption) {
    this.element.hidden = !nodes?.length;
    this.element.classList.toggle("long", (nodes?.length ?? 0) > 15);
    setText(this.#label, label);
    this.element.style.setProperty("--node-rows", String(goal.length));
    this.element.style.setProperty("--node-cols", String(goal[0].length));
    for (const { element } of this.#items.splice(nodes?.length ?? 0)) element.remove();
    nodes?.forEach((node, index) => {
      const { board, figures, element } = this.#items[index] ?? this.#add();
      board.show({ puzzle, goal, cells: node.cells });
      setText(figures, caption(node));
      element.className = `node ${node.kept === false ? "dropped" : ""} ${node.g === moves ? "reached" : ""}`;
    });
  }

  #add() {
    const [board, figures] = [new BoardView(null), make("span", "figures-of-node")];
    const item = { board, figures, element: make("span", "", board.element, figures) };
    this.#items.push(item);
    this.#list.append(item.element);
    return item;
  }
}

export class StepsView {
  #successors = new Strip("successors");
  #next = new Strip("next");
  #path = new Strip("path");
  #moves = new FittedText("path-moves");
  element = make("span", "steps", this.#successors.element, this.#next.element, this.#path.element, this.#moves.element);

  /**
   * @param {Game} game
   * @param {Search} search
   */
  show(game, { successors, next, path, path_moves: pathMoves = 0, limit }) {
    const figures = (/** @type {SearchNode} */ { g, h, f }) => `g ${g} h ${h}\nf ${f}`;
    const dropped = limit === null ? "seen" : "cut off";
    this.#successors.show("Its successors", game, successors, (node) => (node.kept ? figures(node) : dropped));
    this.#next.show("Waiting: the first is next", game, next, figures);
    const isWhole = path?.length === pathMoves;
    this.#path.show(`The path${isWhole ? "" : `: the first ${path?.length} of ${count(pathMoves, "move")}`}`, game, path, ({ last }) => last ?? "");
    this.#moves.element.hidden = !path?.length;
    this.#moves.show(`Path: ${path?.map(({ last = "" }) => ARROWS[last] ?? last).join(" ")}${isWhole ? "" : " …"}`);
    this.element.hidden = !next && !path?.length;
  }
}
