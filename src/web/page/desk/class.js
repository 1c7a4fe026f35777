// The Class tab: the roster, its slips and codes, and the ways to bring a list in.

import { Dialog, askToConfirm, guarded } from "../dialogs.js";
import { byId, count, field, labelled, make, replaceRows, setText, smallButton } from "../dom.js";
import { fetchStudents, setEnrolment } from "./api.js";
import { openListDialog } from "./class-list.js";
import { giveNewCode, slipsAddress } from "./person.js";
import { Filter, cell, keepLoaded, rowHeading } from "./sheet.js";

/** @import { Live } from "./live.js" */

/** @param {Live} live */
export function setUpClass(live) {
  /** @type {StudentEntry[]} */
  let students = [];
  const draw = () => {
    const enrolled = students.filter(({ dropped }) => !dropped);
    setText(byId("class-title"), students.length > 0 ? `${count(enrolled.length, "student")} on the list` : "There is no class list yet");
    byId("roster").hidden = students.length === 0;
    replaceRows(byId("roster-rows"), filter.apply([...enrolled, ...students.filter(({ dropped }) => dropped)]).map((student) => row(live, student, reload)));
    const { section } = filter;
    byId("print-slips").setAttribute("href", slipsAddress(section ? { section } : {}));
    setText(byId("print-slips"), section ? "Print this section's slips" : "Print all slips");
  };
  const filter = new Filter("class", draw);
  const reload = keepLoaded(live, "class", ({ roster }) => roster, async () => {
    students = await fetchStudents();
    draw();
  });

  const chooser = field("list-file");
  byId("choose-list").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    if (file) openListDialog(file, file.name);
    chooser.value = "";
  });
  byId("paste-list").addEventListener("click", typeNames);
  takeDroppedFiles();
}

async function typeNames() {
  const box = Object.assign(document.createElement("textarea"), { rows: 8, required: true });
  const { closed } = new Dialog({ title: "Type or paste names", body: [labelled("A name or an email address on each line", box)], verb: "See what changes" });
  if (await closed) openListDialog(new Blob([box.value]), "these names");
}

/** Accepts a file dropped anywhere on the tab, since one that missed the box would make the browser leave the page. */
function takeDroppedFiles() {
  const isTaking = () => !byId("class").hidden && !document.querySelector("dialog[open]");
  addEventListener("dragover", (event) => {
    if (!isTaking()) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    if (!isTaking()) return;
    event.preventDefault();
    document.body.classList.remove("dragging");
    const file = event.dataTransfer?.files[0];
    if (file) openListDialog(file, file.name);
  });
}

/**
 * @param {Live} live
 * @param {StudentEntry} student
 * @param {() => void} reload
 */
function row(live, { number, id, name, section, player, kicked, dropped }, reload) {
  /** @type {(text: string, work: () => unknown) => HTMLElement} */
  const action = (text, work) => smallButton(text, `${text}: ${player}`, guarded(work));
  // Two students may have one name.
  const inFull = `${name} (${[id, section].filter(Boolean).join(", ") || player})`;
  const drop = () => {
    const consequence = "Their code stops working, and they leave the report. Their records stay, and you can bring them back.";
    askToConfirm(`Has ${inFull} dropped the course?`, consequence, "Drop", () => setEnrolment({ student: number, dropped: true }));
  };
  const actions = make("div", "row tight");
  if (dropped) {
    actions.append(action("Bring back", () => setEnrolment({ student: number, dropped: false })));
  } else {
    const slip = action("Slip", () => window.open(slipsAddress({ student: String(number) }), "_blank", "noopener"));
    actions.append(kicked ? "" : slip, action("New code", () => giveNewCode(live, { student: number }, inFull).then(reload)), action("Drop", drop));
  }
  const note = dropped ? " (dropped)" : kicked ? " (removed: needs a new code)" : "";
  return make("tr", dropped ? "dropped" : "", rowHeading(name), cell(id), cell(section), cell(player + note), make("td", "", actions));
}
