// A teacher's whole job, done with the desk's controls alone.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { choose, pressNext, tab, typeBoard } from "./desk-steps.js";
import { KEY, LIMIT, LONG_LIMIT, PHONE, PROJECTOR, answer, button, dialog, downloaded, launchBrowser, photograph, shows, startHall, tap } from "./harness.js";
import { assertAccessible, look } from "./looks.js";

const CANVAS = "tests/data/class-lists/canvas.csv";
const SMALL_PROJECTOR = { viewport: { width: 1024, height: 768 } };
const GIVEN = ["Wilhelmina", "Sam", "Zoë", "Mohammed", "Li", "Oluwaseun", "Ana", "Maximilian", "Priya", "Tom"];
const FAMILY = ["Wordsmith", "Lee", "OBrien", "Mahmoud", "Núñez", "Adeyemi", "Kim", "Hammer", "Raman", "Okafor"];
const nameOf = (number) => `${GIVEN[number % 10]}-${FAMILY[(number + Math.floor(number / 10)) % 10]}`;

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const card = (page, name) => page.locator("#people").getByRole("button", { name });

async function solve(student) {
  const { solution } = await student.ask("solve");
  await student.ask(solution.join(" "));
}

for (const size of [30, 100]) {
  test(`a lesson with a class of ${size} reads on the desk, a phone and two walls`, LONG_LIMIT, async (t) => {
    const hall = await startHall(t, browser);
    const screens = { desk: await hall.desk(), phone: await hall.desk(PHONE) };
    const { desk, phone } = screens;
    await shows(desk, "#next", "Open the wall");
    Object.assign(screens, { wall: await hall.page("/wall", PROJECTOR), "small-wall": await hall.page("/wall", SMALL_PROJECTOR) });
    const { wall } = screens;
    const lookAtAll = async (moment) => {
      for (const [name, page] of Object.entries(screens)) await look(page, `${size}-${moment}-${name}`);
    };
    const students = [];
    while (students.length < size) students.push(await hall.client(nameOf(students.length)));
    await shows(wall, "#empty-title", `${size} here`);
    await shows(desk, "#now-title", `${size} students here`);
    await shows(wall, "#arrivals", nameOf(size - 1));
    await lookAtAll("arriving");

    await pressNext(desk, "Assign boards");
    await answer(desk, "Add a board");
    await dialog(desk).getByText("at best").nth(1).waitFor();
    await look(desk, "assign");
    await answer(desk, "Assign");
    await shows(phone, "#now-title", "Lab 1");
    for (const student of students.slice(2)) await student.ask("play");
    for (const student of students.slice(-5)) await solve(student).then(() => student.ask("play"));
    await solve(students.at(-1));
    await students[9].ask("0");
    await students[9].ask("leave");
    await students[4].ask("say Can I press a light twice?");
    await shows(desk, "#chat", "press a light twice");
    await shows(desk, "#people li:first-child", `${nameOf(9)}`);
    await shows(wall, "#assignment", `1 of ${size} solved`);
    await lookAtAll("working");
    const lastCard = await desk.locator("#people li").nth(29).boundingBox();
    assert.ok(lastCard.y + lastCard.height <= 768, "thirty boards do not fit on one screen");
    if (size === 30) assert.ok((await screens["small-wall"].locator("#grid .light").first().boundingBox()).height > 14);
    if (size === 30) for (const page of [desk, phone, wall]) await assertAccessible(page);

    await card(desk, nameOf(3)).click();
    await look(desk, "student");
    await answer(desk, "Show on the wall");
    await shows(phone, "#wall-text", `${nameOf(3)}'s board`);
    await wall.waitForFunction(() => document.querySelectorAll("#grid .place-card").length === 1);
    await wall.locator("#grid .place-card").click();
    await pressNext(phone, "Set up a race");
    await typeBoard(phone, "1 2 3\n4 5 6\n0 7 8");
    await look(phone, "race-setup");
    await answer(phone, "Open the race");
    await pressNext(desk, "Gather everyone");
    await shows(wall, "#race-state", `${size} racers · waiting for the teacher`);
    assert.ok((await wall.locator("#enlarged").isHidden()) && (await wall.locator("#assignment").isHidden()));
    await desk.reload();
    await pressNext(desk, "Start the race");
    await students[0].until((push) => push.game?.race);
    for (const student of students.slice(0, 2)) await student.ask("right right");
    for (const student of students.slice(2, 12)) await student.ask("up down right right");
    await shows(wall, "#race-state", `12 of ${size} solved`);
    await lookAtAll("racing");
    await pressNext(desk, "End the race");
    await answer(desk, "End the race");
    await shows(wall, "#podium .place-1", nameOf(0));
    await lookAtAll("podium");
    await shows(screens["small-wall"], "#standings", nameOf(size - 1));

    await card(desk, nameOf(0)).click();
    await answer(desk, "Rename");
    await dialog(desk).getByLabel("New name").fill("Billie");
    await answer(desk, "Rename");
    await shows(wall, "#podium .place-1", "Billie");
    await answer(desk, "Remove");
    await answer(desk, "Remove");
    await wall.locator("#podium", { hasText: "Billie" }).waitFor({ state: "hidden" });
    await hall.client("latecomer");
    await pressNext(phone, "Race again");
    await shows(desk, "#now-text", `${size - 1} racers`);
    await shows(desk, "#next", "Start the race");
  });
}

