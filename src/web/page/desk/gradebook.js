// The dialog that puts an assignment's marks into the teacher's own gradebook export.

import { Dialog, attempt } from "../dialogs.js";
import { checkbox, count, labelled, make, menu, setOptions } from "../dom.js";
import { fillGradebook, previewGradebook, saveAs } from "./api.js";
import { EncodingChooser, group } from "./previews.js";

/**
 * @param {ResultColumn} assignment
 * @param {string | null} section
 */
export function openGradebookDialog({ assignment, name, out_of }, section) {
  const chooser = Object.assign(document.createElement("input"), { type: "file", required: true });
  const column = menu([]);
  const points = Object.assign(document.createElement("input"), { type: "number", min: "0.01", step: "any", value: String(out_of), required: true });
  const choices = Object.assign(make("div", "fields", labelled("Column to fill", column), labelled(`Points for ${count(out_of, "board")} solved`, points)), { hidden: true });
  const byName = checkbox("Those who have another id in the export are the same people: match them by name");
  const encoding = new EncodingChooser(() => attempt(takeFile));
  const notes = make("div", "changes notes");
  byName.element.hidden = true;
  /** @type {GradebookColumn[]} */
  let columns = [];
  let previews = 0;

  const file = () => chooser.files?.[0] ?? new File([], "");
  /** @returns {GradebookOptions} */
  const options = () => ({ section, assignment, column: column.value || null, out_of: points.valueAsNumber || null, by_name: byName.box.checked, text: encoding.options });
  /**
   * Gives null if a newer preview was asked for meanwhile, since answers may come in any order.
   * @param {GradebookOptions} asked
   */
  const latestPreview = async (asked) => {
    const number = ++previews;
    // Nothing is downloaded that the teacher has not seen the preview of.
    dialog.main.disabled = true;
    notes.replaceChildren();
    const found = await previewGradebook(file(), asked);
    return number === previews ? found : null;
  };
  const preview = async () => {
    const found = await latestPreview(options());
    if (!found) return;
    const lead = found.problem ? make("p", "problem", found.problem) : make("p", "", `${found.summary}.`);
    notes.replaceChildren(lead, ...found.notes.map(({ what, students }, index) => group(what, students, index === 0)));
    byName.element.hidden = !found.has_namesakes;
    dialog.main.disabled = found.problem !== null;
  };
  const takeColumn = () => {
    const stated = columns.find(({ heading }) => heading === column.value)?.out_of;
    points.value = String(stated || out_of);
    points.readOnly = Boolean(stated);
    return preview();
  };
  const takeFile = async () => {
    choices.hidden = byName.element.hidden = true;
    byName.box.checked = false;
    const found = await latestPreview({ ...options(), column: null, out_of: null });
    if (!found) return;
    columns = found.columns;
    encoding.show(found.encoding_note);
    const fresh = found.column ? [] : [["", `A new column: ${name}`]];
    setOptions(column, [...fresh, ...columns.map(({ heading }) => [heading, heading])]).value = found.column ?? "";
    choices.hidden = false;
    await takeColumn();
  };
  chooser.addEventListener("change", () => {
    encoding.reset();
    attempt(takeFile);
  });
  column.addEventListener("change", () => attempt(takeColumn));
  points.addEventListener("input", () => attempt(preview));
  byName.box.addEventListener("change", () => attempt(preview));
  const dialog = new Dialog({
    title: `${name}${section ? ` of ${section}` : ""} into your gradebook`,
    wide: true,
    body: [
      make("p", "soft", "Export the gradebook from your course system as CSV, of up to 5 MB. You get it back with one column filled and nothing else changed, ready to upload. Students who have not started it stay as they are."),
      labelled("Your export", chooser),
      encoding.element,
      choices,
      notes,
      byName.element,
    ],
    verb: "Download",
    submit: async () => saveAs(await fillGradebook(file(), options()), file().name.replace(/(\.\w+)?$/, (ending) => ` with ${name}${ending}`)),
  });
}
