// Whether a page can be read: by a screen reader, and by eye.

import assert from "node:assert/strict";
import axe from "axe-core";
import { photograph } from "./harness.js";

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  await page.evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html)}`), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth), "the page scrolls sideways");
}

/** Runs in the page. Lists the text that is cut off, broken inside a word, or printed over other text. */
async function findUnreadable(font) {
  // The page fits new text just before it is painted, in up to two rounds of resize observers. One made here runs last in a round.
  for (const element of [document.documentElement, document.body]) {
    await new Promise((resolve) => new ResizeObserver((_, observer) => resolve(observer.disconnect())).observe(element));
  }
  document.getAnimations().forEach((animation) => animation.finish());
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  // Floating controls stay in place on a background of their own, while the page scrolls beneath them.
  const isFloating = (element) => /fixed|sticky/.test(getComputedStyle(element.closest("#actions") ?? element.closest(".button") ?? element).position);
  const faults = [];
  const lines = [];
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const element = node.parentElement;
    if (!node.data.trim() || element.closest(".unseen, .squeezed, option, #problem, #host-key, details:not([open]) > :not(summary)")) continue;
    const rectsOf = (start, end) => {
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      return [...range.getClientRects()].filter(({ width, height }) => width > 0.5 && height > 0.5);
    };
    for (const word of node.data.matchAll(/[A-Za-z]{2,24}/g)) {
      if (new Set(rectsOf(word.index, word.index + word[0].length).map(({ top }) => Math.round(top))).size > 1) faults.push(`broken: ${word[0]}`);
    }
    for (const { left, right, top, bottom, height } of rectsOf(0, node.length)) {
      // A line's box has room above and below its letters.
      const box = { left, right, top: top + height * 0.2, bottom: bottom - height * 0.2, node };
      let isInView = true;
      for (let outer = element; outer && isInView; outer = outer.parentElement) {
        const style = getComputedStyle(outer);
        const edge = outer.getBoundingClientRect();
        const sticksOut = box.left < edge.left - 1 || box.right > edge.right + 1 || box.top < edge.top - 1 || box.bottom > edge.bottom + 1;
        if (sticksOut && /auto|scroll/.test(style.overflowX + style.overflowY)) isInView = false;
        else if (sticksOut && (/hidden|clip/.test(style.overflow) || outer.matches(".fitted, .button, .card"))) faults.push(`cut: ${node.data}`);
        if (style.position === "fixed") break;
      }
      const onTop = document.elementFromPoint((box.left + box.right) / 2, (box.top + box.bottom) / 2);
      const isBehind = onTop?.closest(".cover, .button, thead, dialog, #more-actions")?.contains(element) === false;
      if (isInView && !isBehind && !isFloating(element)) lines.push(box);
    }
  }
  lines.forEach((one, index) => {
    const overlaps = (other) => other.node !== one.node && one.left < other.right - 1 && other.left < one.right - 1 && one.top < other.bottom && other.top < one.bottom;
    for (const other of lines.slice(0, index).filter(overlaps)) faults.push(`overlap: ${one.node.data} / ${other.node.data}`);
  });
  return faults.map((fault) => `${font}, ${fault}`);
}

/** Runs in the page. Sets the font, and waits for the text to be fitted again. */
async function useFont(font) {
  for (const name of ["--text-font", "--display"]) document.documentElement.style.setProperty(name, font);
  dispatchEvent(new Event("resize"));
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}

/** Checks that the text can be read in a wide font and in a narrow one, whatever this computer's own is. */
export async function assertLegible(page) {
  for (const font of ["'DejaVu Sans', Verdana", "'Liberation Sans', Arial"]) {
    await page.evaluate(useFont, font);
    assert.deepEqual(await page.evaluate(findUnreadable, font), []);
  }
  await page.evaluate(useFont, "");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth), "the page scrolls sideways");
}

export async function look(page, name) {
  await photograph(page, name);
  await assertLegible(page);
}
