// Challenging somebody, and the challenges that wait for an answer.

import { Dialog } from "./dialogs.js";
import { byId, labelled, make, menu, replaceRows, smallButton } from "./dom.js";

/** @import { Hall } from "./hall.js" */

const NEWS_OF_CHALLENGES = ["challenged", "challenge-ended", "challenge-accepted"];

/**
 * Sends a challenge. It starts a duel at once if the other has asked for one too.
 * @param {Hall} hall
 * @param {string} line
 */
export async function sendChallenge(hall, line) {
  const reply = await hall.runOrThrow(line);
  if (reply.race) hall.showScene(reply);
  else await hall.updateScene("look");
}

/**
 * @param {Hall} hall
 * @param {string} puzzle
 */
export async function openChallengeDialog(hall, puzzle) {
  const players = (await hall.runOrShowRefusal("who"))?.players ?? [];
  const others = players.filter(({ name, bot, opponent }) => name !== hall.name && (!bot || opponent));
  const opponent = menu([["anyone", "Anyone who asks too"], ...others.map(({ name, bot }) => [name, bot ? `${name} (bot)` : name])]);
  const note = make("p", "soft", "You both get the same board of the puzzle that you have chosen. The first to solve it wins.");
  new Dialog({ title: "Challenge someone", body: [labelled("Opponent", opponent), note], verb: "Challenge", submit: () => sendChallenge(hall, `challenge ${opponent.value} ${puzzle}`) });
}

/**
 * @param {Hall} hall
 * @param {Challenge} challenge
 */
function challengeRow(hall, { from, to, puzzle, rematch }) {
  const answer = (/** @type {string} */ line) => async () => {
    await hall.runOrShowRefusal(line);
    await hall.updateScene("look");
  };
  if (from === hall.name) {
    const text = `You have ${rematch ? `offered ${to} a rematch` : `challenged ${to ?? "anyone"} to ${puzzle}`}. Waiting for an answer.`;
    return make("li", "card", make("span", "", text), smallButton("Withdraw", "Withdraw your challenge", answer("cancel")));
  }
  const accept = smallButton("Accept", `Accept ${from}'s challenge`, () => hall.confirmAndChangeScene(`accept ${from}`));
  accept.classList.add("main");
  const text = rematch ? `${from} offers you a rematch.` : `${from} challenges you to ${puzzle}.`;
  return make("li", "card", make("span", "", text), smallButton("Decline", `Decline ${from}'s challenge`, answer(`decline ${from}`)), accept);
}

/** @param {Hall} hall */
export function setUpChallenges(hall) {
  hall.addEventListener("change", () => replaceRows(byId("challenges"), hall.challenges.map((challenge) => challengeRow(hall, challenge))));
  hall.addEventListener("push", (event) => {
    const push = /** @type {CustomEvent<Push>} */ (event).detail;
    if (push.type === "notice" && NEWS_OF_CHALLENGES.includes(push.kind)) hall.updateScene("look");
  });
}
