// The top of the lesson: how things stand, the one obvious next step, the other steps, and the pause.

import { askToConfirm, guarded } from "../dialogs.js";
import { button, byId, count, setText } from "../dom.js";
import { StandingsView, raceState, standingsOf } from "../standings.js";
import { openAssignDialog } from "./assign.js";
import { openDemonstrateDialog } from "./demonstration.js";
import { openAddBotDialog, openRaceDialog } from "./race.js";
import { wallAddress } from "./room.js";

/** @import { Live } from "./live.js" */
/** @typedef {[label: string, run: () => unknown]} Step */
/** @typedef {{title: string, text: string, steps: Step[]}} Moment The first step is the obvious one. */

const SETTLE_MS = 700;

/** @param {Live} live */
export function setUpNextSteps(live) {
  const standings = new StandingsView(byId("standings"));
  /** @type {Step[]} */
  let steps = [];
  const take = (/** @type {string} */ label) => steps.find((step) => step[0] === label)?.[1]();
  const draw = () => {
    const { lesson, race } = live;
    if (!lesson) return;
    const moment = duringDemonstration(live, lesson) ?? (race ? duringRace(live, lesson, race) : duringWork(live, lesson));
    const isPaused = !lesson.switches.play;
    setText(byId("now-title"), `${moment.title}${isPaused ? " · the class is paused" : ""}`);
    setText(byId("now-text"), lesson.is_race_cut_off ? `The hall was restarted, which ended the race as it stood. ${moment.text}` : moment.text);
    steps = moment.steps;
    const [next, ...others] = steps.map(([label]) => label);
    if (byId("next").textContent !== next) ignoreClicksBriefly();
    setText(byId("next"), next);
    if (byId("steps").textContent !== others.join("")) {
      const hadFocus = byId("steps").contains(document.activeElement);
      byId("steps").replaceChildren(...others.map((label) => button(label, "", guarded(() => take(label)))));
      if (hadFocus) byId("next").focus();
    }
    setText(byId("pause"), isPaused ? "Resume" : "Pause");
    document.body.classList.toggle("paused", isPaused);
    byId("race").hidden = !race?.racers;
    standings.show(standingsOf(race));
  };
  live.onChange(draw);
  setInterval(draw, 1000);
  byId("next").addEventListener("click", guarded(() => steps[0]?.[1]()));
  byId("pause").addEventListener("click", guarded(() => live.act({ do: "set-switch", name: "play", on: !live.lesson?.switches.play })));
}

/** The steps have changed, and a click that was meant for the old ones must not land on the new. */
function ignoreClicksBriefly() {
  byId("now").classList.add("settling");
  setTimeout(() => byId("now").classList.remove("settling"), SETTLE_MS);
}

/**
 * @param {Live} live
 * @param {Lesson} lesson
 * @returns {Moment}
 */
function duringWork(live, lesson) {
  const here = lesson.people.filter(({ whereabouts }) => whereabouts === "here");
  const assignment = lesson.assignments.find(({ id }) => id === lesson.assigned);
  /** @type {Step[]} */
  const steps = [
    [assignment ? "Assign another" : "Assign boards", () => openAssignDialog(live, lesson)],
    ["Set up a race", () => openRaceDialog(live)],
    ["Demonstrate", () => openDemonstrateDialog(live)],
  ];
  if (assignment) steps.unshift(...steps.splice(1, 1));
  if (lesson.wall.displays === 0 && here.length === 0) steps.unshift(["Open the wall", () => window.open(wallAddress(lesson.room), "_blank", "noopener")]);
  if (!assignment) return { title: `${count(here.length, "student")} here`, text: "Nothing is assigned, so they play what they like.", steps };
  const came = lesson.people.filter(({ whereabouts }) => !["absent", "kicked"].includes(whereabouts));
  const at = (/** @type {string} */ stage) => `${came.filter((person) => person.stage === stage).length} ${stage.replace("-", " ")}`;
  const stages = ["solved", "playing", "stuck", "not-started"];
  if (came.some(({ stage }) => stage === "unfinished")) stages.push("unfinished");
  return { title: assignment.name, text: stages.map(at).join(" · "), steps };
}

/**
 * @param {Live} live
 * @param {Lesson} lesson
 * @returns {Moment | undefined}
 */
function duringDemonstration(live, { demonstration }) {
  if (!demonstration) return undefined;
  const isRunning = demonstration.speed !== null;
  const stop = async () => {
    await live.act({ do: "stop-bots" });
    await live.act({ do: "show-everyone" });
    await live.act({ do: "set-switch", name: "play", on: true });
  };
  return {
    title: "Demonstration",
    text: isRunning ? "You steer the bots below." : "It stays on the wall until you go on.",
    steps: [["Back to the class", stop], ["Demonstrate another", () => openDemonstrateDialog(live)]],
  };
}

/**
 * @param {Live} live
 * @param {Lesson} lesson
 * @param {Race} race
 * @returns {Moment}
 */
function duringRace(live, lesson, race) {
  const moment = { title: race.heading, text: raceState(race, (Date.now() - live.raceReceived) / 1000) };
  const end = () => live.act({ do: "end-race", race: race.id });
  if (race.status === "open") return { ...moment, text: `${count(race.racers, "racer")} · ${race.rule}`, steps: [...beforeTheStart(live, lesson, race), ["Call it off", end]] };
  if (race.status === "finished") {
    const again = async () => {
      const only = lesson.people.filter(({ is_racer }) => is_racer).map(({ who }) => who);
      await live.act({ do: "open-rematch" });
      await live.act({ do: "gather", only });
    };
    return { ...moment, steps: [["Race again", again], ["Set up another", () => openRaceDialog(live)], ["Back to the class", () => live.act({ do: "take-down-podium" })]] };
  }
  /** @type {Step[]} */
  const steps = [["End the race", () => askToConfirm("End the race now?", "Those who have not finished are ranked as they stand.", "End the race", end)]];
  if (race.status === "running" && race.round < race.rounds) {
    const endRound = () => live.act({ do: "end-round", race: race.id, round: race.round });
    steps.unshift(["End this round", () => askToConfirm("End this round now?", "Those who have not solved its board go on to the next.", "End this round", endRound)]);
  }
  return { ...moment, steps };
}

/**
 * @param {Live} live
 * @param {Lesson} lesson
 * @param {Race} race
 * @returns {Step[]}
 */
function beforeTheStart(live, { people, switches }, race) {
  const start = async () => {
    if (!switches.play) await live.act({ do: "set-switch", name: "play", on: true });
    await live.act({ do: "start-race", race: race.id });
  };
  const here = people.filter(({ whereabouts }) => whereabouts === "here");
  const outside = here.filter(({ is_racer }) => !is_racer).length;
  /** @type {Step[]} */
  const steps = [["Start the race", start], ["Add a bot", () => openAddBotDialog(live, race)]];
  /** @type {Step} */
  const gather = ["Gather everyone", () => live.act({ do: "gather", only: null })];
  if (outside > 0) steps.splice(outside > here.length / 2 ? 0 : 1, 0, gather);
  return steps;
}
