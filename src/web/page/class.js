// The desk's list of the class: progress on the assignment, or without one just who is there.

import { byId, count, make, nameTag, refill, setText, smallButton } from "./dom.js";

/** @import { Hall } from "./hall.js" */

/** @type {string[]} The names in the order in which they are shown. */
let order = [];

/**
 * @param {Hall} hall
 * @param {(line: string) => Promise<Reply | null>} command
 */
export async function showClass(hall, command) {
  const progress = await hall.ask("progress");
  const reply = progress.type === "ok" ? progress : await hall.ask("who all");
  if (!reply.players) return;
  const students = reply.players.filter((player) => !player.teacher && (reply.counts || !player.bot));
  setText(byId("counts"), summary(reply, students));
  // A row must not move from under a pointer or a finger that is about to press it.
  const list = byId("class");
  const isHeld = list.matches(":hover") || list.contains(document.activeElement);
  const position = (/** @type {Player} */ { name }) => (order.includes(name) ? order.indexOf(name) : order.length);
  if (isHeld) students.sort((a, b) => position(a) - position(b));
  order = students.map((player) => player.name);
  refill(list, students.map((player) => row(player, reply.boards ?? 1, command)));
}

/**
 * @param {Reply} reply
 * @param {Player[]} students
 */
function summary({ counts, title }, students) {
  const at = (/** @type {string} */ whereabouts) => students.filter((player) => player.whereabouts === whereabouts).length;
  if (!counts) return `${count(at("here"), "student")} here. Assign a puzzle to see their progress.`;
  const stages = [`${counts.solved} solved`, `${counts.playing} playing`, `${counts.stuck} stuck`, `${counts["not-started"] - at("absent")} not started`];
  return `${title ? `${title}: ` : ""}${[...stages, ...(at("absent") > 0 ? [`${at("absent")} absent`] : [])].join(" · ")}`;
}

/**
 * @param {Player} player
 * @param {number} boards
 * @param {(line: string) => Promise<Reply | null>} command
 */
function row({ name, bot, status, moves, solved, assisted, whereabouts, muted, student }, boards, command) {
  const button = (/** @type {string} */ text, /** @type {() => unknown} */ action) => smallButton(text, `${text} ${name}`, action);
  const rename = () => {
    const chosen = prompt(`A new name for ${name}`);
    if (chosen) command(`rename ${name} ${chosen}`);
  };
  const replaceCode = async () => {
    if (!confirm(`Give ${name} a new code? The old one stops working.`)) return;
    const code = (await command(`token ${name}`))?.new_token;
    if (code) alert(`${name} can now log in with ${code}`);
  };
  const kick = () => confirm(`Remove ${name} from the hall?${student ? " Their code stops working." : ""}`) && command(`kick ${name}`);
  const isPresent = !["left", "kicked", "absent"].includes(whereabouts ?? "");
  const facts = [
    whereabouts !== "absent" && status.replace("-", " "),
    boards > 1 && status !== "not-started" && `${solved} of ${boards}`,
    moves && count(moves, "move"),
    assisted && "helped",
    muted && "muted",
    whereabouts !== "here" && whereabouts !== status && whereabouts,
  ];
  const actions = make("span", "row");
  if (isPresent) actions.append(button("Project", () => command(`project ${name}`)));
  if (isPresent || student) {
    const mute = muted ? "Unmute" : "Mute";
    actions.append(button(mute, () => command(`${mute} ${name}`)), button("Rename", rename), button("New code", replaceCode), button("Kick", kick));
  }
  return make("li", isPresent ? status : "", make("div", "", nameTag(name, bot && "bot"), make("small", "", facts.filter(Boolean).join(" · "))), actions);
}
