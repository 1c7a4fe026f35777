// Text in a box of fixed size. It shrinks until it fits, so it is never cut and never pushes its neighbours.

import { make } from "./dom.js";

const SMALLEST = 0.3;
const STEP = 0.92;

/** Shrinks all the texts in step, so that a hundred names cost the browser a few layouts and not a few hundred. @param {Element[]} boxes */
function fit(boxes) {
  let left = boxes.map((box) => ({ box, text: /** @type {HTMLElement} */ (box.firstChild) }));
  for (let scale = 1; scale > SMALLEST && left.length > 0; scale *= STEP) {
    for (const { text } of left) text.style.fontSize = `${scale}em`;
    left = left.filter(({ box, text }) => text.scrollWidth > box.clientWidth || text.offsetHeight > box.clientHeight + 1);
  }
}

const measurer = new ResizeObserver((entries) => {
  const boxes = entries.map((entry) => entry.target);
  for (const box of boxes) if (!box.isConnected) measurer.unobserve(box);
  fit(boxes);
});

// A font can change with the window, and its box may not.
addEventListener("resize", () => fit([...document.querySelectorAll(".fitted")]));

/** Returns the size in pixels that this page lays out its smallest text for, or 0 if it has none. */
export const smallestText = () => parseFloat(getComputedStyle(document.documentElement).getPropertyValue("--smallest-text")) || 0;

export class FittedText {
  #text = make("bdi", "");

  /** @param {string} className */
  constructor(className) {
    this.element = make("span", `fitted ${className}`, this.#text);
  }

  /** @param {string} text */
  show(text) {
    if (this.#text.textContent === text) return this;
    const hasSameWidth = this.#text.textContent?.replace(/\d/g, "0") === text.replace(/\d/g, "0");
    this.#text.textContent = text;
    if (hasSameWidth) return this;
    // Observing the box afresh makes the browser measure it before the next paint.
    measurer.unobserve(this.element);
    measurer.observe(this.element);
    return this;
  }
}
