// The dialogs that set up the class's race.

import { BOTS, SEARCHES } from "../choices.js";
import { Dialog } from "../dialogs.js";
import { checkbox, count, labelled, make, menu } from "../dom.js";
import { BoardPicker } from "./picker.js";

/** @import { Live } from "./live.js" */

const MINUTES = [1, 2, 3, 5, 10, 20, 30];
const PACES = [1, 2, 3, 5, 10];

/** @param {Live} live */
export function openRaceDialog(live) {
  const picker = new BoardPicker("slide", "easy", true);
  const winner = menu([["first", "Fastest"], ["fewest", "Fewest moves"]]);
  const time = menu(MINUTES.map((minutes) => [String(minutes * 60), count(minutes, "minute")]));
  time.value = "180";
  const rounds = Object.assign(document.createElement("input"), { type: "number", min: "1", max: "50", value: "1", required: true });
  const pace = menu([["", "No limit"], ...PACES.map((moves) => [String(moves), `${moves} a second`])]);
  const blind = checkbox("Keep the boards off the wall, so that nobody can copy");
  const fields = make("div", "fields", labelled("Who wins", winner), labelled("Time limit", time), labelled("Rounds", rounds), labelled("Moves, for programs", pace));
  const submit = () => {
    const rules = {
      board: picker.kind,
      fewest: winner.value === "fewest",
      blind: blind.box.checked,
      seconds: Number(time.value),
      rounds: rounds.valueAsNumber,
      pace: pace.value ? Number(pace.value) : null,
    };
    return live.act({ do: "open-race", rules });
  };
  new Dialog({ title: "Set up a race", wide: true, body: [picker.element, fields, blind.element], verb: "Open the race", submit });
}

/**
 * @param {Live} live
 * @param {Race} race
 */
export function openAddBotDialog(live, race) {
  const bot = menu([...BOTS, ...SEARCHES]);
  bot.value = "solver";
  const note = make("p", "soft", "It plays slowly enough that a beginner can beat it.");
  new Dialog({ title: "Add a bot", body: [labelled("Kind of bot", bot), note], verb: "Add", submit: () => live.act({ do: "add-bot", race: race.id, bot: bot.value }) });
}
