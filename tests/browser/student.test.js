// Whose page it is, an assignment from start to end, and the page at each width.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { KEY, LIMIT, PHONE, answer, button, chooseFromMore, dialog, labelled, launchBrowser, shows, startHall } from "./harness.js";
import { assertAccessible, look } from "./looks.js";

const CANVAS = "tests/data/class-lists/canvas.csv";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function teacherWho(hall, ...lines) {
  const teacher = await hall.client("Grace", `teacher ${KEY}`);
  for (const line of lines) assert.equal((await teacher.ask(line)).type, "ok", line);
  return teacher;
}

async function enterCode(page, typed) {
  await dialog(page).getByLabel("The code on your slip").fill(typed);
  await answer(page, "Log in");
}

async function anotherTab(page, address) {
  const tab = await page.context().newPage();
  await tab.goto(address);
  return tab;
}

test("all tabs follow one identity, and the next student finds nothing of the last", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const [, sam, , ming] = hall.enrol(CANVAS);
  const first = await hall.page(`/#login=${sam.code}`);
  await shows(first, "#name", sam.player);
  const second = await anotherTab(first, `${hall.url}/?board=lights:000`);
  await shows(first, "#stopped", "another tab");
  await button(second, "Light 1").click();
  await second.fill("#say", "Sam was here");
  await second.press("#say", "Enter");
  await second.getByText("My games").click();
  await shows(second, "#mine", "solved");

  await second.click("#account");
  await answer(second, "Log out");
  await answer(second, "Log out");
  await shows(second, "#mine", "not finished a game yet");
  assert.ok(!(await second.innerText("#page")).includes("Sam"));
  await button(second, "Log in").click();
  await enterCode(second, "login aaaa-bbbb-2222");
  await shows(second, "dialog .problem", "mistyped");
  assert.equal(await dialog(second).locator("input").inputValue(), "login aaaa-bbbb-2222");
  await enterCode(second, `Login ${ming.code.toUpperCase()}`);
  await shows(second, "#name", ming.player);
  await first.reload();
  await shows(first, "#name", ming.player);
  await shows(second, "#stopped", "another tab");
  await shows(await anotherTab(first, hall.url), "#name", ming.player);
});

test("a guest's work goes on a student's record only if they say that it is theirs", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const [zoe, sam] = hall.enrol(CANVAS);
  const teacher = await teacherWho(hall, "assign lights:000000 as Lab 1");
  for (const [student, reply, isHelped] of [[zoe, "No, start afresh", false], [sam, "Yes, keep it", true]]) {
    const page = await hall.page("/");
    await shows(page, "#invitations", "counts only after you log in");
    await button(page, "Play it: Lab 1").click();
    await button(page, "Hint").click();
    await answer(page, "Use help");
    await page.locator(".hinted").waitFor();
    await page.goto(`${hall.url}/#login=${student.code}`);
    await answer(page, reply);
    await shows(page, "#name", student.player);
    assert.equal((await teacher.ask("progress")).players.find(({ name }) => name === student.player).assisted, isHelped);
  }
});

test("a second device takes over, and the first asks for the code or takes a slip", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const [zoe] = hall.enrol(CANVAS);
  const laptop = await hall.page(`/#login=${zoe.code}`);
  await shows(laptop, "#name", zoe.player);
  const phone = await hall.page(`/#login=${zoe.code}`, PHONE);
  await shows(laptop, "#stopped", "another device");
  await button(laptop, "Play here again").click();
  await shows(laptop, "dialog", `To carry on as ${zoe.player}, enter your code`);
  await enterCode(laptop, zoe.code);
  await shows(phone, "#stopped", "another device");
  await look(phone, "stopped");
  await phone.goto(`${hall.url}/#login=${zoe.code}`);
  await shows(laptop, "#stopped", "another device");
  await shows(phone, "#name", zoe.player);
});

test("a guest keeps their name and game until they agree to give them up", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const first = await hall.page("/");
  await button(first, "Choose a name").click();
  for (const [name, outcome] of [["9lives", "starts with a letter"], ["Ada", "Ada"]]) {
    await dialog(first).getByLabel("Your name").fill(name);
    await answer(first, "Use this name");
    await shows(first, "dialog .problem, #name", outcome);
  }
  // One press may solve an easier board.
  await labelled(first, "Hard").click();
  await button(first, "Play").click();
  await button(first, "Light 1").click();
  await shows(first, ".figures", "1 move");
  const page = await anotherTab(first, hall.url);
  await first.close();
  for (const reply of ["Cancel", "Start afresh"]) {
    await shows(page, ".figures", "1 move");
    await page.click("#account");
    await answer(page, "That is not me");
    await answer(page, reply);
  }
  await page.locator("#lobby").waitFor();
  assert.notEqual(await page.textContent("#name"), "Ada");
});

