// The dialog that assigns boards.

import { Dialog, guarded } from "../dialogs.js";
import { button, checkbox, labelled, make, menu } from "../dom.js";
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

  /** @param {() => Action} action */
  const instead = (action) => guarded(() => live.act(action()).then(() => dialog.close()));
  const earlier = menu(assignments.filter(({ id }) => id !== assigned).reverse().map(({ id, name }) => [String(id), name]));
  const others = make("div", "fields");
  if (earlier.length > 0) {
    others.append(labelled("Or an earlier one", earlier), button("Assign that one", "", instead(() => ({ do: "assign-again", assignment: Number(earlier.value) }))));
  }
  if (assigned !== null) others.append(button("Assign nothing", "", instead(() => ({ do: "unassign" }))));
  const dialog = new Dialog({
    title: "Assign boards",
    wide: true,
    body: [labelled("Title, for the report", title), list, make("div", "row spread", each.element, addButton), others.hasChildNodes() ? others : ""],
    verb: "Assign",
    submit: () => live.act({ do: "assign", title: title.value, boards: [...pickers].map((picker) => picker.exactly), each: each.box.checked }),
  });
}
