// Showing a bot or a comparison on the wall, and steering it.

import { BoardView } from "../board.js";
import { BOTS, SEARCHES, SPEEDS, speedInWords } from "../choices.js";
import { Dialog, attempt, guarded } from "../dialogs.js";
import { byId, checkbox, count, make, menuById, offer, setText } from "../dom.js";
import { FittedText } from "../fitted.js";
import { inView } from "../search.js";
import { BoardPicker } from "./picker.js";

/** @import { Live } from "./live.js" */

/** @param {Live} live */
export function openDemonstrateDialog(live) {
  const picker = new BoardPicker("lights", "medium", false);
  const choices = [...BOTS, ...SEARCHES].map(([bot, name]) => ({ bot, ...checkbox(name, BOTS.some(([simple]) => simple === bot)) }));
  const boxes = make("div", "checks", ...choices.map(({ element }) => element));
  const pause = checkbox("Pause the class meanwhile", live.lesson?.switches.play === false);
  const submit = async () => {
    await live.act({ do: "demonstrate", bots: choices.filter(({ box }) => box.checked).map(({ bot }) => bot), board: picker.exactly });
    await live.act({ do: "show-demonstration" });
    await live.act({ do: "set-switch", name: "play", on: !pause.box.checked });
  };
  const bots = make("fieldset", "", make("legend", "", "One bot, or up to six side by side"), boxes);
  new Dialog({ title: "Demonstrate on the wall", wide: true, body: [picker.element, bots, pause.element], verb: "Show it", submit });
}

class BotCard {
  #name = new FittedText("name");
  #board = new BoardView(null);
  #facts = new FittedText("facts");
  element = make("div", "person", this.#name.element, this.#board.element, this.#facts.element);

  /** @param {Game} game */
  show(game) {
    this.#name.show(game.player);
    this.#board.show(inView(game));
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
    if (shownSpeed === demonstration.speed) return;
    shownSpeed = demonstration.speed;
    offer(speed, [...new Set([...SPEEDS, shownSpeed])].map((value) => [value, speedInWords(value)])).value = shownSpeed;
  });
  byId("hold-bots").addEventListener("click", guarded(() => live.act({ do: "pause-bots", paused: !live.lesson?.demonstration?.paused })));
  byId("step-bots").addEventListener("click", () => attempt(() => live.act({ do: "step-bots" })));
  speed.addEventListener("change", () => attempt(() => live.act({ do: "set-speed", speed: speed.value })));
}
