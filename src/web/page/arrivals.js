// The names of those who have come and have yet to play, so that each can see that they are in.

import { byId, make } from "./dom.js";

/** @type {string[]} */
let names = [];

/** Draws the names. If they do not all fit, the earliest are replaced by a count. */
function draw() {
  const list = byId("arrivals");
  const chips = names.map((name) => make("li", "", make("bdi", "", name)));
  const earlier = make("li", "soft");
  list.hidden = names.length === 0;
  list.classList.toggle("many", names.length > 18);
  list.replaceChildren(...chips);
  for (let left = 1; list.scrollHeight > list.clientHeight + 1 && left <= chips.length; left++) {
    chips[left - 1].remove();
    earlier.textContent = `and ${left} more`;
    list.append(earlier);
  }
}

/** @param {string[]} newestLast */
export function showArrivals(newestLast) {
  names = newestLast;
  draw();
}

addEventListener("resize", draw);
