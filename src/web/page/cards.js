// The wall's grid of boards. A card keeps its place for as long as its player is on the wall.

import { BoardView } from "./board.js";
import { byId, count, make } from "./dom.js";
import { FittedText, smallestText } from "./fitted.js";
import { GoalView, hasUsualGoal } from "./goal.js";
import { SearchView, commonScale, isThinking, playerOf, withBoardInView } from "./search.js";

/** @import { Scale } from "./search.js" */

/** The grid grows in these few steps, so that an arrival seldom moves anyone. */
const CAPACITIES = [1, 2, 3, 6, 12, 20, 30, 42, 60];
const SHRINK_AFTER_MS = 20000;
/** The heights of a card's text, in rem: one line beside a row of lights, and otherwise up to three. */
const [FLAT_TEXT, TALL_TEXT] = [1.7, 2.6];

/** The width of a name's average letter, in em. */
const LETTER = 0.64;

export class Card {
  #board = new BoardView(null);
  #name = new FittedText("name");
  #count = new FittedText("count");
  #goal = new GoalView();
  #search = new SearchView(true);
  #inside = make("span", "inside", this.#name.element, this.#board.element, this.#goal.element, this.#search.element, this.#count.element);
  element = make("button", "place-card card", this.#inside);

  /** @param {Game} game */
  show(game) {
    this.game = game;
    this.#board.show(withBoardInView(game));
    this.#name.show(playerOf(game));
    this.#inside.className = `inside ${game.status} ${game.cells.length > 1 ? "square" : ""} ${game.search ? "searcher" : ""} ${isThinking(game) ? "thinking" : ""}`;
    // The bot and solved marks go beside the count, because a name needs all the width that it can get.
    const effort = isThinking(game) ? "searching" : count(game.moves, "move");
    this.#count.show(`${game.bot && !game.search ? "bot · " : ""}${game.status === "solved" ? "✓ " : ""}${effort}`);
  }

  /** @param {boolean} isElsewhere Whether the wall draws the goal once for all cards. */
  showGoal(isElsewhere) {
    this.#goal.show(isElsewhere || !this.game || hasUsualGoal(this.game) ? undefined : this.game);
  }

  /** @param {Scale} scale */
  showSearch(scale) {
    this.#search.show(this.game, scale);
  }
}

export class Cards {
  /** @type {(Card | undefined)[]} */
  #places = [];
  #capacity = 1;
  #roomySince = Date.now();
  goal = new GoalView();

  /** @param {(card: Card) => void} onClick */
  constructor(onClick) {
    this.onClick = onClick;
  }

  /** @returns {Card[]} */
  get all() {
    return this.#places.filter((card) => card !== undefined);
  }

  /** @param {Game[]} games */
  show(games) {
    for (const game of games) {
      const known = this.all.find((card) => card.game?.id === game.id) ?? this.all.find((card) => card.game?.player === game.player);
      if (known) known.show(game);
      else this.#add(game);
    }
    const scale = commonScale(this.all.map((card) => card.game));
    for (const card of this.all) card.showSearch(scale);
  }

  /** @param {Game} game */
  #add(game) {
    const card = new Card();
    card.show(game);
    card.element.addEventListener("click", () => this.onClick(card));
    const free = this.#places.indexOf(undefined);
    this.#places[free < 0 ? this.#places.length : free] = card;
    byId("grid").append(card.element);
    this.arrange(false);
  }

  /** @param {(card: Card) => boolean} stays */
  keep(stays) {
    this.#places = this.#places.map((card) => (card && stays(card) ? card : void card?.element.remove()));
  }

  /** @param {boolean} afresh Whether cards may move at once, as when the wall turns to something else. */
  arrange(afresh) {
    const cards = this.all;
    const fitting = CAPACITIES.find((capacity) => capacity >= cards.length) ?? CAPACITIES[CAPACITIES.length - 1];
    if (fitting >= this.#capacity) this.#roomySince = Date.now();
    const overflowing = this.#places.some((card, index) => card && index >= this.#capacity);
    if (afresh || overflowing || cards.length === 0 || Date.now() - this.#roomySince > SHRINK_AFTER_MS) {
      this.#capacity = fitting;
      this.#places = cards;
    }
    const isOneGoal = new Set(cards.map(({ game }) => JSON.stringify(game?.goal))).size === 1;
    this.goal.show(isOneGoal ? (cards.find(({ game }) => game?.search) ?? cards[0]).game : undefined);
    for (const card of cards) card.showGoal(isOneGoal);
    const { across, down, flat, text } = bestGrid(cards, this.#capacity);
    const grid = byId("grid");
    grid.className = `${flat ? "flat" : ""} ${this.#capacity > 3 ? "crowded" : ""} ${this.#capacity > 6 ? "packed" : ""} ${this.#capacity === 1 ? "alone" : ""}`;
    for (const [name, value] of Object.entries({ across, down, text })) grid.style.setProperty(`--${name}`, String(value));
    this.#places.forEach((card, index) => {
      if (!card) return;
      card.element.style.gridArea = `${Math.floor(index / across) + 1} / ${(index % across) + 1}`;
      card.element.hidden = index >= across * down;
    });
  }
}

/**
 * Returns the grid in which the typical board is largest and the names fit. Rows of lights need wide cards, and square boards square ones.
 * @param {Card[]} cards
 * @param {number} capacity
 */
function bestGrid(cards, capacity) {
  const shapes = cards.map(({ game }) => [game?.cells.length ?? 1, game?.cells[0].length ?? 1]).sort((a, b) => a[0] / a[1] - b[0] / b[1]);
  const [rows, cols] = shapes[Math.floor(shapes.length * 0.75)] ?? [1, 1];
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const { clientWidth, clientHeight } = byId("grid");
  const flat = rows === 1;
  // A few searches stand side by side, each above its picture, or beside it where there are two rows.
  if (capacity <= 6 && cards.some(({ game }) => game?.search)) {
    const [across, down] = [Math.min(capacity, 3), Math.ceil(capacity / 3)];
    return { across, down, flat: false, text: `${Math.min(2.4 * rem, clientWidth / across / (down > 1 ? 16 : 14), clientHeight / down / (down > 1 ? 9 : 22))}px` };
  }
  const longestName = Math.max(0, ...cards.map(({ game }) => game?.player.length ?? 0));
  // A name has one line beside its count, or else two lines to itself.
  const widthForNames = smallestText() * (flat ? LETTER * longestName + 5 : LETTER * (longestName / 2 + 1));
  let best = { across: 1, down: 1, flat, text: "1rem", cell: -Infinity };
  for (let across = 1; across <= capacity; across++) {
    const down = Math.ceil(capacity / across);
    const [width, height] = [clientWidth / across - rem, clientHeight / down - rem / 2];
    const textHeight = flat ? rem * FLAT_TEXT : Math.max(rem * TALL_TEXT, 3.6 * smallestText());
    // Names that would have to shrink count heavily against a grid, but a board must still fit in it.
    const cell = Math.min(width / cols, (height - textHeight) / rows) * Math.min(1, Math.max(width, 1) / widthForNames) ** 3;
    const text = Math.max(smallestText(), Math.min(2.4 * rem, width / (flat ? 17 : 8), height / (flat ? 2.9 : 7)));
    if (cell > best.cell) best = { across, down, flat, text: `${text}px`, cell };
  }
  return best;
}