test("the class list, the slips and the marks need no shell", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const desk = await hall.desk();
  const drop = (name, text) => desk.setInputFiles("#list-file", { name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await tab(desk, "Class");
  await desk.setInputFiles("#list-file", CANVAS);
  await shows(desk, "dialog", "4 new");
  await answer(desk, "Take it in");
  await shows(desk, "#class-title", "4 students");
  await drop("huge.csv", "x".repeat(6 * 2 ** 20));
  await shows(desk, "dialog .problem", "at most 5 MB");
  await answer(desk, "Cancel");
  await drop("late.csv", "Nr;Wer\n7101;Cy Young\n007;<b>James</b> Bond\n");
  await shows(desk, "dialog .problem", "Choose the columns");
  await choose(desk, "Name, or first name", "Wer");
  await choose(desk, "Id", "Nr");
  await shows(desk, "dialog", "O'Brien, Zoë (7101, Tuesday) becomes Cy Young");
  await look(desk, "class-list");
  await assertAccessible(desk);
  await choose(desk, "Id", "None");
  await shows(desk, "dialog", "2 new");
  await answer(desk, "Take it in");
  await shows(desk, "#roster-rows", "<b>James</b> Bond");
  await button(desk, "Drop: Cy-Young").click();
  await answer(desk, "Drop");
  await shows(desk, "#class-title", "5 students");
  await look(desk, "class");
  await assertAccessible(desk);

  await desk.selectOption("#class-section", "Tuesday");
  const [slips] = await Promise.all([desk.context().waitForEvent("page"), desk.getByText("Print this section's slips").click()]);
  await shows(slips, "article", "login");
  await slips.reload();
  await shows(slips, ".warning", "--lan");
  assert.equal(await slips.locator("article svg").count(), 2);
  await photograph(slips, "slips");
  await slips.close();
  await button(desk, "New code: Zoë-OBrien").click();
  await answer(desk, "Give a new code");
  const code = await desk.textContent(".secret");
  await answer(desk, "Close");

  await tab(desk, "Lesson");
  await button(desk, "Assign boards").click();
  await typeBoard(desk, "[0, 0, 0]");
  await button(dialog(desk), "Assign").dblclick();
  const urls = [];
  const student = await hall.page(`/#login=${code}`, PHONE, (page) => page.on("request", (request) => urls.push(request.url())));
  await student.getByRole("button", { name: "Play it" }).click();
  await tap(button(student, "Light 1"));
  assert.ok(![...urls, student.url()].some((url) => url.includes(code)));
  await shows(desk, "#now-text", "1 solved");

  await tab(desk, "Results");
  await shows(desk, "#results-rows tr:first-child", "1 of 1");
  await button(desk, "Open to students: Lab 1").click();
  await button(desk, "Close: Lab 1").waitFor();
  await look(desk, "results");
  await assertAccessible(desk);
  assert.match(await downloaded(desk, button(desk, "Report: Lab 1")), /7101,"O'Brien, Zoë",Tuesday,Zoë-OBrien,[-0-9]+,1,1,0,1,1/);
  assert.match(await downloaded(desk, button(desk, "Backup")), /^SQLite format 3/);
  await button(desk, "Into my gradebook: Lab 1").click();
  await dialog(desk).getByLabel("Your export").setInputFiles(CANVAS);
  await shows(desk, ".notes", /^1 mark put into "Lab 1 \(4411\)"\.\s*1 replaced.*9 is now 10/s);
  assert.equal(await dialog(desk).getByLabel("Points").isEditable(), false);
  const fromExcel = Buffer.from("Student;ID;Lab 1\nO'Brien, Zo\x91;7999;9\n", "latin1");
  await dialog(desk).getByLabel("Your export").setInputFiles({ name: "export.csv", mimeType: "text/csv", buffer: fromExcel });
  await shows(desk, ".notes", "0 marks put into");
  await choose(desk, "If that is misspelled, read the file as", "Western European, from a Mac");
  await shows(desk, ".notes", "only a namesake");
  await dialog(desk).getByLabel("match them by name").check();
  await dialog(desk).getByLabel("Points").press("ControlOrMeta+a");
  await desk.keyboard.type("7");
  await shows(desk, ".notes", "9 is now 7");
  await look(desk, "gradebook");
  assert.match(await downloaded(desk, button(dialog(desk), "Download")), /7999;7\n/);
  await button(desk, "Change the title: Lab 1").click();
  await dialog(desk).getByLabel("Title").fill("Warm-up");
  await answer(desk, "Save");
  await shows(desk, "#results-head", "Warm-up");

  await desk.setViewportSize(PHONE.viewport);
  await look(desk, "results-phone");
  await button(desk, "Delete: Warm-up").click();
  await answer(desk, "Delete");
  await shows(desk, "#assignments-text", "none yet");
  await tab(desk, "Class");
  await look(desk, "class-phone");
});

test("a gradebook with two columns of one title is filled rightly over a slow network", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const [zoe] = hall.enrol(CANVAS);
  await (await hall.client("Grace", `teacher ${KEY}`)).ask("assign lights:000 as Lab 1");
  const student = await hall.client("zoe", `login ${zoe.code}`);
  for (const line of ["play", "1"]) await student.ask(line);
  const desk = await hall.desk();
  await tab(desk, "Results");
  await button(desk, "Into my gradebook: Lab 1").click();
  const holdNextAnswer = () =>
    desk.evaluate(() => {
      const { fetch } = window;
      const released = new Promise((resolve) => (window.release = resolve));
      window.fetch = async (address, request) => {
        if (!String(address).includes("gradebook")) return fetch(address, request);
        window.fetch = fetch;
        const response = await fetch(address, request);
        const preview = await response.json();
        window.isHeld = true;
        await released;
        return { ok: response.ok, json: () => preview };
      };
    });
  const releaseAnswer = async () => {
    await desk.waitForFunction(() => window.isHeld);
    await desk.evaluate(() => {
      window.isHeld = false;
      window.release();
    });
  };

  await holdNextAnswer();
  const sheet = `Student,ID,Lab 1 (11),Lab 1 (22)\nPoints Possible,,10,\n"O'Brien, Zoë",7101,3,4\n`;
  await dialog(desk).getByLabel("Your export").setInputFiles({ name: "export.csv", mimeType: "text/csv", buffer: Buffer.from(sheet) });
  await dialog(desk).getByRole("button", { name: "Download", disabled: true }).waitFor();
  await releaseAnswer();
  await shows(desk, ".notes", /^"Lab 1" may be any of "Lab 1 \(11\)", "Lab 1 \(22\)"/);
  await look(desk, "gradebook-two-columns");
  await choose(desk, "Column to fill", "Lab 1 (11)");
  await shows(desk, ".notes", "3 is now 10");
  await choose(desk, "Column to fill", "Lab 1 (22)");
  await shows(desk, ".notes", "4 is now 1");

  await holdNextAnswer();
  await dialog(desk).getByLabel("Points").press("ControlOrMeta+a");
  await desk.keyboard.type("15");
  await shows(desk, ".notes", "4 is now 15");
  await releaseAnswer();
  assert.match(await desk.textContent(".notes"), /4 is now 15/);
  assert.match(await downloaded(desk, button(dialog(desk), "Download")), /7101,3,15\n/);
});

