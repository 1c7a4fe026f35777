// The Results tab: students by assignments, what can be done with each assignment, and the downloads.

import { askForText, askToConfirm, guarded } from "../dialogs.js";
import { byId, count, make, replaceRows, setText, smallButton } from "../dom.js";
import { fetchFile, fetchResults, saveAs } from "./api.js";
import { openGradebookDialog } from "./gradebook.js";
import { Filter, cell, keepLoaded, rowHeading } from "./sheet.js";

/** @import { Live } from "./live.js" */

/** @param {Live} live */
export function setUpResults(live) {
  /** @type {Results} */
  let results = { columns: [], rows: [] };
  /** @param {ResultColumn} [column] */
  const downloadReport = async (column) => {
    const file = await fetchFile({ file: "report", assignment: column?.assignment ?? null, section: filter.section || null });
    saveAs(file, `${[column?.name ?? "Puzzlehall report", filter.section].filter(Boolean).join(" - ")}.csv`);
  };
  const draw = () => {
    const { columns, rows } = results;
    const headings = ["Name", "Id", "Section"].map((heading) => make("th", "", heading));
    byId("results-head").replaceChildren(...headings, ...["Days", ...columns.map(({ name }) => name)].map((name) => make("th", "mark", name)));
    replaceRows(byId("results-rows"), filter.apply(rows).map((row) => resultRow(row, columns)));
    if (rows.length === 0) setText(byId("results-more"), "Nobody has worked on an assignment yet.");
    const advice = columns.length > 0 ? "Students can play an open one at any time, to catch up." : "There are none yet. Assign boards in the lesson.";
    setText(byId("assignments-text"), advice);
    replaceRows(byId("assignments"), columns.map((column) => assignmentRow(live, column, () => downloadReport(column), filter)).reverse());
  };
  const filter = new Filter("results", draw);
  const stamp = (/** @type {Lesson} */ { assignments, assigned, roster, marks, people }) => [assignments, assigned, roster, marks, people.length];
  keepLoaded(live, "results", stamp, async () => {
    results = await fetchResults();
    draw();
  });
  const today = () => new Date().toLocaleDateString("sv");
  byId("download-report").addEventListener("click", guarded(() => downloadReport()));
  byId("download-games").addEventListener("click", guarded(async () => saveAs(await fetchFile({ file: "games" }), `Puzzlehall games ${today()}.csv`)));
  byId("download-backup").addEventListener("click", guarded(async () => saveAs(await fetchFile({ file: "backup" }), `Puzzlehall backup ${today()}.sqlite`)));
}

/**
 * @param {ResultRow} row
 * @param {ResultColumn[]} columns
 */
function resultRow({ id, name, section, player, days, solved, helped }, columns) {
  const mark = (/** @type {ResultColumn} */ { out_of }, /** @type {number} */ index) => {
    const element = cell(solved[index] === null ? "–" : out_of === 0 ? "seen" : `${solved[index]} of ${out_of}`, solved[index] === out_of ? "mark full" : "mark");
    if (helped[index] > 0) element.append(make("small", "", out_of > 1 ? ` ${helped[index]} with help` : " with help"));
    return element;
  };
  return make("tr", "", rowHeading(name || `${player} (guest)`), cell(id), cell(section), cell(String(days), "mark"), ...columns.map(mark));
}

/**
 * @param {Live} live
 * @param {ResultColumn} column
 * @param {() => Promise<void>} downloadReport
 * @param {Filter} filter
 */
function assignmentRow(live, column, downloadReport, filter) {
  const { assignment, name, records } = column;
  const { open = false, boards = 1, each = false } = live.lesson?.assignments.find(({ id }) => id === assignment) ?? {};
  /** @type {(text: string, work: () => unknown) => HTMLElement} */
  const action = (text, work) => smallButton(text, `${text}: ${name}`, guarded(work));
  const retitle = () =>
    askForText({ title: `A new title for ${name}`, label: "Title", value: name, maxLength: 60, verb: "Save" }, (title) => live.act({ do: "title-assignment", assignment, title }));
  const isAssigned = live.lesson?.assigned === assignment;
  const consequence = `It leaves the report for good, with ${count(records, "record")}. Any room that is working on it is left with no assignment.`;
  const remove = () => askToConfirm(`Delete ${name}?`, consequence, "Delete", () => live.act({ do: "delete-assignment", assignment }));
  const facts = [`${count(boards, "board")}${each ? " each" : ""}`, `${records} took part`, isAssigned && "assigned here", open && "open"].filter(Boolean).join(" · ");
  const actions = [
    action("Report", downloadReport),
    column.out_of > 0 ? action("Into my gradebook", () => openGradebookDialog(column, filter.section || null)) : "",
    action(open ? "Close" : "Open to students", () => live.act({ do: "open-assignment", assignment, open: !open })),
    action("Change the title", retitle),
    action("Delete", remove),
  ];
  const row = make("li", "", make("p", "", make("b", "", make("bdi", "", name)), " ", make("small", "soft", facts)), make("div", "row", ...actions));
  row.dataset.assignment = String(assignment);
  return row;
}
