import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { KEY, LIMIT, PHONE, PROJECTOR, answer, button, chooseFromMore, labelled, launchBrowser, photograph, shows, startHall, tap } from "./harness.js";
import { assertAccessible } from "./looks.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

test("a browser player solves both puzzles by clicking while a TCP client watches", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const page = await hall.page("/");
  const watcher = await hall.client("watcher");
  await watcher.ask(`watch ${await page.textContent("#name")}`);
  await assertAccessible(page);
  await photograph(page, "lobby");

  for (const puzzle of ["Lights-On", "8-puzzle"]) {
    await page.locator(".puzzle", { hasText: puzzle }).click();
    await labelled(page, "Medium").click();
    await button(page, "Play").click();
    const { game } = await watcher.until((message) => message.game?.status === "playing" && message.game.moves === 0);
    for (let move = 1; move <= game.par; move++) {
      await button(page, "Hint").click();
      await page.locator(".hinted").waitFor();
      if (move === 2) {
        await watcher.ask(`say good luck with ${puzzle}`);
        await shows(page, "#chat", `good luck with ${puzzle}`);
        assert.equal(await page.locator(".hinted").count(), 1, "a push wiped the hint");
        await photograph(page, puzzle);
      }
      await page.locator("body:not(.settling) .hinted").click({ force: true });
      const seen = await watcher.until((message) => message.game?.moves === move);
      assert.equal(seen.game.status, move === game.par ? "solved" : "playing");
      await page.locator(".hinted").waitFor({ state: "detached" });
    }
    await shows(page, "#verdict", `Solved in ${game.par} moves`);
    await assertAccessible(page);
    await button(page, "Lobby").click();
  }
});

test("a link hands out a board, which can be played by keyboard alone", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const page = await hall.page("/?board=slide:0,1,3/4,2,5/7,8,6");
  await page.locator("#boards .tile").last().waitFor();
  for (const key of ["ArrowRight", "ArrowDown", "ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
  await shows(page, "#verdict", "Solved in 4 moves");

  await page.goto(`${hall.url}/?board=lights:000000`);
  await button(page, "Light 0").waitFor();
  for (const key of ["Tab", "Tab", "ArrowRight", "Space", "ArrowRight", "ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await shows(page, "#verdict", "Solved in 2 moves");
});

test("a reload or a dropped network keeps the game", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const sockets = [];
  const tapWire = (page) => page.routeWebSocket(/\/ws$/, (socket) => sockets.push(socket) && socket.connectToServer());
  const page = await hall.page("/?board=lights:000/000/000", { ...PHONE, colorScheme: "dark" }, tapWire);
  const name = await page.textContent("#name");
  await tap(button(page, "Light a1"));
  await shows(page, ".figures", "1 move");
  await page.reload();
  await shows(page, ".figures", "1 move");
  assert.equal(await page.textContent("#name"), name);

  await sockets.at(-1).close();
  await page.locator("#offline").waitFor();
  await page.locator("#offline").waitFor({ state: "hidden" });
  await tap(button(page, "Light c3"));
  await shows(page, ".figures", "2 moves");
  await tap(button(page, "Undo"));
  await shows(page, ".figures", "1 move");
  await assertAccessible(page);
  await photograph(page, "phone-game");
  await tap(button(page, "Lobby"));
  await answer(page, "Give it up");
  await button(page, "Play").waitFor();
  await assertAccessible(page);
  await photograph(page, "phone-lobby");
});

test("a page carries on through a pause and a restart", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const page = await hall.page("/?board=lights:000000");
  const name = await page.textContent("#name");
  await button(page, "Light 1").click();
  await shows(page, ".figures", "1 move");
  const asTeacher = async (line) => {
    const teacher = await hall.client("Grace");
    await teacher.ask(`teacher ${KEY}`);
    await teacher.ask(line);
  };
  await asTeacher("set play off");
  await button(page, "Hint").waitFor({ state: "hidden" });
  const paused = await page.textContent(".figures");
  await photograph(page, "paused");

  await hall.restart();
  await page.locator("#offline").waitFor({ state: "hidden" });
  assert.deepEqual([await page.textContent("#name"), await page.textContent(".figures")], [name, paused]);
  await asTeacher("set play on");
  await button(page, "Hint").waitFor();
  await button(page, "Light 4").click();
  await shows(page, "#verdict", "Solved in 2 moves");
});

test("markup in chat stays text", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const page = await hall.page("/");
  const joker = await hall.client("joker");
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  await joker.ask(`say ${markup}`);
  await shows(page, "#chat p", markup);
  assert.equal(await page.locator("#chat img, #chat b").count(), 0);
  await page.fill("#say", "héllo");
  await button(page, "Send").dblclick();
  await shows(page, "#chat", "héllo");
  await page.fill("#say", "once");
  await page.press("#say", "Enter");
  for (const text of ["héllo", "once"]) assert.equal((await joker.until((message) => message.type === "say")).text, text);
});

