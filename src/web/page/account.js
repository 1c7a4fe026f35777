// The player's account: their name, logging in and out, and what shows when this tab no longer plays.

import { Dialog, askForText, askToConfirm, askYesOrNo, attempt, toast } from "./dialogs.js";
import { button, byId, labelled, make, setText } from "./dom.js";
import { identity, setIdentity } from "./identity.js";

/** @import { Hall } from "./hall.js" */
/** @import { Identity } from "./identity.js" */

/** @type {Record<string, string[]>} What has happened, and the button that carries on. */
const STOPS = {
  "other-tab": ["Puzzlehall is open in another tab.", "Use it here"],
  resumed: ["You have carried on from another device.", "Play here again"],
  kicked: ["The teacher has removed you from the hall.", "Come back"],
};

let hasStopped = false;

/** @param {Hall} hall */
export function setUpAccount(hall) {
  hall.addEventListener("change", () => setText(byId("name"), hall.name));
  byId("account").addEventListener("click", () => openAccountDialog(hall));
  hall.addEventListener("stopped", (event) => showStop(/** @type {CustomEvent<string>} */ (event).detail));
  hall.addEventListener("arrive", (event) => {
    const lost = /** @type {CustomEvent<Identity | null>} */ (event).detail;
    if (!lost || linkedCode()) return;
    if (lost.isStudent) openLoginDialog(hall, `To carry on as ${lost.name}, enter your code again.`);
    else toast(`You were away too long to carry on as ${lost.name}, so you are now ${hall.name}.`);
  });
  addEventListener("hashchange", () => (hasStopped ? location.reload() : logInFromLink(hall)));
}

/** Replaces the page with why this tab has stopped. Nothing of the player stays in view. @param {string} reason */
function showStop(reason) {
  const [what, carryOn] = STOPS[reason];
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  byId("page").hidden = true;
  byId("problem").replaceChildren();
  byId("stopped").hidden = false;
  setText(byId("stopped-text"), what);
  setText(byId("carry-on"), carryOn);
  byId("carry-on").onclick = () => location.reload();
  hasStopped = true;
  if (reason === "other-tab") addEventListener("focus", () => location.reload());
}

/** @param {Hall} hall */
function openAccountDialog(hall) {
  /** @type {(text: string, action: (hall: Hall) => unknown) => HTMLElement} */
  const choice = (text, action) =>
    button(text, "", () => {
      dialog.close();
      action(hall);
    });
  const isStudent = hall.account === "student";
  const choices = isStudent ? [choice("Log out", logOut)] : [choice("Change my name", chooseName), choice("Log in with a code", openLoginDialog), choice("That is not me", logOut)];
  if (hall.room !== "main") choices.push(choice("Go to the room main", () => hall.confirmAndChangeScene("room main")));
  const state = { student: "You are logged in, so your work counts.", guest: "You are a guest. Your work counts only after you log in." }[hall.account];
  const dialog = new Dialog({ title: `You are ${hall.name}`, body: [state ? make("p", "", state) : "", make("div", "choices", ...choices)] });
}

/** @param {Hall} hall */
export function chooseName(hall) {
  askForText({ title: "Choose your name", label: "Your name", value: hall.name, maxLength: 20, verb: "Use this name" }, async (name) => {
    await hall.runOrThrow(`name ${name}`);
    const known = identity();
    if (known) setIdentity({ ...known, hasChosenName: true });
  });
}

/** @param {Hall} hall */
function logOut(hall) {
  const leave = async () => toast(`You are now the guest ${(await hall.switchPerson("logout")).name}.`);
  if (hall.account === "student") return askToConfirm(`Log ${hall.name} out?`, "The work is saved. To log in again takes the code on the slip.", "Log out", leave);
  return askToConfirm("Start as somebody else?", `The name ${hall.name} is given up, and so is any game in play.`, "Start afresh", leave);
}

/**
 * @param {Hall} hall
 * @param {string} [why]
 */
export function openLoginDialog(hall, why, typed = "") {
  const code = Object.assign(document.createElement("input"), { value: typed, required: true, spellcheck: false, autocomplete: "off", maxLength: 200 });
  code.setAttribute("autocapitalize", "none");
  new Dialog({ title: "Log in", body: [why ? make("p", "", why) : "", labelled("The code on your slip", code)], verb: "Log in", submit: () => logIn(hall, code.value) });
}

/**
 * The slip says to type login before the code. `resume` takes a code, and also a token that the teacher has given a guest.
 * @param {Hall} hall
 * @param {string} typed
 */
async function logIn(hall, typed) {
  const code = typed.replace(/^.*\b(login|resume)\b[\s=:]*/i, "");
  const { has_work: hasWork, ends_game: endsGame } = await hall.runOrThrow(`login check ${code}`);
  if (hasWork) {
    const isOwnWork = await askWhoseWork(hall, Boolean(endsGame));
    if (isOwnWork === null) return;
    if (!isOwnWork) await hall.switchPerson("logout");
  } else if (endsGame && !(await askToConfirm("Give up this game?", "Carrying on with that code ends the game that is in play here.", "Give it up"))) {
    return;
  }
  toast(`Welcome, ${(await hall.switchPerson(`resume ${code}`)).name}.`);
}

/**
 * Asks whether the guest's work is this student's, since on a shared computer it may be somebody else's.
 * @param {Hall} hall
 * @param {boolean} endsGame
 */
function askWhoseWork(hall, endsGame) {
  const work = `Somebody has been playing here as the guest ${hall.name}. If that was you, all their games go on your record, with any help that they had.`;
  let game = hall.own?.status === "playing" ? " Starting afresh ends the game in play." : "";
  if (endsGame) game = " Either way the game in play ends, since logging in takes you elsewhere. To finish it first, cancel.";
  return askYesOrNo({ title: "Was that you?", text: work + game, yes: "Yes, keep it", no: "No, start afresh" });
}

const linkedCode = () => new URLSearchParams(location.hash.slice(1)).get("login");

/**
 * A slip's QR code has the code after the #, which is never sent. It is taken out of the history at once.
 * @param {Hall} hall
 */
export async function logInFromLink(hall) {
  const code = linkedCode();
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (!(await attempt(() => logIn(hall, code)))) openLoginDialog(hall, "The code in that link did not work. Check it, or ask the teacher for a new one.", code);
}
