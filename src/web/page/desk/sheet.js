// What the class's table and the results' have in common: a filter, and loading only while in view.

import { attempt } from "../dialogs.js";
import { byId, field, make, menuById, setOptions, setText } from "../dom.js";

/** @import { Live } from "./live.js" */

const MAX_ROWS = 400;

/** Removes case and accents, for searching. @param {string} text */
const foldText = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {string} text */
export const cell = (text, className = "") => make("td", className, make("bdi", "", text));

/** @param {string} text */
export const rowHeading = (text) => Object.assign(make("th", "", make("bdi", "", text)), { scope: "row" });

export class Filter {
  /**
   * @param {string} tab
   * @param {() => void} draw
   */
  constructor(tab, draw) {
    this.tab = tab;
    field(`${tab}-search`).addEventListener("input", draw);
    byId(`${tab}-section`).addEventListener("change", draw);
  }

  /** The chosen section, or an empty string for all sections. */
  get section() {
    return menuById(`${this.tab}-section`).value;
  }

  /**
   * @template {{id: string, name: string, sections: string[], player: string}} Row
   * @param {Row[]} rows
   */
  apply(rows) {
    const sections = [...new Set(rows.flatMap(({ sections }) => sections))].filter(Boolean).sort();
    setOptions(menuById(`${this.tab}-section`), [["", "All sections"], ...sections.map((section) => [section, section])]).hidden = sections.length === 0;
    const words = foldText(field(`${this.tab}-search`).value).split(/\s+/);
    const fits = (/** @type {Row} */ { id, name, sections, player }) =>
      (!this.section || sections.includes(this.section)) && words.every((word) => foldText(`${id} ${name} ${player}`).includes(word));
    const found = rows.filter(fits);
    const more = found.length > MAX_ROWS ? `These are the first ${MAX_ROWS} of ${found.length.toLocaleString("en")}. Choose a section, or find a name.` : "";
    setText(byId(`${this.tab}-more`), found.length === 0 && rows.length > 0 ? "Nobody has that name or id." : more);
    return found.slice(0, MAX_ROWS);
  }
}

/**
 * Loads a tab when it comes into view, and again whenever the `stamp` of the lesson changes. Returns a way to load it at once.
 * @param {Live} live
 * @param {string} tab
 * @param {(lesson: Lesson) => unknown} stamp
 * @param {() => Promise<void>} load
 */
export function keepLoaded(live, tab, stamp, load) {
  let loadedFor = "";
  let isLoading = false;
  const check = async () => {
    if (byId(tab).hidden) loadedFor = "";
    const now = live.lesson && JSON.stringify(stamp(live.lesson));
    if (byId(tab).hidden || !now || now === loadedFor || isLoading) return;
    loadedFor = now;
    isLoading = true;
    await attempt(load);
    isLoading = false;
    check();
  };
  live.onChange(check);
  addEventListener("hashchange", check);
  return () => {
    loadedFor = "";
    check();
  };
}