test("bots can be watched, sped up, compared and raced", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const page = await hall.page("/");
  await (await hall.client("Grace", `teacher ${KEY}`)).ask(`rename ${await page.textContent("#name")} hardy-lynx`);
  await shows(page, "#name", "hardy-lynx");
  await page.locator(".puzzle", { hasText: "8-puzzle" }).click();
  await labelled(page, "Hard").click();
  await button(page, "Watch it").click();
  await button(page, "Full speed").click();
  await shows(page, "#verdict", "Solved in");
  await button(page, "Lobby").click();

  await button(page, "Compare bots").click();
  await answer(page, "Watch");
  await shows(page, "#boards", "solver");
  await button(page, "Pause").click();
  assert.equal(await page.locator(".game").count(), 3);
  await assertAccessible(page);
  await photograph(page, "compare");
  await button(page, "Lobby").click();

  await button(page, "Race it").click();
  await page.locator("#countdown").waitFor();
  await page.locator("button.tile[aria-disabled=false]").first().click();
  await shows(page, ".game:first-child", "1 move");
  assert.equal(await page.locator(".game").count(), 2);
  await photograph(page, "versus");
  await button(page, "Lobby").click();
  await answer(page, "Leave the race");

  await page.getByText("Or type a board").click();
  await page.fill("#typed", "0 0 0");
  await page.selectOption("#bot-kind", "greedy");
  await button(page, "Race it").click();
  await shows(page, "#verdict", "has won. You can still finish.");
});

test("the wall follows a race of TCP bots, and takes no seat", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const wall = await hall.page("/wall", PROJECTOR);
  const host = await hall.client("host");
  assert.deepEqual((await host.ask("who")).players.map((player) => player.name), ["host"]);
  assert.ok(await wall.locator("#qr").evaluate((image) => image.naturalWidth > 0));
  await photograph(wall, "wall-empty");

  await host.ask("race slide par 20 host-only");
  hall.bots("--race", "--count", "14", "--strategy", "greedy", "--speed", "3");
  for (const speed of ["2", "2.5", "3", "4"]) hall.bots("--race", "--strategy", "solver", "--speed", speed);
  await shows(wall, "#race-state", "18 racers");
  await host.ask("start");
  await wall.locator("#starting").waitFor();
  await wall.locator(".place-card").nth(17).waitFor();
  const positions = () => wall.locator("#grid .place-card").evaluateAll((cards) => cards.map((card) => card.querySelector("bdi").textContent + card.style.gridArea));
  const before = await positions();
  await wall.locator("#standings .solved").first().waitFor();
  await photograph(wall, "wall-race");
  await wall.locator("#standings .solved").nth(2).waitFor();
  assert.deepEqual(await positions(), before);
  await assertAccessible(wall);

  await wall.locator(".place-card").first().click();
  assert.ok((await wall.locator("#enlarged .board:not(.goal *)").boundingBox()).height > 500);
  await wall.keyboard.press("Escape");
  await host.ask("end");
  const { race } = await host.until((message) => message.race?.status === "finished");
  await shows(wall, "#podium li:first-child", race.standings[0].player);
  await photograph(wall, "wall-podium");
});

