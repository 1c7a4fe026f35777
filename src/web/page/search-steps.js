// Why a search does what it does: the successors that it has made, the boards that are next, and in the end its path.

import { BoardView } from "./board.js";
import { count, make, setText } from "./dom.js";
import { FittedText, smallestText } from "./fitted.js";

/** @type {Record<string, string>} */
const ARROWS = { up: "↑", down: "↓", left: "←", right: "→" };

/** @type {Record<string, string>} */
const DROPPED = { seen: "seen", back: "back", cut: "cut off" };
/** The share of a small board's cell that a tile's number takes. The style sheet has the same number. */
const DIGIT_SHARE = 0.66;
/** The sizes of a small board's cell, in pixels. */
const CELL = { largest: 56, smallestLight: 6, step: 0.88 };
/** Where even the smallest boards do not fit, the successors go first, and then the last of the other boards. */
const FALLBACKS = [{ successors: true, most: Infinity }, ...[Infinity, 20, 10, 4, 3, 2, 1].map((most) => ({ successors: false, most }))];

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

  /** @param {number} most */
  showAtMost(most) {
    this.#items.forEach(({ element }, index) => (element.hidden = index >= most));
    this.element.classList.toggle("shortened", this.#items.length > most);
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
  /** @type {Game | undefined} */
  #game;
  /** @type {{fallback: number, cell: number} | undefined} How the boards are made to fit, if they have to. */
  #layout;

  /** Has the boards take what room the style sheet gives this view, and no more. */
  fitToItsBox() {
    this.#layout = { fallback: 0, cell: CELL.largest };
    new ResizeObserver(() => this.#fit(true)).observe(this.element);
  }

  /** @param {boolean} mayGrow Otherwise the boards only shrink, so that they keep their size from step to step. */
  #fit(mayGrow) {
    const { element } = this;
    if (!this.#layout || element.hidden) return;
    if (mayGrow) this.#layout = { fallback: 0, cell: CELL.largest };
    const layout = this.#layout;
    const smallest = this.#game?.puzzle === "slide" ? Math.max(smallestText() / DIGIT_SHARE, CELL.smallestLight) : CELL.smallestLight;
    for (;;) {
      const { successors, most } = FALLBACKS[layout.fallback];
      element.style.setProperty("--node-cell", `${layout.cell}px`);
      element.classList.toggle("without-successors", !successors);
      for (const strip of [this.#next, this.#path]) strip.showAtMost(most);
      if (element.scrollHeight <= element.clientHeight + 1 && element.scrollWidth <= element.clientWidth + 1) return;
      if (layout.cell > smallest) layout.cell = Math.max(smallest, layout.cell * CELL.step);
      else if (layout.fallback + 1 < FALLBACKS.length) Object.assign(layout, { fallback: layout.fallback + 1, cell: CELL.largest });
      else return;
    }
  }

  /**
   * @param {Game} game
   * @param {Search} search
   */
  show(game, { successors, next, path, path_moves: pathMoves = 0 }) {
    const isAnotherScene = game.id !== this.#game?.id || game.search?.done !== this.#game.search?.done;
    this.#game = game;
    const figures = (/** @type {SearchNode} */ { g, h, f }) => `g ${g} h ${h}\nf ${f}`;
    this.#successors.show("Its successors", game, successors, (node) => (node.dropped ? DROPPED[node.dropped] : figures(node)));
    this.#next.show("Waiting: the first is next", game, next, figures);
    const isWhole = path?.length === pathMoves;
    this.#path.show(`The path${isWhole ? "" : `: the first ${path?.length} of ${count(pathMoves, "move")}`}`, game, path, ({ last }) => last ?? "");
    this.#moves.element.hidden = !path?.length;
    this.#moves.show(`Path: ${path?.map(({ last = "" }) => ARROWS[last] ?? last).join(" ")}${isWhole ? "" : " …"}`);
    this.element.hidden = !next && !path?.length;
    this.#fit(isAnotherScene);
  }
}