test("two teachers share a room, by keyboard, through a reload and a restart", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const [zoe] = hall.enrol(CANVAS);
  await hall.client("zoe", `login ${zoe.code}`);
  const first = await hall.page("/");
  await first.getByText("I am the teacher").click();
  await first.fill("#key", "wrong");
  await first.keyboard.press("Enter");
  await shows(first, "#sign-in-problem", "not the teacher key");
  await look(first, "sign-in");
  await first.keyboard.type(`${KEY}\n`);
  await first.locator("#lesson").waitFor();
  await first.locator("#rooms").press("Enter");
  await dialog(first).waitFor();
  await look(first, "rooms");
  await button(dialog(first), "Tuesday").press("Enter");
  await shows(first, "#room", "Tuesday");
  await card(first, zoe.player).press("Enter");
  await button(dialog(first), "Mute").press("Space");
  await button(dialog(first), "Unmute").waitFor();
  await first.keyboard.press("Escape");
  await first.waitForFunction(() => document.activeElement.matches(".person"));

  const second = await hall.desk({}, "/desk?room=tuesday");
  const wall = await hall.page("/wall?room=Tuesday", SMALL_PROJECTOR);
  await shows(first, "#wall-text", "It shows");
  await first.bringToFront();
  await button(first, "Demonstrate").press("Enter");
  await choose(first, "Puzzle", "8-puzzle");
  await dialog(first).getByLabel("Pause the class").check();
  await look(first, "demonstrate");
  await button(dialog(first), "Show it").press("Enter");
  await shows(wall, "#grid", "solver");
  await first.reload();
  await button(second, "Hold").click();
  await button(first, "Go on").waitFor();
  await look(first, "demonstration");
  await look(wall, "demonstration-wall");
  await assertAccessible(first);
  await pressNext(second, "Back to the class");
  await shows(first, "#pause", "Pause");
  await first.locator("#pause").press("Enter");
  await wall.locator("#paused").waitFor();
  await first.fill("#announcement", "Two minutes left");
  await first.keyboard.press("Enter");
  await shows(wall, "#announcement", "Two minutes left");

  await hall.restart();
  await first.locator("#people .away").waitFor();
  await shows(second, "#pause", "Resume");
  await first.locator("#pause").press("Enter");
  await shows(second, "#pause", "Pause");
  await first.click("#rooms");
  await answer(first, "Close this room");
  await answer(first, "Close the room");
  await shows(second, "#room", "main");
  const otherTab = await first.context().newPage();
  await otherTab.goto(`${hall.url}/desk`);
  await otherTab.locator("#lesson").waitFor();
  await button(first, "Sign out").click();
  await otherTab.locator("#sign-in").waitFor();
  assert.ok(await second.locator("#lesson").isVisible());
});