test("the wall holds sixty boards inside the window", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const wall = await hall.page("/wall", { viewport: { width: 1280, height: 720 } });
  for (const puzzle of ["slide", "lights 5x5", "lights 12", "slide 4x4", "lights 4x4"]) hall.bots("--count", "14", "--speed", "0.5", puzzle);
  await shows(wall, "#total", "70 games");
  await wall.waitForFunction(() => document.querySelectorAll("#grid .place-card:not([hidden])").length === 60);
  const boxes = await wall.locator("#grid .board:not(.goal *)").evaluateAll((boards) => boards.map((board) => board.getBoundingClientRect().toJSON()));
  assert.ok(boxes.length === 60 && boxes.every((box) => box.bottom <= 720 && box.right <= 1280 && box.width > 30));
  await photograph(wall, "wall-sixty");
});

test("a slip of the finger loses nothing, and a dead network shows", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  let alive = true;
  const tapWire = (page) =>
    page.routeWebSocket(/\/ws$/, (socket) => socket.connectToServer().onMessage((message) => alive && socket.send(message)));
  const page = await hall.page("/", {}, tapWire);
  const other = await hall.client("other");
  await other.ask("play");
  await page.selectOption("#size", "40");
  await button(page, "Play").dblclick();
  await button(page, "Light 39").click();
  await shows(page, ".figures", "1 move");
  await photograph(page, "long-row");
  await button(page, "Watch other").click();
  await answer(page, "Cancel");
  await button(page, "Light 0").click();
  await shows(page, ".figures", "2 moves");
  await button(page, "Watch other").click();
  await answer(page, "Give it up");
  await shows(page, "#hearers", "other and the watchers");
  await page.getByText("My games").click();
  await page.getByRole("button", { name: "Replay game" }).click();
  await shows(page, "#title", "Replay of");
  await shows(page, "#hearers", "the whole lobby");
  alive = false;
  await page.locator("#offline").waitFor();
});

test("a textbook's board shows its goal, and is explained", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const page = await hall.page("/?board=slide:2,8,3/1,6,4/7,0,5@spiral");
  await page.getByRole("img", { name: "1 2 3; 8 gap 4; 7 6 5" }).waitFor();
  assert.equal(await page.locator("#boards .tile.home").count(), 4);
  await chooseFromMore(page, "Explain");
  await shows(page, "#explanation", "the goal's 7 is odd");
  await assertAccessible(page);
  await photograph(page, "explained");
});

test("the page follows a student into their room, and each wall shows its own", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const [zoe] = hall.enrol("tests/data/class-lists/canvas.csv");
  const wall = await hall.page("/wall?room=tuesday", PROJECTOR);
  await shows(wall, "#empty-title", "The room tuesday is not open");
  const student = await hall.page(`/#login=${zoe.code}`, PHONE);
  await shows(student, "#problem", "Welcome");
  const teacher = await hall.client("Grace");
  for (const line of [`teacher ${KEY}`, "room Tuesday", "assign lights:000000 as Lab 1"]) await teacher.ask(line);
  await shows(student, "#room", "Tuesday");
  await tap(button(student, "Play it: Lab 1"));
  await shows(wall, "#grid", zoe.player);
  await student.reload();
  await shows(student, "#room", "Tuesday");
  await assertAccessible(student);
  await photograph(student, "room");
  await photograph(wall, "room-wall");

  const guest = await hall.page(new URL(await wall.textContent("#url")).search.replace("?", "/?"));
  await shows(guest, "#invitations", "Lab 1");
  await teacher.ask("room close");
  for (const page of [student, guest]) await page.locator("#room").waitFor({ state: "hidden" });
  await student.locator("#lobby").waitFor();
  await shows(wall, "#empty-title", "is not open");
});