for (const [width, height] of [[320, 568], [390, 844], [1024, 768]]) {
  test(`at ${width} px, each screen reads, has one main action, and keeps its controls in sight`, LIMIT, async (t) => {
    const hall = await startHall(t, browser);
    const teacher = await teacherWho(hall, "assign lights:0 as Catch-up", "assignments open 1", "assign lights:000000000 + slide:1,2,3/4,5,6/7,0,8 as Lab 1");
    const page = await hall.page("/", { viewport: { width, height } });
    const check = async (name, inSight) => {
      await look(page, `${width}-${name}`);
      assert.ok((await page.locator(".button.main:visible").count()) <= 1, name);
      for (const selector of inSight) {
        const box = await page.locator(selector).first().boundingBox();
        assert.ok(box.y >= -1 && box.y + box.height <= height + 1 && box.x >= 0 && box.x + box.width <= width, `${name}: ${selector} is out of sight, at ${JSON.stringify(box)}`);
      }
    };
    await teacher.ask(`rename ${await page.textContent("#name")} Wilhelmina-Wordsmith`);
    await shows(page, "#invitations", "Catch-up is open");
    await check("lobby", [".button.main:visible"]);
    await button(page, "Play it: Lab 1").click();
    await shows(page, "#title", "Lab 1, board 1 of 2");
    await check("playing", ["#boards", "#actions"]);
    await assertAccessible(page);
    await chooseFromMore(page, "Explain");
    await answer(page, "Use help");
    await page.locator("#explanation table").waitFor();
    await check("explained", ["#actions"]);
    for (const light of [1, 4, 7]) await button(page, `Light ${light}`).click();
    await button(page, "Next board").click();
    await shows(page, "#title", "Lab 1, board 2 of 2");
    // In Firefox, Playwright's click would scroll the page.
    await page.getByRole("button", { name: "Tile 8" }).dispatchEvent("click");
    await shows(page, "#verdict", "That finishes Lab 1");
    await check("finished", ["#boards", "#verdict", "#actions"]);
    await teacher.ask("say Well done");
    if (width < 1024) await shows(page, "#unread", "1 message");
    await button(page, "Back to the lobby").click();
    await shows(page, "#invitations", "Lab 1 is finished");

    await page.selectOption("#size", "40");
    await button(page, "Play").click();
    await button(page, "Hint").click();
    await shows(page, ".figures", "scroll for more");
    await check("long-row", [".hinted", "#actions"]);
    await button(page, "Lobby").click();
    await page.getByText("Or type a board").click();
    await page.fill("#typed", "7 2 4\n5 0 6\n8 3 1");
    await button(page, "Play").click();
    await chooseFromMore(page, "Run bots on it");
    for (const bot of ["Random bot", "Greedy bot", "Solver bot", "Breadth-first search", "A*, Manhattan"]) await dialog(page).getByLabel(bot).click();
    await look(page, `${width}-bots`);
    await answer(page, "Watch");
    await button(page, "Pause").click();
    await page.locator(".next .node").nth(4).waitFor();
    await check("searches", ["#actions"]);
    await assertAccessible(page);
  });
}

test("a login asks about finished games, and changes nothing before the code is right and the answer given", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const [zoe] = hall.enrol(CANVAS);
  const page = await hall.page("/?board=lights:000");
  await button(page, "Light 1").click();
  await shows(page, "#verdict", "Solved");
  const guest = await page.textContent("#name");
  await button(page, "Lobby").click();
  await button(page, "Log in").click();
  await enterCode(page, "aaaa-bbbb-2222");
  await shows(page, "dialog .problem", "mistyped");
  await enterCode(page, zoe.code);
  await shows(page, "dialog", "Was that you?");
  await page.keyboard.press("Escape");
  // The question and the login close one after the other, so there may be two dialogs at first.
  await page.locator("dialog").first().waitFor({ state: "detached" });
  assert.equal(await page.textContent("#name"), guest);

  await teacherWho(hall, `room ${zoe.section}`);
  await button(page, "Play").click();
  await shows(page, ".figures", "0 moves");
  await page.goto(`${hall.url}/#login=${zoe.code}`);
  await shows(page, "dialog", "the game in play ends");
  await look(page, "was-that-you");
  await answer(page, "No, start afresh");
  await shows(page, "#name", zoe.player);
  await page.getByText("My games").click();
  await shows(page, "#mine", "not finished a game yet");
});

test("on a phone, help is asked about, explained in full, and a finished catch-up lab stays in view", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const teacher = await teacherWho(hall, "assign lights:000/000/000 as Lab 1", "assignments open 1", "assign off");
  const page = await hall.page("/", PHONE);
  await button(page, "Play it: Lab 1").click();
  for (const reply of ["Cancel", "Use help"]) {
    await chooseFromMore(page, "Explain");
    await shows(page, "dialog", "would count as help with Lab 1");
    assert.equal((await teacher.ask("progress Lab 1")).players[0].assisted, false);
    await answer(page, reply);
  }
  await page.locator("#explanation table").waitFor();
  assert.ok(await page.locator("#explanation .table").evaluate((table) => table.scrollWidth <= table.clientWidth));
  await look(page, "explain-phone");
  await chooseFromMore(page, "Restart");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "More");
  for (const light of ["a1", "c1", "b2", "a3", "c3"]) await button(page, `Light ${light}`).click();
  await button(page, "Back to the lobby").click();
  await shows(page, "#invitations", "You have finished Lab 1.");

  await page.selectOption("#goal", "goal off");
  await page.getByText("Or type a board").click();
  await page.fill("#typed", "0 1 1 1 0 0");
  await button(page, "Play").click();
  await shows(page, "#subtitle", "Turn every light off");
  const isNameCovered = await page.evaluate(() => {
    Object.assign(document.getElementById("offline"), { hidden: false, textContent: "The connection dropped. Trying again…" });
    return document.getElementById("offline").getBoundingClientRect().bottom > document.getElementById("account").getBoundingClientRect().top;
  });
  assert.equal(isNameCovered, false);
});
