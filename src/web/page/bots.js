// The dialog that runs any bots on a board.

import { botChooser } from "./choices.js";
import { Dialog } from "./dialogs.js";
import { make } from "./dom.js";

/** @import { Hall } from "./hall.js" */

/** The bots that were ticked last, so that one search after another can be tried. */
let ticked = ["random", "greedy", "solver"];

/**
 * @param {Hall} hall
 * @param {string} title
 * @param {string} board
 */
export function openBotsDialog(hall, title, board) {
  const bots = botChooser(ticked);
  const isPlaying = hall.own?.status === "playing";
  const submit = async () => {
    ticked = bots.chosen();
    const kinds = `${ticked.join(" ")} speed auto`;
    if (ticked.length === 1) hall.showScene(await hall.runOrThrow(isPlaying ? `bot takeover ${kinds}` : `bot ${kinds} ${board}`));
    else hall.showScene(await hall.runOrThrow(`compare ${kinds} ${board}`));
  };
  const note = isPlaying ? make("p", "soft", "One bot carries on your game, and gives it back if you stop it. A comparison ends your game. Either counts as help.") : "";
  new Dialog({ title, body: [bots.element, note], verb: "Watch", submit });
}
