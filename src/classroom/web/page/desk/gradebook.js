// The dialog that puts an assignment's marks into the teacher's own gradebook export.

import { Dialog, attempt } from "../dialogs.js";
import { count, labelled, make, menu, offer, setText } from "../dom.js";
import { fillGradebook, previewGradebook, saveAs } from "./api.js";

/**
 * @param {ResultColumn} assignment
 * @param {string | null} section
 */
export function openGradebookDialog({ assignment, name, out_of }, section) {
  const chooser = Object.assign(document.createElement("input"), { type: "file", required: true });
  const column = menu([]);
  const points = Object.assign(document.createElement("input"), { type: "number", min: "0.01", step: "any", value: String(out_of), required: true });
  const choices = Object.assign(make("div", "fields", labelled("Column to fill", column), labelled(`Points for ${count(out_of, "board")} solved`, points)), { hidden: true });
  const notes = Object.assign(make("p", "notes"), { tabIndex: 0, hidden: true });
  /** @type {GradebookColumn[]} */
  let columns = [];
  let previews = 0;

  const file = () => chooser.files?.[0] ?? new File([], "");
  const options = () => ({ section, assignment, column: column.value || null, out_of: points.valueAsNumber || null });
  /**
   * Gives null if a newer preview was asked for meanwhile, since answers may come in any order.
   * @param {GradebookOptions} asked
   */
  const latestPreview = async (asked) => {
    const number = ++previews;
    const found = await previewGradebook(file(), asked);
    return number === previews ? found : null;
  };
  const preview = async () => {
    notes.hidden = true;
    const found = await latestPreview(options());
    if (!found) return;
    setText(notes, found.notes.join("\n"));
    notes.hidden = false;
  };
  const takeColumn = () => {
    points.value = String(columns.find(({ heading }) => heading === column.value)?.out_of || out_of);
    return preview();
  };
  const takeFile = async () => {
    choices.hidden = notes.hidden = true;
    // Until it is read, the column and the points are not this file's.
    dialog.main.disabled = true;
    const found = await latestPreview({ section, assignment, column: null, out_of: null });
    if (!found) return;
    columns = found.columns;
    const fresh = found.column ? [] : [["", `A new column: ${name}`]];
    offer(column, [...fresh, ...columns.map(({ heading }) => [heading, heading])]).value = found.column ?? "";
    choices.hidden = dialog.main.disabled = false;
    await takeColumn();
  };
  chooser.addEventListener("change", () => attempt(takeFile));
  column.addEventListener("change", () => attempt(takeColumn));
  points.addEventListener("input", () => attempt(preview));
  const dialog = new Dialog({
    title: `${name}${section ? ` of ${section}` : ""} into your gradebook`,
    wide: true,
    body: [
      make("p", "soft", "Export the gradebook from your course system as CSV, of up to 5 MB. You get it back with one column filled and nothing else changed, ready to upload. Students who have not started it stay as they are."),
      labelled("Your export", chooser),
      choices,
      notes,
    ],
    verb: "Download",
    submit: async () => saveAs(await fillGradebook(file(), options()), file().name.replace(/(\.\w+)?$/, (ending) => ` with ${name}${ending}`)),
  });
}
