// What a lecture puts on the wall and on the page: the random bot, searches at any size, and a large class.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { typeBoard } from "./desk-steps.js";
import { KEY, LIMIT, LONG_LIMIT, PROJECTOR, answer, button, dialog, launchBrowser, photograph, shows, startHall } from "./harness.js";
import { assertLegible, look } from "./looks.js";

const SIZES = [[1920, 1080], [1920, 950], [1024, 768]];
const SMALLEST_TEXT = 12;

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** Runs in the page. Lists the text that is too small, and the small boards that are not wholly within their box. */
function findUnfit(smallest) {
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const small = [...document.querySelectorAll("body *")].filter((it) => hasText(it) && isShown(it) && parseFloat(getComputedStyle(it).fontSize) < smallest - 0.01);
  const sticksOut = (node) => {
    const [inner, outer] = [node, node.closest(".steps")].map((element) => element.getBoundingClientRect());
    return inner.bottom > Math.min(outer.bottom, innerHeight) + 2 || inner.right > outer.right + 2 || inner.left < outer.left - 2;
  };
  const outside = [...document.querySelectorAll("#grid .node")].filter((node) => isShown(node) && sticksOut(node));
  return [...small.map((it) => `small: ${it.textContent}`), ...outside.map((node) => `outside: ${node.textContent}`)];
}

test("one to three stepped searches fit the wall, in both puzzles and at three sizes", LONG_LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const teacher = await hall.client("Grace", `teacher ${KEY}`);
  const wall = await hall.page("/wall", PROJECTOR);
  await teacher.ask("project me");
  for (const board of ["slide par 12 seed a", "lights 4x4 par 5 seed a"]) {
    for (const [command, searches] of [["bot bfs", 1], ["compare bfs astar", 2], ["compare bfs iddfs astar", 3]]) {
      for (const line of [`${command} speed 0.001 ${board}`, "pause", "step 6"]) assert.equal((await teacher.ask(line)).type, "ok", line);
      await wall.waitForFunction((wanted) => {
        const expanded = [...document.querySelectorAll("#grid .counts > :first-child .number")];
        return document.querySelectorAll("#grid .searcher").length === wanted && expanded.every((it) => Number(it.textContent) >= 6);
      }, searches);
      for (const [width, height] of SIZES) {
        await wall.setViewportSize({ width, height });
        await assertLegible(wall);
        await photograph(wall, `stepped-${board.split(" ")[0]}-${searches}-${height}`);
        assert.deepEqual(await wall.evaluate(findUnfit, SMALLEST_TEXT), [], `${command} ${board} at ${height}`);
        assert.equal(await wall.locator("#grid .next .node:first-child:visible").count(), searches);
      }
      await teacher.ask("stop");
      await teacher.ask("project me");
      await wall.locator("#grid .searcher").first().waitFor({ state: "detached" });
    }
  }
});

test("iterative deepening tells the move straight back from one that is cut off", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const teacher = await hall.client("Grace", `teacher ${KEY}`);
  const wall = await hall.page("/wall", PROJECTOR);
  for (const line of ["project me", "bot iddfs speed 0.001 slide par 12 seed a", "pause", "step 3"]) await teacher.ask(line);
  await shows(wall, "#grid .successors", "back");
  await shows(wall, "#grid .successors", "cut off");
});

test("a hundred long names can be read on the wall", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  for (let number = 100; number < 200; number++) await (await hall.client(`Wilhelmina-Words-${number}`)).ask(number % 4 === 0 ? "play lights" : "play slide");
  const wall = await hall.page("/wall", PROJECTOR);
  await shows(wall, "#total", "page");
  await look(wall, "wall-hundred");
  assert.deepEqual(await wall.evaluate(findUnfit, 16), []);
});

test("the random bot starts at a pace that can be watched, with its forecast and a button for full speed", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const [desk, page, wall] = [await hall.desk(), await hall.page("/"), await hall.page("/wall", PROJECTOR)];
  await page.locator(".puzzle").last().click();
  await button(page, "Watch it").click();
  await shows(page, "#verdict", "picks any legal move: about");
  assert.equal(await page.inputValue("#speed"), "5");
  await look(page, "random-page");
  await button(page, "Full speed").click();
  await shows(page, "#verdict", "Solved in");

  await button(desk, "Demonstrate").click();
  await typeBoard(desk, "724/5_6/831 goal blank-first");
  for (const bot of ["Greedy bot", "Solver bot"]) await dialog(desk).getByLabel(bot).uncheck();
  await answer(desk, "Show it");
  await shows(desk, "#forecast", "picks any legal move: about");
  await shows(wall, "#remark", "picks any legal move: about");
  await look(desk, "random-desk");
  await look(wall, "random-wall");
  await button(desk, "Full speed").click();
  await wall.locator(".inside.solved").waitFor();
});

test("six searches at full speed are drawn at most once a frame", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const page = await hall.page("/");
  await page.getByText("Or type a board").click();
  await page.fill("#typed", "slide 4x4 par 50 seed a");
  await button(page, "Compare bots").click();
  for (const label of await dialog(page).locator(".checks label").all()) await label.locator("input").setChecked(!/bot|Best-first/.test(await label.textContent()));
  await answer(page, "Watch");
  await page.locator(".searcher").nth(5).waitFor();
  await page.selectOption("#speed", "10000");
  const mostDrawsInAFrame = await page.evaluate(async () => {
    let [draws, most] = [0, 0];
    new MutationObserver(() => draws++).observe(document.getElementById("boards"), { subtree: true, attributeFilter: ["aria-label"] });
    for (let frame = 0; frame < 60; frame++) {
      await new Promise(requestAnimationFrame);
      [draws, most] = [0, Math.max(most, draws)];
    }
    return most;
  });
  // A picture that changes its height is drawn again when it has been measured.
  assert.ok(mostDrawsInAFrame >= 1 && mostDrawsInAFrame <= 3, String(mostDrawsInAFrame));
  await button(page, "Pause").click();
  await button(page, "Go on").waitFor();
});
