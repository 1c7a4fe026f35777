// The server's explanation of a board, with real tables.

import { make } from "./dom.js";

/** @param {ExplanationPart[]} parts */
export function explanationOf(parts) {
  return parts.map(({ text, table }) => {
    if (!table) return make("p", "", text ?? "");
    const rows = table.map((cells) => make("tr", "", ...cells.map((cell) => make("td", "", cell))));
    // A wide table scrolls, so the keyboard must be able to reach it.
    return Object.assign(make("div", "table", make("table", "", make("tbody", "", ...rows))), { tabIndex: 0 });
  });
}
