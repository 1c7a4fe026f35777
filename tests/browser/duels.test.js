// Duels, tells and going from game to game, on the page.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { LIMIT, PHONE, answer, button, chooseFromMore, dialog, launchBrowser, photograph, shows, startHall } from "./harness.js";
import { assertAccessible } from "./looks.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

test("a duel from the challenge to the rematch, with a spectator who sees both boards", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const bob = await hall.client("Bob");
  await bob.ask("play slide hard");
  const fan = await hall.page("/");
  await button(fan, "Watch Bob").click();
  const page = await hall.page("/", PHONE);
  const name = await page.textContent("#name");

  await bob.ask(`challenge ${name} lights:000000`);
  await shows(page, "#challenges", "Bob challenges you to a preset row of 6 lights.");
  await assertAccessible(page);
  await photograph(page, "challenged");
  await button(page, "Accept Bob's challenge").click();
  await button(page, "Light 1").click();
  assert.equal(await page.locator("#boards .game").count(), 1);
  await fan.locator("#boards .game").nth(1).waitFor();
  await photograph(fan, "duel-watched");
  await button(page, "Light 4").click();
  for (const reader of [page, fan]) await shows(reader, "#verdict", `${name} wins the duel. Score: ${name} 1, Bob 0.`);
  assert.equal(await page.locator("#boards .game").count(), 2);
  await photograph(page, "duel-won");

  await button(page, "Rematch").click();
  await shows(page, "#challenges", "You have offered Bob a rematch.");
  await bob.ask("again");
  await shows(page, "#subtitle", `Score: ${name} 1, Bob 0`);
  await page.locator("#challenges").waitFor({ state: "hidden" });
  await bob.until((message) => message.type === "board");
  await shows(page, "#boards .figures", /0:0[2-9]/);
  await bob.ask("leave");
  await bob.ask("play slide hard");
  await shows(page, "#verdict", "as Bob gave up");
  assert.doesNotMatch(await page.locator("#boards .figures").first().textContent(), /0:0[01]/);
  await shows(fan, "#title", "Watching: 8-puzzle");
  assert.equal(await fan.locator("#boards .game").count(), 1);
});

test("a waiting bot is challenged from the lobby, and added to a race", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  hall.bots("--wait", "--name", "Robo", "--speed", "0.01");
  const page = await hall.page("/");
  await shows(page, "#invitations", "The bot Robo waits for an opponent.");
  await button(page, "Challenge someone").click();
  await dialog(page).getByLabel("Opponent").selectOption("Robo");
  await answer(page, "Challenge");
  await page.locator("#boards .game").nth(1).waitFor();
  await button(page, "Lobby").click();
  await answer(page, "Leave the race");
  await button(page, "Challenge: Robo").waitFor();
  await button(page, "Open a race").click();
  await chooseFromMore(page, "Add a waiting bot");
  await answer(page, "Add");
  await shows(page, "#standings", "Robo");
});

test("a student tells a player and the desk, and goes from game to game", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const [ada, bob] = [await hall.client("Ada"), await hall.client("Bob")];
  for (const player of [ada, bob]) await player.ask("play slide hard");
  const desk = await hall.desk();
  const page = await hall.page("/");
  for (const [to, text] of [["Ada", "<b>Good luck</b>"], ["teacher", "I am stuck"]]) {
    await page.getByLabel("Send to").selectOption(to);
    await page.fill("#say", text);
    await page.press("#say", "Enter");
    await shows(page, "#chat", text);
  }
  assert.equal((await ada.until((message) => message.type === "say")).text, "<b>Good luck</b>");
  await shows(desk, "#chat .for-teacher", "I am stuck");
  await ada.ask("reply Thanks");
  await shows(page, "#chat", "to youThanks");
  await button(page, "Watch Bob").click();
  await button(page, "Next game").click();
  await shows(page, "#boards", "Ada");
  await photograph(page, "next-game");
  await photograph(desk, "desk-told");
  await button(page, "Previous game").click();
  await shows(page, "#boards", "Bob");
});
