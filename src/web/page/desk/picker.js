// Choosing a board, from menus or by typing it, with a picture of what will be dealt.

import { BoardView } from "../board.js";
import { PUZZLES, offerSizesAndGoals, withGoal } from "../choices.js";
import { Problem } from "../dialogs.js";
import { button, labelled, make, menu, setOptions, setText } from "../dom.js";
import { previewBoard } from "./api.js";

/** @typedef {{puzzle: string, size: string, level: string, goal: string, typed: string, seed: string}} Choices */

const TYPING_MS = 300;
/** A typed board may be of either puzzle, so it is offered the goals of both. */
const ALL_GOALS = Object.entries({ ...PUZZLES.lights.goals, ...PUZZLES.slide.goals, "": "The usual" });
const newSeed = () => `d${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;

export class BoardPicker {
  #puzzle = menu([["lights", "Lights-On"], ["slide", "8-puzzle"], ["", "Type a board"]]);
  #size = menu([]);
  #level = menu([["easy", "Easy"], ["medium", "Medium"], ["hard", "Hard"], ["", "Any"]]);
  #goal = menu([]);
  #typed = Object.assign(document.createElement("textarea"), { rows: 3, maxLength: 1000, spellcheck: false, placeholder: "0 1 1 1 1\nor three rows of tiles, with 0 for the gap" });
  #menus = [labelled("Size", this.#size), labelled("Difficulty", this.#level)];
  #box = labelled("The board", this.#typed);
  #board = new BoardView(null);
  #caption = make("span", "");
  #another = button("Another", "small", () => this.#deal());
  #seed = newSeed();
  /** The code of the board in the picture, which is needed when typed words leave the board to chance. */
  #code = "";
  #timer = 0;
  buttons = make("div", "row", this.#another);

  /**
   * @param {string} puzzle
   * @param {string} level
   * @param {boolean} isExample Whether the board in the picture only stands for those that will be dealt.
   * @param {Choices} [earlier] Starts with the board that another picker had.
   */
  constructor(puzzle, level, isExample, earlier) {
    this.isExample = isExample;
    this.#puzzle.value = earlier?.puzzle ?? puzzle;
    this.#level.value = earlier?.level ?? level;
    this.#typed.value = earlier?.typed ?? "";
    this.#box.classList.add("whole");
    this.#caption.setAttribute("role", "status");
    const fields = make("div", "fields", labelled("Puzzle", this.#puzzle), ...this.#menus, labelled("Goal", this.#goal), this.#box);
    this.element = make("div", "picker", fields, make("div", "preview", this.#board.element, this.#caption, this.buttons));
    this.#puzzle.addEventListener("change", () => this.#offerChoices());
    for (const choice of [this.#size, this.#level, this.#goal]) choice.addEventListener("change", () => this.#deal());
    this.#typed.addEventListener("input", () => {
      this.#code = "";
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#deal(), TYPING_MS);
    });
    this.#offerChoices(earlier);
  }

  /** @returns {Choices} */
  get choices() {
    const [puzzle, size, level, goal, typed] = [this.#puzzle, this.#size, this.#level, this.#goal, this.#typed].map(({ value }) => value);
    return { puzzle, size, level, goal, typed, seed: this.#seed };
  }

  /** The words that deal a board of this kind. */
  get kind() {
    if (!this.#puzzle.value) return this.#typed.value.trim() && withGoal(this.#typed.value.trim(), this.#goal.value);
    return [this.#puzzle, this.#size, this.#level, this.#goal].map(({ value }) => value).filter(Boolean).join(" ");
  }

  /** The words that deal the board in the picture. */
  get exactly() {
    return this.#puzzle.value ? `${this.kind} seed ${this.#seed}` : this.#code || this.kind;
  }

  /** @param {Choices} [earlier] */
  #offerChoices(earlier) {
    const isTyped = !this.#puzzle.value;
    if (isTyped) setOptions(this.#goal, ALL_GOALS);
    else offerSizesAndGoals(this.#size, this.#goal, this.#puzzle.value);
    if (earlier) [this.#size.value, this.#goal.value] = [earlier.size, earlier.goal];
    for (const choice of this.#menus) choice.hidden = isTyped;
    this.#box.hidden = !isTyped;
    this.#another.hidden = isTyped || this.isExample;
    this.#deal(earlier?.seed);
  }

  async #deal(seed = newSeed()) {
    this.#seed = seed;
    this.#code = "";
    const asked = this.exactly;
    const dealt = asked.trim() ? await previewBoard(asked).catch((/** @type {Problem} */ problem) => problem) : new Problem("Type or paste a board.");
    if (asked !== this.exactly) return;
    this.#board.element.hidden = dealt instanceof Error;
    if (dealt instanceof Error) return setText(this.#caption, dealt.message);
    this.#code = dealt.code;
    this.#board.show(dealt);
    const facts = dealt.par !== null ? `Solved in ${dealt.par} at best` : dealt.solvable ? "The fewest moves are not known yet" : "A dead end: it cannot be solved";
    setText(this.#caption, this.isExample && this.#puzzle.value ? "An example. Each race deals its own." : facts);
  }
}
