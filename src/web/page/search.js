// A bot's search: its figures, and a picture with a bar for each depth. One that floods is wide, and one that aims is thin.

import { describeAs, make } from "./dom.js";

/** A search that has only begun must not look as large as one that is done. */
const LEAST = { boards: 25, bands: 10 };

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

/** The game with the board that its search is looking at, while there is one. @param {Game} game */
export const inView = (game) => (game.search && isThinking(game) ? { ...game, cells: game.search.cells, last: null } : game);

/** @param {number} number */
const grouped = (number) => number.toLocaleString("en");

export class SearchView {
  #state = make("span", "state");
  #counts = make("span", "counts");
  #picture = make("span", "picture");
  #verdict = make("span", "verdict");
  element = make("span", "search", this.#state, this.#counts, this.#picture, this.#verdict);

  constructor() {
    this.#picture.setAttribute("role", "img");
  }

  /**
   * @param {Search | undefined} search
   * @param {Scale} scale
   */
  show(search, scale) {
    this.element.hidden = !search;
    if (!search) return;
    this.element.className = `search ${search.outcome ?? ""}`;
    this.#state.textContent = state(search);
    this.#verdict.textContent = search.done && search.outcome !== "found" ? `It ${search.verdict}` : "";
    const figure = (/** @type {"expanded" | "generated" | "frontier"} */ name) => make("span", "", make("b", "", grouped(search[name])), ` ${name}`);
    this.#counts.replaceChildren(figure("expanded"), figure("generated"), figure("frontier"));
    this.#draw(search, scale);
  }

  /**
   * A bar is as wide as the root of its count, or else only the last few of breadth-first search could be seen.
   * @param {Search} search
   * @param {Scale} scale
   */
  #draw({ depths, depths_per_band: perBand, g, done }, scale) {
    const picture = this.#picture;
    while (picture.children.length > depths.length) picture.lastElementChild?.remove();
    picture.style.setProperty("--bands", String(scale.bands));
    describeAs(picture, { label: `Boards expanded at each depth: ${depths.join(", ")}` });
    const labelEvery = Math.ceil(scale.bands / 6);
    depths.forEach((boards, band) => {
      const row = /** @type {HTMLElement} */ (picture.children[band] ?? picture.appendChild(make("span", "")));
      row.className = !done && band === Math.floor(g / perBand) ? "now" : "";
      row.style.setProperty("--share", String(Math.sqrt(boards / scale.boards)));
      row.dataset.depth = band % labelEvery === 0 ? `${band === 0 ? "depth " : ""}${grouped(band * perBand)}` : "";
      row.dataset.boards = band % labelEvery === 0 ? grouped(boards) : "";
    });
  }
}

/** @param {Search} search */
function state({ outcome, g, h, f, limit }) {
  if (outcome) return { found: "Found a way", "dead-end": "A dead end", "out-of-memory": "Out of memory" }[outcome] ?? outcome;
  const estimates = f === g + h ? `g ${g} + h ${h} = f ${f}` : `g ${g}, f = h = ${h}`;
  return limit === null ? estimates : `${estimates} ≤ ${limit}`;
}
