// Two sections at once: who is where, one lab for both, and everyone's results.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { tab, typeBoard } from "./desk-steps.js";
import { KEY, LIMIT, answer, button, dialog, launchBrowser, shows, startHall } from "./harness.js";
import { look } from "./looks.js";

const LONG_NAME = "Maria de los Dolores ".repeat(8).trim();

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function startWithClass(t) {
  const hall = await startHall(t, browser);
  const folder = mkdtempSync(join(tmpdir(), "puzzlehall-list-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "class.csv"), `name,id,section\nSam Lee,7102,Tuesday\nSam Lee,7103,Thursday\n${LONG_NAME},7104,Thursday\n`);
  return { hall, students: hall.enrol(join(folder, "class.csv")) };
}

test("a room's desk lists its students who are in another, and brings them", LIMIT, async (t) => {
  const { hall, students } = await startWithClass(t);
  const sam = await hall.client("Sam", `login ${students[0].code}`);
  await sam.ask("play");
  await (await hall.client("Grace", `teacher ${KEY}`)).ask("room Tuesday");
  const desk = await hall.desk({}, "/desk?room=Tuesday");
  await shows(desk, "#elsewhere", "Sam-Lee (in main)");
  await look(desk, "desk-elsewhere");
  await button(desk, "Bring them here").click();
  await answer(desk, "Bring them");
  await shows(desk, "#people", "Sam-Lee");
  assert.equal((await sam.ask("look")).room, "Tuesday");
  await tab(desk, "Class");
  await button(desk, "Drop: Sam-Lee-2").click();
  await shows(desk, "dialog", "Sam Lee (7103, Thursday)");
});

test("two teachers share one Lab 1, and each sees all results as they come", LIMIT, async (t) => {
  const { hall, students } = await startWithClass(t);
  const grace = await hall.client("Grace", `teacher ${KEY}`);
  await grace.ask("room Tuesday");
  const desk = await hall.desk();
  await desk.getByRole("button", { name: "Assign boards" }).click();
  await typeBoard(desk, "0 1 1 1 0 0");
  await grace.ask("assign lights:000 as Lab 1");
  await answer(desk, "Assign");
  await answer(desk, "Assign that Lab 1");
  await shows(desk, "#now-title", "Lab 1");
  assert.equal((await grace.ask("assignments")).assignments.length, 1);

  await tab(desk, "Results");
  await shows(desk, "#results-rows", "7102");
  const sam = await hall.client("Sam", `login ${students[0].code}`);
  for (const line of ["play", "hint", "1"]) await sam.ask(line);
  await shows(desk, "#results-rows", "1 of 1 with help");
  await look(desk, "results-long-name");
  assert.ok(await desk.locator("#results .scrolls").evaluate((table) => table.scrollWidth <= table.clientWidth));

  await grace.ask("assign lights:00 as Lab 2");
  await shows(desk, "#assignments", "Lab 2");
  await tab(desk, "Lesson");
  await button(desk, "Assign another").click();
  assert.equal(await dialog(desk).locator("select").first().locator("option:checked").textContent(), "Lab 2, as in Tuesday");
});
