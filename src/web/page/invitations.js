// What waits for the player in the lobby: assignments, races, opponents, their room, and a name or a login.

import { chooseName, openLoginDialog } from "./account.js";
import { attempt } from "./dialogs.js";
import { byId, count, make, replaceRows, smallButton } from "./dom.js";
import { sendChallenge } from "./duels.js";
import { identity } from "./identity.js";
import { chosenPuzzle } from "./lobby.js";

/** @import { Hall } from "./hall.js" */
/** @typedef {{text: string, verb?: string, about?: string, run?: () => unknown, isPressing?: boolean}} Invitation */

const REFRESH_MS = 2000;

/** A link's board that could not be started yet, as in a pause. It waits as an invitation. */
let linkedBoard = "";

/** @param {Hall} hall */
export function setUpInvitations(hall) {
  const refresh = () => document.hidden || listInvitations(hall);
  setInterval(refresh, REFRESH_MS);
  hall.addEventListener("scene", refresh);
  hall.addEventListener("person", () => byId("invitations").replaceChildren());
  hall.addEventListener("push", (event) => /** @type {CustomEvent<Push>} */ (event).detail.type === "notice" && refresh());
}

/** Starts the board that the address names, and removes it from the address so that a reload does not start it again. @param {Hall} hall */
export async function playLinkedBoard(hall) {
  const code = new URLSearchParams(location.search).get("board");
  if (!code) return;
  history.replaceState(null, "", location.pathname);
  if (!(await hall.confirmAndChangeScene(`play ${code}`)) && (hall.playPaused || hall.scene.place === "outside")) linkedBoard = code;
}

/** Lists the invitations. The first pressing one gets the lobby's only main button. @param {Hall} hall */
async function listInvitations(hall) {
  if (byId("lobby").hidden) return;
  const here = await hall.sendLine("look");
  if (!here.place) return;
  const invitations = [...aboutThePlayer(hall, here), ...toPlay(hall, here)];
  const main = invitations.find(({ isPressing }) => isPressing);
  const row = (/** @type {Invitation} */ invitation) => {
    const { text, verb, about, run } = invitation;
    const button = verb && run && smallButton(verb, about ? `${verb}: ${about}` : verb, run);
    if (button && invitation === main) button.className = "button main";
    return make("li", "card", text, button || "");
  };
  byId("play").className = main ? "button" : "button main";
  replaceRows(byId("invitations"), invitations.map(row));
}

/**
 * @param {Hall} hall
 * @param {Reply} here
 * @returns {Invitation[]}
 */
function aboutThePlayer(hall, { place, offers, account, assigned, assignments, own_room: ownRoom }) {
  const logIn = { verb: "Log in", run: () => openLoginDialog(hall) };
  if (place === "outside") return [{ text: "The teacher is letting no guests in. Log in with your code, or wait.", ...logIn, isPressing: true }];
  if (ownRoom) return [{ text: `Your section meets in the room ${ownRoom}.`, verb: "Go there", about: ownRoom, run: () => hall.changeScene(`room ${ownRoom}`), isPressing: true }];
  if (account === "guest") return [{ text: "You are a guest. Your work counts only after you log in.", ...logIn, isPressing: Boolean(assigned ?? assignments) }];
  if (account === "open" && offers?.includes("name") && !identity()?.hasChosenName) {
    return [{ text: `Others see you as ${hall.name}.`, verb: "Choose a name", run: () => chooseName(hall) }];
  }
  return [];
}

/**
 * @param {Hall} hall
 * @param {Reply} here
 */
function toPlay(hall, { races = [], opponents = [], assigned, title, boards = 1, done = 0, assignments = [], finished = [] }) {
  /** @type {Invitation[]} */
  const invitations = [];
  if (linkedBoard) {
    const run = async () => (await hall.changeScene(`play ${linkedBoard}`)) && (linkedBoard = "");
    invitations.push({ text: "Your link has a board for you.", verb: "Play it", about: "the linked board", run, isPressing: true });
  }
  const race = (/** @type {Race} */ { id, heading, host, by_teacher, racers }) => ({
    text: `${heading}, by ${by_teacher ? "the teacher" : host}: ${count(racers, "racer")}.`,
    verb: "Join",
    about: `race ${id}`,
    run: () => hall.changeScene(`join ${id}`),
    isPressing: by_teacher,
  });
  invitations.push(...races.filter(({ by_teacher }) => by_teacher).map(race));
  if (assigned) {
    const name = title ?? "Your assignment";
    const text = done === boards ? `${name} is finished.` : `${name}: board ${done + 1} of ${boards}.`;
    invitations.push({ text, verb: done === boards ? "Play it again" : "Play it", about: name, run: () => hall.changeScene("play"), isPressing: done < boards });
  }
  for (const open of assignments) {
    const name = open.title ?? `Assignment ${open.id}`;
    invitations.push({ text: `${name} is open: board ${open.done + 1} of ${open.boards}.`, verb: "Play it", about: name, run: () => hall.changeScene(`play assignment ${open.id}`) });
  }
  if (finished.length > 0) invitations.push({ text: `You have finished ${finished.map(({ id, title }) => title ?? `Assignment ${id}`).join(", ")}.` });
  for (const { name, puzzle } of opponents) {
    const challenge = () => attempt(() => sendChallenge(hall, `challenge ${name} ${chosenPuzzle()}`));
    if (puzzle) invitations.push({ text: `${name} waits for a duel on ${puzzle}.`, verb: "Accept", about: name, run: () => hall.changeScene(`accept ${name}`) });
    else invitations.push({ text: `The bot ${name} waits for an opponent.`, verb: "Challenge", about: name, run: challenge });
  }
  return [...invitations, ...races.filter(({ by_teacher }) => !by_teacher).map(race)];
}