test("programs that are equal share the podium of a contest", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const wall = await hall.page("/wall", SMALL_PROJECTOR);
  const desk = await hall.desk();
  await button(desk, "Set up a race").click();
  await typeBoard(desk, "slide par 4");
  await dialog(desk).getByLabel("Rounds").press("ArrowUp");
  await answer(desk, "Open the race");
  hall.bots("--race", "--count", "7", "--name", "Solver-bot", "--strategy", "solver", "--speed", "max");
  const student = await hall.page("/", PHONE);
  await student.getByRole("button", { name: "Join: race" }).click();
  await shows(wall, "#race-state", "8 racers");
  await pressNext(desk, "Start the race");
  await shows(wall, "#race-state", "7 of 8 solved");
  await pressNext(desk, "End this round");
  await answer(desk, "End this round");
  await shows(student, "#title", "Round 2 of 2");
  await button(student, "Give up this round").click();
  await shows(wall, "#podium .place-1", "2 solved");
  await shows(student, "#verdict", "You placed 8 of 8");
  await look(wall, "wall-contest-podium");
  await photograph(student, "phone-contest");
});

test("a phone signs in once by the desk's QR code, and the desk and the wall know of SSH", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const desk = await hall.desk();
  await shows(desk, "#host-key", "SSH host key: SHA256:");
  await button(desk, "Use on my phone").click();
  const { pathname, hash } = new URL(await dialog(desk).getByRole("img", { name: "A QR code" }).getAttribute("data-url"));
  await photograph(desk, "desk-phone");
  const phone = await hall.page("/desk", PHONE);
  await phone.goto(hall.url + pathname + hash);
  await phone.locator("#lesson").waitFor();
  assert.equal(new URL(phone.url()).hash, "");
  const second = await hall.page(pathname + hash, PHONE);
  await shows(second, "#sign-in-problem", "has been used");
  const wall = await hall.page("/wall", PROJECTOR);
  await shows(wall, "#ssh", /^ssh -p \d+ 127\.0\.0\.1$/);
  await photograph(wall, "wall-ssh");
});
