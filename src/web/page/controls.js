// The buttons under the board. One is the main one, a few stand beside it, and the rest are under More.

import { openBotsDialog } from "./bots.js";
import { SPEEDS, speedInWords } from "./choices.js";
import { Dialog, attempt, toast } from "./dialogs.js";
import { button, byId, labelled, menu, menuById, setOptions } from "./dom.js";
import { sendChallenge } from "./duels.js";
import { boardLink } from "./joining.js";

/** @import { Hall } from "./hall.js" */

/**
 * @typedef {object} Control
 * @property {string} label
 * @property {"main" | "beside" | "more"} rank If several controls are main, the first is shown as such and the others stand beside it.
 * @property {() => unknown} run
 * @property {() => unknown} applies
 */

/**
 * @param {Hall} hall
 * @param {(command: string) => unknown} runControl
 * @returns {Control[]}
 */
function controlsOf(hall, runControl) {
  const may = (/** @type {string} */ command) => hall.offers.includes(command);
  /** @type {(label: string, rank: Control["rank"], command: string, needs?: string) => Control} */
  const plain = (label, rank, command, needs = command) => ({ label, rank, run: () => runControl(command), applies: () => may(needs) });
  const leave = async () => (await hall.confirmAndChangeScene("leave")) && hall.changeScene("look");
  // A dead end is done once it has been dealt.
  const done = () => (hall.own && (hall.own.status === "solved" || !hall.own.solvable) ? hall.scene.assigned : undefined);
  const board = () => hall.scene.boards[0];
  const isRacing = () => hall.scene.race && hall.scene.race.kind !== "compare";
  const isDuel = () => hall.scene.race?.kind === "duel";
  const isOwnDuel = () => isDuel() && hall.scene.race?.standings.some(({ player }) => player === hall.name);
  const runBots = () => openBotsDialog(hall, "Run bots on this board", hall.own?.status === "playing" ? hall.own.current : board().start);
  return [
    { label: "Next board", rank: "main", run: () => hall.changeScene(`play assignment ${done()?.assignment}`), applies: () => done()?.left },
    { label: "Back to the lobby", rank: "main", run: leave, applies: () => done()?.left === 0 },
    plain("Start", "main", "start"),
    { label: "Rematch", rank: "main", run: () => attempt(() => sendChallenge(hall, "again")), applies: () => may("again") && isOwnDuel() && hall.challenges.length === 0 },
    { label: "Again", rank: "main", run: () => hall.changeScene("again"), applies: () => may("again") && !done() && !isDuel() },
    plain("Go on", "main", "go"),
    plain("Pause", "main", "pause"),
    { label: "Full speed", rank: "beside", run: () => runControl("speed max"), applies: () => may("speed") && !may("go") && hall.scene.speed !== "max" && !board()?.replay },
    plain("Step", "beside", "step"),
    plain("Undo", "beside", "undo"),
    plain("Hint", "beside", "hint"),
    plain("Give up this round", "beside", "skip"),
    { label: "Previous game", rank: "beside", run: () => hall.changeScene("previous"), applies: () => may("previous") },
    { label: "Next game", rank: "beside", run: () => hall.changeScene("next game"), applies: () => may("previous") },
    plain("Restart", "more", "restart"),
    plain("Explain", "more", "explain"),
    { label: "Run bots on it", rank: "more", run: runBots, applies: () => board() && !isRacing() && (may("bot takeover") || may("bot") || may("speed")) },
    plain("Stop the bot", "more", "stop"),
    ...["random", "greedy", "solver"].map((bot) => plain(`Add a ${bot} bot`, "more", `add ${bot}`, "add")),
    { label: "Add a waiting bot", rank: "more", run: () => chooseWaitingBot(hall), applies: () => may("add") },
    plain("End this round", "more", "next"),
    plain("End the race", "more", "end"),
    { label: "Link to this board", rank: "more", run: () => showLink(board().start), applies: () => board() && !hall.scene.race },
  ];
}

/** @param {Hall} hall */
async function chooseWaitingBot(hall) {
  const players = (await hall.runOrShowRefusal("who"))?.players ?? [];
  const bots = menu(players.filter(({ opponent }) => opponent).map(({ name }) => [name, name]));
  if (bots.options.length === 0) return toast("No bot is waiting. Start one with: puzzlehall bot --wait");
  const submit = async () => (await hall.runOrThrow(`add ${bots.value}`)) && hall.updateScene("look");
  return void new Dialog({ title: "Add a waiting bot", body: [labelled("Bot", bots)], verb: "Add", submit });
}

/** @param {string} code */
function showLink(code) {
  const link = Object.assign(document.createElement("input"), { value: boardLink(code), readOnly: true });
  new Dialog({ title: "Link to this board", body: [labelled("Whoever opens it plays the same board", link)] });
  link.select();
}

/**
 * @param {Hall} hall
 * @param {(command: string) => unknown} runControl Sends a command that changes a part of the scene.
 */
export function setUpControls(hall, runControl) {
  const more = byId("more");
  const controls = controlsOf(hall, runControl).map((control) => {
    const element = button(control.label, "", () => {
      // The button is about to be folded away, and would take the keyboard's place with it.
      if (control.rank === "more") more.querySelector("summary")?.focus({ preventScroll: true });
      more.removeAttribute("open");
      control.run();
    });
    if (control.rank === "more") byId("more-actions").append(element);
    else more.before(element);
    return { ...control, element };
  });
  const speed = menuById("speed");
  let shownSpeed = "";
  speed.addEventListener("change", () => hall.updateScene(`speed ${speed.value}`));
  byId("leave").addEventListener("click", async () => (await hall.confirmAndChangeScene("leave")) && hall.changeScene("look"));
  hall.addEventListener("change", () => {
    const focused = document.activeElement;
    const shown = controls.filter(({ applies }) => applies());
    const main = shown.find(({ rank }) => rank === "main");
    for (const control of controls) {
      control.element.hidden = !shown.includes(control);
      control.element.classList.toggle("main", control === main);
    }
    more.hidden = !shown.some(({ rank }) => rank === "more");
    if (focused instanceof HTMLElement && byId("actions").contains(focused) && focused.closest("[hidden]")) (main?.element ?? byId("stage")).focus({ preventScroll: true });
    const now = hall.offers.includes("speed") ? (hall.scene.speed ?? "") : "";
    speed.hidden = !now;
    if (now && now !== shownSpeed) setOptions(speed, [...new Set([...SPEEDS, now])].map((value) => [value, speedInWords(value)])).value = now;
    shownSpeed = now;
  });
}
