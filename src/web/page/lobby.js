// Choosing a puzzle, and what to do with it.

import { BoardView } from "./board.js";
import { openBotsDialog } from "./bots.js";
import { BOTS, SEARCHES, offerSizesAndGoals, onOneLine, withGoal } from "./choices.js";
import { byId, field, menuById, setOptions } from "./dom.js";
import { openChallengeDialog } from "./duels.js";

/** @import { Hall } from "./hall.js" */

/** @param {string} group */
const checked = (group) => /** @type {HTMLInputElement} */ (document.querySelector(`[name=${group}]:checked`)).value;

/** Returns the command words for the puzzle that is chosen or typed. */
export function chosenPuzzle() {
  const typed = byId("typing").hasAttribute("open") && onOneLine(field("typed").value);
  if (typed) return withGoal(typed, field("goal").value);
  return [checked("puzzle"), field("size").value, checked("level"), field("goal").value].filter(Boolean).join(" ");
}

/** Returns a pattern of lights for the preview, in the size that would be dealt. @param {string} size */
function sampleLights(size) {
  const [rows, cols] = size.includes("x") ? size.split("x").map(Number) : [1, Number(size)];
  return Array.from({ length: rows }, (_, row) => Array.from({ length: cols }, (_, col) => Number((row * 2 + col) % 3 !== 1)));
}

/** @param {Hall} hall */
export function setUpLobby(hall) {
  const [lights, tiles] = [new BoardView(null), new BoardView(null)];
  byId("preview-lights").append(lights.element);
  byId("preview-slide").append(tiles.element);
  tiles.show({ puzzle: "slide", cells: [[1, 2, 3], [5, 0, 6], [4, 7, 8]] });
  const showLights = () => lights.show({ puzzle: "lights", cells: sampleLights(checked("puzzle") === "lights" ? field("size").value : "9") });
  const offerChoices = () => {
    offerSizesAndGoals(menuById("size"), menuById("goal"), checked("puzzle"));
    showLights();
  };
  document.querySelectorAll("[name=puzzle]").forEach((radio) => radio.addEventListener("change", offerChoices));
  byId("size").addEventListener("change", showLights);
  offerChoices();
  setOptions(menuById("bot-kind"), [...BOTS, ...SEARCHES]);
  byId("typing").addEventListener("toggle", () => {
    const isTyping = byId("typing").hasAttribute("open");
    for (const id of ["size", "levels"]) byId(id).hidden = isTyping;
    if (isTyping) field("typed").focus();
  });

  /** @type {Record<string, () => string>} */
  const commands = {
    play: () => "play",
    versus: () => `versus ${field("bot-kind").value}`,
    "watch-bot": () => `bot ${field("bot-kind").value} speed auto`,
    "open-race": () => "race",
  };
  for (const [id, command] of Object.entries(commands)) {
    byId(id).addEventListener("click", () => hall.changeScene(`${command()} ${chosenPuzzle()}`));
    hall.addEventListener("change", () => (field(id).disabled = !hall.offers.includes(command().split(" ")[0])));
  }
  byId("compare").addEventListener("click", () => openBotsDialog(hall, "Compare bots", chosenPuzzle()));
  hall.addEventListener("change", () => (field("compare").disabled = !hall.offers.includes("bot")));
  byId("challenge").addEventListener("click", () => openChallengeDialog(hall, chosenPuzzle()));
  hall.addEventListener("change", () => (field("challenge").disabled = !hall.offers.includes("challenge")));
  hall.addEventListener("person", () => (field("typed").value = ""));
}
