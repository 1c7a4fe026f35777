// What the previews of a class list and of a gradebook share.

import { labelled, make, menu, setText } from "../dom.js";

const NAMES_SHOWN = 200;
const SHOWN_AT_ONCE = 8;
const ENCODINGS = [
  ["", "The best guess"],
  ["windows-1252", "Western European"],
  ["macintosh", "Western European, from a Mac"],
  ["cp850", "Western European, from MS-DOS"],
  ["windows-1250", "Central European"],
  ["windows-1257", "Baltic"],
  ["windows-1251", "Cyrillic"],
  ["windows-1253", "Greek"],
  ["windows-1254", "Turkish"],
  ["windows-1255", "Hebrew"],
  ["windows-1256", "Arabic"],
  ["windows-1258", "Vietnamese"],
  ["windows-874", "Thai"],
  ["gbk", "Chinese, simplified"],
  ["big5", "Chinese, traditional"],
  ["shift_jis", "Japanese"],
  ["euc-kr", "Korean"],
];

/**
 * Lists students under a heading of their count and `words`. A long list starts closed.
 * @param {string} words
 * @param {string[]} lines
 */
export function group(words, lines, startsOpen = false) {
  if (lines.length === 0) return "";
  const items = lines.slice(0, NAMES_SHOWN).map((line) => make("li", "", make("bdi", "", line)));
  if (lines.length > NAMES_SHOWN) items.push(make("li", "soft", `and ${lines.length - NAMES_SHOWN} more`));
  const list = Object.assign(make("ul", "", ...items), { tabIndex: 0 });
  const open = startsOpen || lines.length <= SHOWN_AT_ONCE;
  return Object.assign(make("details", "", make("summary", "", `${lines.length.toLocaleString("en")} ${words}`), list), { open });
}

/** Says which encoding was taken for a file that is not Unicode, and offers the others. */
export class EncodingChooser {
  #note = make("p", "");
  #menu = menu(ENCODINGS);
  element = make("div", "changes", this.#note, labelled("If that is misspelled, read the file as", this.#menu));

  /** @param {() => unknown} onChange */
  constructor(onChange) {
    this.reset();
    this.#menu.addEventListener("change", onChange);
  }

  /** @returns {TextOptions} */
  get options() {
    // A language such as "pl" names no country until it is maximized.
    return { encoding: this.#menu.value || null, locale: new Intl.Locale(navigator.language).maximize().toString() };
  }

  reset() {
    this.#menu.value = "";
    this.show(null);
  }

  /** @param {string | null} note */
  show(note) {
    setText(this.#note, note ?? "");
    this.element.hidden = note === null && this.#menu.value === "";
  }
}
