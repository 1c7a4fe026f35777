// One board on the page. Its cells are made once and then only moved or lit, so that they can animate.

import { make, setAria } from "./dom.js";

/** @type {Record<string, [number, number]>} */
const STEPS = { up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1] };

/** @param {KeyboardEvent} event */
export const arrowOf = (event) =>
  event.key.startsWith("Arrow") && !event.altKey && !event.metaKey ? event.key.slice(5).toLowerCase() : null;

/** @param {Pick<Game, "puzzle" | "cells">} game */
export function puzzleName({ puzzle, cells }) {
  if (puzzle === "slide") return `${cells.flat().length - 1}-puzzle`;
  return cells.length === 1 ? `Lights-On, row of ${cells[0].length}` : `Lights-On, ${cells.length}×${cells[0].length}`;
}

/** @param {Game} game */
export function describe({ puzzle, cells }) {
  const word = (/** @type {number} */ cell) => (puzzle === "lights" ? ["off", "on"][cell] : cell || "gap");
  return cells.map((row) => row.map(word).join(" ")).join("; ");
}

/** Tells each board the size of its room, as container units would where a browser has them. */
const measurer = new ResizeObserver((rooms) => {
  for (const { target, contentRect } of rooms) {
    if (!target.isConnected) measurer.unobserve(target);
    const { style } = /** @type {HTMLElement} */ (target);
    style.setProperty("--width", `${contentRect.width}px`);
    style.setProperty("--height", `${contentRect.height}px`);
  }
});

export class BoardView {
  #board = make("span", "board");
  element = make("span", "room", this.#board);
  /** @type {HTMLElement[]} The cells, indexed by position for lights and by number for tiles. */
  #cells = [];
  /** @type {number[][]} */
  #rows = [];
  #shape = "";
  #across = 1;

  /** @param {((move: string) => void) | null} onMove Null for a board that is only watched. */
  constructor(onMove) {
    this.onMove = onMove;
    measurer.observe(this.element);
    this.#board.setAttribute("role", onMove ? "group" : "img");
    this.#board.addEventListener("keydown", (event) => this.#moveFocus(event));
  }

  /** @param {Pick<Game, "puzzle" | "cells"> & Partial<Game>} game */
  show(game) {
    this.#rows = game.cells;
    const shape = `${game.puzzle} ${game.cells.length} ${game.cells[0].length}`;
    if (shape !== this.#shape) this.#build(game.puzzle);
    this.#shape = shape;
    this.#board.className = `board ${game.status ?? ""}`;
    setAria(this.#board, { label: puzzleName(game) + (this.onMove ? "" : `: ${describe(/** @type {Game} */ (game))}`) });
    const values = game.cells.flat();
    const goal = game.goal?.flat();
    values.forEach((value, index) => {
      if (game.puzzle === "lights") this.#showLight(index, value === 1, game.last === this.#lightName(index));
      else if (value !== 0) this.#placeTile(value, index, values.indexOf(0), value === (goal?.[index] ?? index + 1));
    });
  }

  /** @param {string} move */
  hint(move) {
    const values = this.#rows.flat();
    const step = STEPS[move];
    const tile = step && values[values.indexOf(0) + step[0] * this.#across + step[1]];
    const cell = tile ? this.#cells[tile - 1] : this.#cells.find((_, index) => this.#lightName(index) === move);
    cell?.classList.add("hinted");
    return { cell, words: tile ? `slide tile ${tile}` : `press light ${move}` };
  }

  /** @param {string} puzzle */
  #build(puzzle) {
    const [down, across] = [this.#rows.length, this.#rows[0].length];
    this.#across = across;
    this.#board.style.setProperty("--rows", String(down));
    this.#board.style.setProperty("--cols", String(this.#across));
    this.#cells = Array.from({ length: down * across - Number(puzzle === "slide") }, (_, index) => {
      const move = puzzle === "slide" ? String(index + 1) : this.#lightName(index);
      const cell = make(this.onMove ? "button" : "span", "", make("span", "", move));
      cell.addEventListener("click", () => cell.getAttribute("aria-disabled") === "true" || this.onMove?.(move));
      if (this.onMove && puzzle === "lights") cell.tabIndex = index === 0 ? 0 : -1;
      return cell;
    });
    this.#board.replaceChildren(...this.#cells);
  }

  /** @param {number} index */
  #lightName(index) {
    const across = this.#rows[0].length;
    if (this.#rows.length === 1) return String(index);
    return String.fromCharCode(97 + (index % across)) + (Math.floor(index / across) + 1);
  }

  /**
   * @param {number} index
   * @param {boolean} on
   * @param {boolean} last
   */
  #showLight(index, on, last) {
    const cell = this.#cells[index];
    cell.className = `cell light${on ? " on" : ""}${last ? " last" : ""}`;
    if (this.onMove) setAria(cell, { label: `Light ${this.#lightName(index)}`, pressed: on });
  }

  /**
   * @param {number} tile
   * @param {number} index
   * @param {number} gap
   * @param {boolean} isHome
   */
  #placeTile(tile, index, gap, isHome) {
    const cell = this.#cells[tile - 1];
    const [row, col] = [Math.floor(index / this.#across), index % this.#across];
    cell.className = `cell tile${isHome ? " home" : ""}`;
    cell.style.setProperty("--row", String(row));
    cell.style.setProperty("--col", String(col));
    if (!this.onMove) return;
    const free = Math.abs(row - Math.floor(gap / this.#across)) + Math.abs(col - (gap % this.#across)) === 1;
    setAria(cell, { label: `Tile ${tile}, row ${row + 1}, column ${col + 1}`, disabled: !free });
    cell.tabIndex = free ? 0 : -1;
  }

  /** The lights are one stop for Tab, and arrows move within them. @param {KeyboardEvent} event */
  #moveFocus(event) {
    const step = STEPS[arrowOf(event) ?? ""];
    if (!step || !this.#shape.startsWith("lights")) return;
    event.preventDefault();
    const from = /** @type {HTMLElement} */ (event.target);
    const to = this.#cells[this.#cells.indexOf(from) + step[0] * this.#across + step[1]];
    if (!to) return;
    [from.tabIndex, to.tabIndex] = [-1, 0];
    to.focus();
  }
}
