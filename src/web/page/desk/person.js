// One student: how they stand, and what the teacher can do about them.

import { BoardView } from "../board.js";
import { Dialog, askForText, askToConfirm, guarded, toast } from "../dialogs.js";
import { button, byId, count, make, setText } from "../dom.js";

/** @import { Live } from "./live.js" */

/** @param {Who} who */
export const keyOf = (who) => JSON.stringify(who);

/** @param {Record<string, string>} which */
export const slipsAddress = (which) => `desk/slips?${new URLSearchParams(which)}`;

/** @param {Attendee} person */
export const whereaboutsInWords = ({ whereabouts, room }) => ({ kicked: "removed", outside: "kept out", elsewhere: `in ${room}` })[whereabouts] ?? whereabouts;

/**
 * Lists how a student stands, with what matters most first.
 * @param {Attendee} person
 * @param {Game | undefined} game
 * @param {Lesson} lesson
 */
export function factsOf(person, game, { assigned, assignments }) {
  const { whereabouts, stage, solved, moves, assisted, muted, bot, is_racer, is_game_assigned } = person;
  const boards = is_racer ? undefined : assignments.find(({ id }) => id === assigned)?.boards;
  const doing = game && ({ solved: "solved", playing: "playing", abandoned: is_racer && "unfinished" }[game.status] || undefined);
  const facts = [
    whereabouts !== "here" && whereaboutsInWords(person),
    whereabouts !== "absent" && (boards ? stage.replace("-", " ") : (doing ?? (whereabouts === "here" && (is_racer ? "in the race" : "in the lobby")))),
    boards && game && !is_game_assigned && "on another board",
    boards && boards > 1 && stage !== "not-started" && `${solved} of ${boards}`,
    game && (!boards || is_game_assigned) ? count(game.moves, "move") : boards && moves > 0 && count(moves, "move"),
    boards && assisted && "with help",
    muted && "muted",
    bot && "bot",
  ];
  return /** @type {string[]} */ (facts.filter(Boolean));
}

/**
 * @param {Live} live
 * @param {Who} who
 * @param {string} name
 */
export async function giveNewCode(live, who, name) {
  let code = "";
  const replace = async () => (code = (await live.act({ do: "new-code", who })).secret ?? "");
  if (!(await askToConfirm(`Give ${name} a new code?`, "student" in who ? "The old one stops working, and so does its slip." : "With it, this guest can carry on from another device.", "Give a new code", replace))) return;
  const how = make("p", "soft", `They choose Log in on the page, or type ${"student" in who ? "login" : "resume"} and the code in a terminal.`);
  const slip = "student" in who ? Object.assign(make("a", "button", "Print the slip"), { href: slipsAddress({ student: String(who.student) }), target: "_blank" }) : "";
  await new Dialog({ title: `The new code for ${name}`, body: [make("p", "secret", code), how, slip] }).closed;
}

/**
 * @param {Live} live
 * @param {Who} who
 */
export function openPersonDialog(live, who) {
  const find = () => live.lesson?.people.find((person) => keyOf(person.who) === keyOf(who));
  const first = find();
  if (!first) return toast("That person has left this room.");
  let person = first;
  const isStudent = "student" in who;
  const board = new BoardView(null);
  const picture = make("div", "", board.element);
  const facts = make("p", "");
  const project = button("Show on the wall", "", guarded(() => live.act({ do: "show-person", who }).then(() => dialog.close())));
  const mute = button("", "", guarded(() => live.act({ do: "mute", who, muted: !person.muted })));
  const rename = () => {
    const note = "The results change too, and they cannot change it back.";
    askForText({ title: `Rename ${person.name}`, label: "New name", value: person.name, maxLength: 20, verb: "Rename", note }, (name) => live.act({ do: "rename", who, name }));
  };
  /** @type {(question: string, consequence: string, action: Action) => Promise<void>} */
  const remove = async (question, consequence, action) => {
    if (!(await askToConfirm(question, consequence, "Remove", () => live.act(action)))) return;
    dialog.close();
    byId("students").focus({ preventScroll: true });
  };
  const kick = () => remove(`Remove ${person.name}?`, isStudent ? "Their code stops working until you give them a new one." : "They leave the report, unless they have solved a board. They can come back as a new guest, unless you stop letting guests in.", { do: "kick", who });
  const kickAddress = () =>
    remove(`Remove every guest at the address of ${person.name}?`, "This is for a flood. A whole class can share one address, but students who have logged in stay.", { do: "kick-address", who });
  const actions = make("div", "fields", project, mute, button("Rename", "", rename), button("New code", "", () => giveNewCode(live, who, person.name)), button("Remove", "danger", kick));
  if (!isStudent) actions.append(button("Remove a flood", "danger", kickAddress));
  const dialog = new Dialog({ title: person.name, body: [facts, picture, actions] });

  const draw = () => {
    person = find() ?? { ...person, whereabouts: "left", game: null };
    const game = live.games.get(person.game ?? 0);
    setText(dialog.heading, person.name);
    setText(facts, [isStudent ? "On the class list" : "Guest", ...(live.lesson ? factsOf(person, game, live.lesson) : [])].join(" · "));
    setText(mute, person.muted ? "Unmute" : "Mute");
    project.disabled = !["here", "away"].includes(person.whereabouts);
    Object.assign(picture, { hidden: !game, className: `large-board ${game?.cells.length === 1 ? "flat" : ""}` });
    if (game) board.show(game);
  };
  draw();
  live.addEventListener("change", draw);
  dialog.closed.then(() => live.removeEventListener("change", draw));
}
