// The room as a whole: which one it is, what its wall shows, and what its students may do.

import { Dialog, askToConfirm, attempt, guarded } from "../dialogs.js";
import { button, byId, checkbox, labelled, make, setAria, setText } from "../dom.js";
import { fetchStudents } from "./api.js";

/** @import { Live } from "./live.js" */

const SWITCHES = {
  chat: "Chat",
  hints: "Get hints, and start bots that solve",
  bots: "Start bots",
  races: "Open races of their own",
  names: "Choose their names",
  door: "Come in as guests, without a code",
};

/** @param {string} room */
export const wallAddress = (room) => (room === "main" ? "wall" : `wall?${new URLSearchParams({ room })}`);

/**
 * @param {Lesson} lesson
 * @param {Race | undefined} race
 */
function onTheWall({ wall, demonstration, assigned }, race) {
  if (wall.showing === "player") return `${wall.player}'s board`;
  if (wall.showing === "progress") return assigned === null ? "that nothing is assigned" : "the class's progress, without names";
  if (wall.showing === "me") return demonstration ? "your demonstration" : `what ${wall.player} plays or watches`;
  if (race) return race.status === "finished" ? "the podium" : "the race";
  return "everyone's boards";
}

/** @param {Live} live */
export function setUpRoom(live) {
  live.onChange((lesson) => {
    const { wall, room, switches, demonstration } = lesson;
    setText(byId("room"), room);
    byId("open-wall").setAttribute("href", wallAddress(room));
    setText(byId("wall-text"), `${wall.displays > 0 ? "It shows" : "No wall is open. One would show"} ${onTheWall(lesson, live.race)}.`);
    setAria(byId("show-everyone"), { pressed: wall.showing === "all" && live.race?.status !== "finished" });
    setAria(byId("show-progress"), { pressed: wall.showing === "progress" });
    setAria(byId("show-demonstration"), { pressed: wall.showing === "me" });
    byId("show-demonstration").hidden = !demonstration;
    const off = Object.keys(SWITCHES).filter((name) => !switches[name]).length;
    setText(byId("switches"), off > 0 ? `Students may… (${off} off)` : "Students may…");
  });
  for (const id of /** @type {const} */ (["show-everyone", "show-progress", "show-demonstration"])) {
    byId(id).addEventListener("click", guarded(() => live.act({ do: id })));
  }
  byId("switches").addEventListener("click", () => openSwitchesDialog(live));
  byId("rooms").addEventListener("click", guarded(() => openRoomsDialog(live)));
}

/** @param {Live} live */
function openSwitchesDialog(live) {
  const boxes = Object.entries(SWITCHES).map(([name, words]) => {
    const { box, element } = checkbox(words, live.lesson?.switches[name]);
    box.addEventListener("change", async () => {
      if (!(await attempt(() => live.act({ do: "set-switch", name, on: box.checked })))) box.checked = !box.checked;
    });
    return element;
  });
  new Dialog({ title: "Students in this room may", body: [make("div", "", ...boxes)] });
}

/** @param {Live} live */
async function openRoomsDialog(live) {
  const students = await fetchStudents();
  const { rooms = [], room = "main" } = live.lesson ?? {};
  const open = async (/** @type {string} */ name) => {
    await live.act({ do: "open-room", name });
    await live.goTo(name.trim());
    dialog.close();
  };
  const isOpen = (/** @type {string} */ section) => rooms.some((name) => name.toLowerCase() === section.toLowerCase());
  const sections = [...new Set(students.filter(({ dropped }) => !dropped).flatMap(({ sections }) => sections))].filter((section) => section && !isOpen(section));
  /** @type {(legend: string, names: string[]) => HTMLElement | string} */
  const group = (legend, names) => {
    const buttons = names.map((name) => button(name, "", guarded(() => open(name))));
    buttons.forEach((element, index) => setAria(element, { pressed: names[index] === room }));
    return names.length > 0 ? make("fieldset", "", make("legend", "", legend), make("div", "row", ...buttons)) : "";
  };
  const close = async () => {
    const closeRoom = () => live.act({ do: "close-room" });
    if (await askToConfirm(`Close the room ${room}?`, "Its games and races end, and everyone in it goes to main.", "Close the room", closeRoom)) dialog.close();
  };
  const name = Object.assign(document.createElement("input"), { maxLength: 200, required: true });
  const dialog = new Dialog({
    title: "Rooms",
    body: [
      make("p", "soft", "Sections that meet at once need a room each, with its own pause, assignment, race and wall. One class can stay in main."),
      group("Go to", rooms),
      group("Open a section's room, which brings its students there", sections.sort()),
      labelled("Or name a new room", name),
      room === "main" ? "" : button("Close this room", "danger", close),
    ],
    verb: "Open the room",
    submit: () => open(name.value),
  });
}
