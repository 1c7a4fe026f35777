// The dialog that assigns boards.

import { Dialog } from "../dialogs.js";
import { button, checkbox, labelled, make, menu } from "../dom.js";
import { Taken } from "./api.js";
import { BoardPicker } from "./picker.js";

/** @import { Live } from "./live.js" */

const MAX_BOARDS = 20;

/** @param {AssignmentEntry[]} assignments */
function nextTitle(assignments) {
  const numbers = assignments.map(({ name }) => Number(/^lab (\d{1,6})$/i.exec(name)?.[1] ?? 0));
  return `Lab ${Math.max(0, ...numbers) + 1}`;
}

/**
 * @param {Live} live
 * @param {Lesson} lesson
 */
export function openAssignDialog(live, { assignments, assigned }) {
  const title = Object.assign(document.createElement("input"), { value: nextTitle(assignments), maxLength: 60, required: true });
  const each = checkbox("Everyone gets their own boards, as hard as these");
  /** @type {Set<BoardPicker>} */
  const pickers = new Set();
  const list = make("div", "pickers");
  const addButton = button("Add a board", "", () => add());
  const showLimits = () => {
    addButton.hidden = pickers.size >= MAX_BOARDS;
    for (const picker of pickers) picker.buttons.lastElementChild?.toggleAttribute("hidden", pickers.size === 1);
  };
  const add = () => {
    const picker = new BoardPicker(pickers.size % 2 === 0 ? "lights" : "slide", pickers.size === 0 ? "medium" : "easy", false);
    const remove = () => {
      pickers.delete(picker);
      picker.element.remove();
      showLimits();
      addButton.focus();
    };
    picker.buttons.append(button("Remove", "small", remove));
    pickers.add(picker);
    list.append(picker.element);
    showLimits();
  };
  add();

  const earlier = assignments.map(({ id, name, other_room: other }) => [String(id), other ? `${name}, as in ${other}` : `${name} again`]).reverse();
  const which = menu([["new", "A new assignment"], ...earlier, ...(assigned === null ? [] : [["nothing", "Nothing"]])]);
  const newOne = make("div", "pickers", labelled("Title, for the report", title), list, make("div", "row spread", each.element, addButton));
  const showChoice = () => (newOne.hidden = title.disabled = which.value !== "new");
  which.addEventListener("change", showChoice);
  // Sections that meet at once most likely do the same lab, and should share its column in the report.
  const newest = assignments.at(-1);
  if (newest?.other_room && newest.id !== assigned) which.value = String(newest.id);
  showChoice();
  const submit = async () => {
    if (which.value === "nothing") return live.act({ do: "unassign" });
    if (which.value !== "new") return live.act({ do: "assign-again", assignment: Number(which.value) });
    try {
      return await live.act({ do: "assign", title: title.value, boards: [...pickers].map((picker) => picker.exactly), each: each.box.checked });
    } catch (error) {
      if (error instanceof Taken && (await offerToShare(live, title.value))) return undefined;
      throw error;
    }
  };
  new Dialog({ title: "Assign boards", wide: true, body: [which.length > 1 ? labelled("What to assign", which) : "", newOne], verb: "Assign", submit });
}

/**
 * Offers the assignment that has this title already, as when another teacher has made it a moment before.
 * @param {Live} live
 * @param {string} title
 */
function offerToShare(live, title) {
  const text = "It has other boards than yours. Assign it here too, and both classes get the same boards and one column in the report.";
  const submit = () => live.act({ do: "assign-titled", title });
  return new Dialog({ title: `${title} exists already`, body: [make("p", "", text)], verb: `Assign that ${title}`, cancel: "Change my title", submit }).closed;
}
