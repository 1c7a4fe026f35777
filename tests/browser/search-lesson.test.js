// The lesson of docs/search.md, from start to end, with only browsers.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { pressNext, typeBoard } from "./desk-steps.js";
import { LONG_LIMIT, PROJECTOR, answer, button, chooseFromMore, dialog, launchBrowser, shows, startHall } from "./harness.js";
import { assertAccessible, look } from "./looks.js";

const BOARD = "slide par 12 seed search";
const THREE = ["Breadth-first search", "A*, misplaced", "A*, Manhattan"];

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function tickOnly(page, bots) {
  for (const label of await dialog(page).locator(".checks label").all()) await label.locator("input").setChecked(bots.includes(await label.textContent()));
}

async function demonstrate(desk, bots, board, { held = false } = {}) {
  await desk.getByRole("button", { name: "Demonstrate" }).click();
  if (board) await typeBoard(desk, board);
  await tickOnly(desk, bots);
  await dialog(desk).getByLabel("Wait for me").setChecked(held);
  await dialog(desk).getByLabel("Pause the class").check();
  await answer(desk, "Show it");
}

async function allowHints(desk, allowed) {
  await desk.click("#switches");
  await Promise.all([desk.waitForResponse(/act/), dialog(desk).getByLabel("Get hints").setChecked(allowed)]);
  await answer(desk, "Close");
}

async function assign(desk, board) {
  await desk.getByRole("button", { name: /^Assign (boards|another)/ }).click();
  await typeBoard(desk, board);
  await answer(desk, "Assign");
}

test("the lesson on search goes as written", LONG_LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const [desk, student] = [await hall.desk(), await hall.page("/")];
  const walls = { small: await hall.page("/wall", { viewport: { width: 1024, height: 768 } }), large: await hall.page("/wall", PROJECTOR) };
  const wall = walls.small;
  const onWalls = async (name, selector, text) => {
    for (const [size, page] of Object.entries(walls)) {
      await shows(page, selector, text);
      await look(page, `search-${name}-${size}`);
    }
  };
  const boardOf = (selector) => wall.locator(`#grid ${selector} > .room .board`).first().getAttribute("aria-label");

  await allowHints(desk, false);
  await assign(desk, BOARD);
  await button(student, "Play it: Lab 1").click();
  await shows(student, ".figures", "par 12");

  for (const [search, board] of [[THREE[0], BOARD], [THREE[1]]]) {
    await demonstrate(desk, [search], board, { held: true });
    await shows(wall, "#grid .name", search);
    await wall.locator("#held").waitFor();
    for (let step = 1; step <= 6; step++) {
      const predicted = await boardOf(".next .node");
      await button(desk, "Step").click();
      await wall.locator("#grid .counts .number").first().filter({ hasText: new RegExp(`^${step}$`) }).waitFor();
      assert.equal(await boardOf(".inside"), predicted);
    }
    await onWalls("step", "#grid .successors", "seen");
    await button(desk, "Go on").click();
    await desk.selectOption("#speed", "100");
    await onWalls("path", "#grid .state", "Found a way: 12 moves");
  }
  await assertAccessible(wall);

  await demonstrate(desk, THREE, null, { held: true });
  await wall.locator("#grid .place-card").nth(2).waitFor();
  for (let step = 0; step < 4; step++) await button(desk, "Step").click();
  await onWalls("three-stepping", "#held", "Paused");
  await button(desk, "Go on").click();
  await desk.selectOption("#speed", "max");
  await desk.locator("#demonstration").waitFor({ state: "hidden" });
  await wall.reload();
  await onWalls("three", "#comparison", "Won by A*, Manhattan");
  assert.equal(await wall.locator(".goal:visible").count(), 1);
  const depths = await wall.locator("#grid .picture").first().locator("> span > :first-child").allTextContents();
  assert.deepEqual(depths, Array.from({ length: 12 }, (_, depth) => String(depth)));

  await pressNext(desk, "Back to the class");
  await allowHints(desk, true);
  await button(student, "Lobby").click();
  await student.getByText("Or type a board").click();
  await student.fill("#typed", "slide 4x4 par 30 seed search");
  await student.selectOption("#bot-kind", { label: THREE[0] });
  await button(student, "Watch it").click();
  await student.selectOption("#speed", "max");
  await shows(student, "#verdict", "ran out of memory at depth");
  await look(student, "search-out-of-memory");
  await chooseFromMore(student, "Run bots on it");
  await tickOnly(student, ["IDA*"]);
  await answer(student, "Watch");
  await student.locator(".path .node").nth(29).waitFor();
  await look(student, "search-path-page");

  await demonstrate(desk, THREE, "724/5_6/831 goal blank-first");
  await desk.selectOption("#speed", "max");
  await onWalls("textbook", "#grid .counts", "158,791");
  await demonstrate(desk, [...THREE, "Depth-first search", "Iterative deepening", "IDA*"], "slide par 20 seed search");
  await wall.locator("#grid .place-card").nth(5).waitFor();
  await onWalls("six", "#comparison", "Won by");
  await pressNext(desk, "Back to the class");

  await allowHints(desk, false);
  await assign(desk, "123/456/87_");
  await button(student, "Lobby").click();
  await button(student, "Play it: Lab 2").click();
  await shows(student, "#verdict", "dead end");
  await button(desk, "Demonstrate").click();
  await typeBoard(desk, "123/456/87_");
  await answer(desk, "Explain the board instead");
  await onWalls("explained", "#explanation", "inversion");
  await pressNext(desk, "Back to the class");
  await allowHints(desk, true);
  await chooseFromMore(student, "Explain");
  await answer(student, "Use help");
  await student.locator("#explanation table").waitFor();
});
