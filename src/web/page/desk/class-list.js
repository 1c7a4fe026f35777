// The dialog that shows what a class list would change, and then takes it in.

import { Dialog, attempt, toast } from "../dialogs.js";
import { checkbox, count, labelled, make, menu, setOptions, setText } from "../dom.js";
import { sendClassList } from "./api.js";
import { EncodingChooser, group } from "./previews.js";

class ColumnChooser {
  #name = menu([]);
  #family = menu([]);
  #id = menu([]);
  #section = menu([]);
  #noHeader = checkbox("The list has no headings: its first row is a student");
  #isChosen = false;
  element = document.createElement("details");

  /** @param {() => void} onChange */
  constructor(onChange) {
    const fields = make("div", "fields", labelled("Name, or first name", this.#name), labelled("Last name, if apart", this.#family), labelled("Id", this.#id), labelled("Section", this.#section));
    this.element.append(make("summary", "", "Choose the columns"), fields, this.#noHeader.element);
    this.element.hidden = true;
    this.element.addEventListener("change", () => {
      this.#isChosen = true;
      onChange();
    });
  }

  /** @returns {ListColumns | null} */
  get chosen() {
    if (!this.#isChosen) return null;
    return { name: [this.#name.value, this.#family.value], id: this.#id.value, section: this.#section.value, no_header: this.#noHeader.box.checked };
  }

  /** @param {ListChanges} changes */
  show({ headings, columns, problem }) {
    if (this.#isChosen) return;
    this.element.hidden = headings.length === 0 || (!problem && !columns);
    this.element.open = problem !== null;
    const used = [columns?.name[0], columns?.name[1], columns?.id, columns?.section];
    [this.#name, this.#family, this.#id, this.#section].forEach((choice, index) => {
      setOptions(choice, [["", "None"], ...headings.map((heading) => [heading, heading])]).value = used[index] ?? "";
    });
  }
}

/** @param {ListChanges} changes */
function describe({ added, changed, returned, missing, strangers, namesakes }) {
  const groups = [
    group("new", added),
    namesakes > 0 ? make("p", "", `${namesakes} of them have the name of a student whom you have, but another id or section. They count as other people.`) : "",
    group("changed", changed),
    group("back on the list, with the same code", returned),
    group("with a known id, but quite another name", strangers),
    group("on your roster, but not in this list", missing),
  ];
  return groups.some(Boolean) ? groups : [make("p", "", "Nothing would change.")];
}

/**
 * @param {Blob} file
 * @param {string} name
 */
export function openListDialog(file, name) {
  const reading = make("p", "", "Reading it…");
  const changes = make("div", "changes");
  const section = Object.assign(document.createElement("input"), { maxLength: 200, placeholder: "None" });
  const dropMissing = checkbox("Those who are not in this list have dropped the course");
  const rename = checkbox("Those with a known id and another name are the same people. If they are not, choose None as the id column.");
  const columns = new ColumnChooser(() => preview());
  const encoding = new EncodingChooser(() => preview());
  dropMissing.element.hidden = rename.element.hidden = true;
  let previews = 0;

  /** @type {(apply: boolean) => ListOptions} */
  const options = (apply) => ({ apply, columns: columns.chosen, section: section.value, drop_missing: dropMissing.box.checked, rename: rename.box.checked, text: encoding.options });
  const preview = async () => {
    const number = ++previews;
    dialog.main.disabled = true;
    await attempt(async () => {
      const found = await sendClassList(file, options(false));
      if (number !== previews) return;
      columns.show(found);
      encoding.show(found.encoding_note);
      const advice = columns.element.hidden ? "" : " Choose the columns below, or mend the file.";
      reading.className = found.problem ? "problem" : "";
      setText(reading, found.problem ? `${found.problem}${advice}` : `It has ${count(found.students, "student")}. ${found.reading}`);
      changes.replaceChildren(...(found.problem ? [] : describe(found)));
      dropMissing.element.hidden = found.missing.length === 0;
      rename.element.hidden = found.strangers.length === 0;
      rename.box.required = !rename.element.hidden;
      dialog.main.disabled = found.problem !== null;
    });
  };
  const submit = async () => {
    const { added, changed } = await sendClassList(file, options(true));
    toast(`The list is in: ${added.length} new, ${changed.length} changed.`);
  };
  section.addEventListener("input", preview);
  const dialog = new Dialog({
    title: `Take in ${name}`,
    wide: true,
    body: [reading, encoding.element, make("div", "changes", columns.element), labelled("If this is one section's list, its name", section), changes, rename.element, dropMissing.element],
    verb: "Take it in",
    submit,
  });
  preview();
}
