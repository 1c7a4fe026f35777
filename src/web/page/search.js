// A bot's search: its figures, and a picture with a bar for each depth. A blind search looks wide, and a guided one thin.

import { count, make, setAria, setText } from "./dom.js";
import { FittedText, smallestText } from "./fitted.js";
import { StepsView } from "./search-steps.js";

/** A search that has only begun must not look as large as one that is done. */
const LEAST = { boards: 25, bands: 10 };

/** A bar needs this many pixels for its label to be read. Where there is less room, depths share a bar. */
const LOWEST_BAR = 10;
/** The share of a bar's height that its label takes. The style sheet has the same number. */
const LABEL_SHARE = 0.9;

/** @typedef {{boards: number, bands: number}} Scale */

/** Searches that stand side by side are drawn to one scale. @param {(Game | undefined)[]} games */
export function commonScale(games) {
  const searches = games.flatMap((game) => game?.search ?? []);
  return {
    boards: Math.max(LEAST.boards, ...searches.flatMap((search) => search.depths)),
    bands: Math.max(LEAST.bands, ...searches.map((search) => search.depths.length)),
  };
}

/** @param {Game} game */
export const isThinking = (game) => game.search?.done === false && game.status === "playing";

/** Returns the game with the board that its search is looking at, while there is one. @param {Game} game */
export const withBoardInView = (game) => (game.search && isThinking(game) ? { ...game, cells: game.search.cells, last: null } : game);

/** Returns the name to show for a game's player, which for a search is its method's title. @param {Game} game */
export const playerOf = (game) => game.search?.title ?? game.player;

/** One formatter serves all, since making one for each number takes most of the time of a frame. */
const grouped = new Intl.NumberFormat("en").format;

const FIGURES = /** @type {const} */ (["expanded", "generated", "frontier"]);

export class SearchView {
  #state = new FittedText("state");
  #counts = FIGURES.map(() => new FittedText("number"));
  #steps = new StepsView();
  #picture = make("span", "picture");
  #verdict = make("span", "verdict");
  element = make(
    "span",
    "search",
    this.#state.element,
    make("span", "counts", ...FIGURES.map((name, index) => make("span", "", this.#counts[index].element, new FittedText("").show(name).element))),
    this.#steps.element,
    make("span", "spread", new FittedText("caption").show("Boards expanded at each depth").element, this.#picture),
    this.#verdict,
  );
  #redraw = () => {};
  #height = 0;
  #lowestBar = LOWEST_BAR;
  /** @type {{game?: Game, scale?: Scale}} */
  #shown = {};

  /** @param {boolean} mustFit Whether the view has a box of fixed size, as on the wall, where nobody can scroll. */
  constructor(mustFit = false) {
    if (mustFit) this.#steps.fitToItsBox();
    this.#picture.setAttribute("role", "img");
    new ResizeObserver(([{ contentRect }]) => {
      this.#height = contentRect.height;
      this.#lowestBar = Math.max(LOWEST_BAR, smallestText() / LABEL_SHARE);
      this.#redraw();
    }).observe(this.#picture);
  }

  /**
   * @param {Game | undefined} game
   * @param {Scale} scale
   */
  show(game, scale) {
    const last = this.#shown;
    if (game === last.game && scale.boards === last.scale?.boards && scale.bands === last.scale.bands) return;
    this.#shown = { game, scale };
    const search = game?.search;
    this.element.hidden = !search;
    if (!search) return;
    this.element.className = `search ${search.outcome ?? ""} ${search.next ? "stepping" : ""}`;
    this.#state.show(state(search));
    setText(this.#verdict, search.done && search.outcome !== "found" ? `It ${search.verdict}` : "");
    FIGURES.forEach((name, index) => this.#counts[index].show(grouped(search[name])));
    this.#steps.show(game, search);
    this.#redraw = () => this.#draw(search, scale);
    this.#redraw();
  }

  /**
   * A bar's width follows the square root of its count, or else only the last few bars of breadth-first search could be seen.
   * @param {Search} search
   * @param {Scale} scale
   */
  #draw({ depths, depths_per_band: perBand, g, done }, scale) {
    const merged = Math.ceil(scale.bands / Math.max(1, Math.floor(this.#height / this.#lowestBar)));
    const bars = Math.ceil(depths.length / merged);
    const rows = Math.ceil(scale.bands / merged);
    const picture = this.#picture;
    while (picture.children.length > bars) picture.lastElementChild?.remove();
    picture.style.setProperty("--bands", String(rows));
    picture.style.setProperty("--bar-height", `${this.#height / rows}px`);
    picture.parentElement?.classList.toggle("squeezed", this.#height < 3 * this.#lowestBar);
    setAria(picture, { label: `Boards expanded at each depth: ${depths.join(", ")}` });
    for (let bar = 0; bar < bars; bar++) {
      const row = /** @type {HTMLElement} */ (picture.children[bar] ?? picture.appendChild(make("span", "", make("span", ""), make("span", "bar"), make("span", ""))));
      const boards = depths.slice(bar * merged, (bar + 1) * merged).reduce((sum, more) => sum + more);
      const [first, last] = [bar * merged * perBand, (bar + 1) * merged * perBand - 1];
      row.className = !done && first <= g && g <= last ? "now" : "";
      row.style.setProperty("--share", String(Math.sqrt(boards / merged / scale.boards)));
      const [depth, , total] = /** @type {HTMLElement[]} */ ([...row.children]);
      setText(depth, first === last ? grouped(first) : last < 1000 ? `${first}–${last}` : `${grouped(first)}+`);
      setText(total, grouped(boards));
    }
  }
}

/** @param {Search} search */
function state({ outcome, g, h, f, limit, path_moves: moves }) {
  if (outcome) return { found: `Found a way: ${count(moves ?? 0, "move")}`, "dead-end": "A dead end", "out-of-memory": "Out of memory" }[outcome] ?? outcome;
  const estimates = f === g + h ? `g ${g} + h ${h} = f ${f}` : `g ${g}, f = h = ${h}`;
  return limit === null ? estimates : `${estimates} ≤ ${limit}`;
}
