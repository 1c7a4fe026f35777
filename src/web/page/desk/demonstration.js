// Showing a bot or a comparison on the wall, and steering it.

import { BoardView } from "../board.js";
import { SPEEDS, botChooser, speedInWords } from "../choices.js";
import { Dialog, attempt, guarded } from "../dialogs.js";
import { button, byId, checkbox, count, make, menuById, setOptions, setText } from "../dom.js";
import { FittedText } from "../fitted.js";
import { playerOf, withBoardInView } from "../search.js";
import { BoardPicker } from "./picker.js";

/** @import { Live } from "./live.js" */
/** @import { Choices } from "./picker.js" */

/** The last demonstration's bots and board are kept, since the next is often other bots on the same board. */
let ticked = ["random", "greedy", "solver"];
/** @type {Choices | undefined} */
let lastBoard;

/** @param {Live} live */
export function openDemonstrateDialog(live) {
  const picker = new BoardPicker("lights", "medium", false, lastBoard);
  const bots = botChooser(ticked);
  const held = checkbox("Wait for me to step");
  const pause = checkbox("Pause the class meanwhile", live.lesson?.switches.play === false);
  /** @param {Action} action */
  const show = async (action) => {
    await live.act(action);
    lastBoard = picker.choices;
  };
  const submit = () => {
    ticked = bots.chosen();
    return show({ do: "demonstrate", bots: ticked, board: picker.exactly, held: held.box.checked, pauses_class: pause.box.checked });
  };
  const explain = () => show({ do: "explain", board: picker.exactly, pauses_class: pause.box.checked }).then(() => dialog.close());
  const options = make("div", "row spread", held.element, pause.element, button("Explain the board instead", "", guarded(explain)));
  const dialog = new Dialog({ title: "Demonstrate on the wall", wide: true, body: [picker.element, bots.element, options], verb: "Show it", submit });
}

class BotCard {
  #name = new FittedText("name");
  #board = new BoardView(null);
  #facts = new FittedText("facts");
  element = make("div", "person", this.#name.element, this.#board.element, this.#facts.element);

  /** @param {Game} game */
  show(game) {
    this.#name.show(playerOf(game));
    this.#board.show(withBoardInView(game));
    this.#facts.show(game.search ? `${game.search.expanded.toLocaleString("en")} expanded` : count(game.moves, "move"));
  }
}

/** @param {Live} live */
export function setUpDemonstration(live) {
  /** @type {BotCard[]} */
  const cards = [];
  const speed = menuById("speed");
  let shownSpeed = "";
  live.onChange(({ demonstration }) => {
    byId("demonstration").hidden = !demonstration?.speed;
    if (!demonstration?.speed) return;
    const games = demonstration.games.flatMap((id) => live.games.get(id) ?? []);
    for (const card of cards.splice(games.length)) card.element.remove();
    games.forEach((game, index) => {
      if (!cards[index]) byId("demonstration-boards").append((cards[index] = new BotCard()).element);
      cards[index].show(game);
    });
    setText(byId("hold-bots"), demonstration.paused ? "Go on" : "Hold");
    setText(byId("forecast"), demonstration.forecast ?? "");
    byId("full-speed").hidden = demonstration.speed === "max" || demonstration.paused;
    if (shownSpeed === demonstration.speed) return;
    shownSpeed = demonstration.speed;
    setOptions(speed, [...new Set([...SPEEDS, shownSpeed])].map((value) => [value, speedInWords(value)])).value = shownSpeed;
  });
  byId("hold-bots").addEventListener("click", guarded(() => live.act({ do: "pause-bots", paused: !live.lesson?.demonstration?.paused })));
  byId("step-bots").addEventListener("click", () => attempt(() => live.act({ do: "step-bots" })));
  byId("full-speed").addEventListener("click", () => attempt(() => live.act({ do: "set-speed", speed: "max" })).then(() => speed.focus()));
  speed.addEventListener("change", () => attempt(() => live.act({ do: "set-speed", speed: speed.value })));
}
