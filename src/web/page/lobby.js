// Choosing a puzzle, and the invitations above it.

import { BoardView } from "./board.js";
import { PUZZLES, offerSizesAndGoals } from "./choices.js";
import { byId, count, field, make, menuById, refill, smallButton } from "./dom.js";

/** @import { Hall } from "./hall.js" */

const REFRESH_MS = 2000;

/** @param {string} group */
const checked = (group) => /** @type {HTMLInputElement} */ (document.querySelector(`[name=${group}]:checked`)).value;

/** The words for what is chosen in the lobby. */
const chosenPuzzle = () => [checked("puzzle"), field("size").value, checked("level"), field("goal").value].filter(Boolean).join(" ");

/** @param {Hall} hall */
export function setUpLobby(hall) {
  for (const [puzzle, { preview }] of Object.entries(PUZZLES)) {
    const board = new BoardView(null);
    board.show({ puzzle, cells: preview });
    byId(`preview-${puzzle}`).append(board.element);
  }
  document.querySelectorAll("[name=puzzle]").forEach((radio) => radio.addEventListener("change", offerChoices));
  offerChoices();
  /** @type {Record<string, () => string>} */
  const commands = {
    play: () => "play",
    versus: () => `versus ${field("bot-kind").value}`,
    "watch-bot": () => `bot ${field("bot-kind").value}`,
    compare: () => "compare",
    "compare-searches": () => `compare bfs astar-misplaced ${checked("puzzle") === "slide" ? "astar-manhattan" : "idastar"}`,
    "open-race": () => "race",
  };
  for (const [id, command] of Object.entries(commands)) {
    byId(id).addEventListener("click", () => hall.go(`${command()} ${chosenPuzzle()}`));
    hall.addEventListener("change", () => (field(id).disabled = !hall.offers.includes(command().split(" ")[0])));
  }
  const refresh = () => document.hidden || listInvitations(hall);
  setInterval(refresh, REFRESH_MS);
  hall.addEventListener("arrive", refresh);
  hall.addEventListener("push", (event) => /** @type {CustomEvent<Push>} */ (event).detail.type === "notice" && refresh());
}

/** A link's board that could not be started yet, as in a pause. It waits as an invitation. */
let linkedBoard = "";

/** A link hands out a board once, so it leaves the address before a reload can ask for it again. @param {Hall} hall */
export async function playLinkedBoard(hall) {
  const code = new URLSearchParams(location.search).get("board");
  if (!code) return;
  history.replaceState(null, "", location.pathname);
  if (!(await hall.goAway(`play ${code}`)) && (hall.playPaused || hall.scene.place === "outside")) linkedBoard = code;
}

const offerChoices = () => offerSizesAndGoals(menuById("size"), menuById("goal"), checked("puzzle"));

/** @param {Hall} hall */
async function listInvitations(hall) {
  if (byId("lobby").hidden) return;
  const { races = [], assigned, title, boards = 1, solved = 0, done = 0, assignments = [], own_room: ownRoom, place } = await hall.ask("look");
  if (!place) return;
  const invitation = (/** @type {string} */ text, /** @type {Node | string} */ button) => make("li", "card", text, button);
  const rows = races.map((race) =>
    invitation(
      `${race.by_teacher ? "The teacher" : race.host} ${race.status === "open" ? "has opened" : "is running"} a race on ${race.puzzle}: ${count(race.racers, "racer")}.`,
      smallButton("Join", `Join race ${race.id}`, () => hall.go(`join ${race.id}`)),
    ),
  );
  for (const open of assignments) {
    const name = open.title ?? `Assignment ${open.id}`;
    const play = smallButton("Play it", `Play it: ${name}`, () => hall.go(`play assignment ${open.id}`));
    rows.push(invitation(`${name} is open: ${open.done} of ${count(open.boards, "board")} done.`, play));
  }
  if (linkedBoard) {
    const play = async () => (await hall.go(`play ${linkedBoard}`)) && (linkedBoard = "");
    rows.unshift(invitation("Your link has a board for you.", smallButton("Play it", "Play it: the linked board", play)));
  }
  if (assigned) {
    const stand = done === boards ? (solved === boards ? "You have solved it." : "You have finished it.") : boards > 1 ? `You are on board ${done + 1} of ${boards}.` : "";
    const play = smallButton("Play it", "Play it: the assigned puzzle", () => hall.go("play"));
    play.className = done === boards ? "button" : "button main";
    rows.unshift(invitation(`The teacher has assigned ${title ? `${title}: ` : ""}${assigned}. ${stand}`, play));
  }
  byId("play").className = assigned && done < boards ? "button" : "button main";
  if (ownRoom) rows.unshift(invitation(`Your section meets in the room ${ownRoom}.`, smallButton("Go there", `Go there: ${ownRoom}`, () => hall.go(`room ${ownRoom}`))));
  if (place === "outside") rows.unshift(invitation("The door is closed. Log in with your code, or wait for the teacher to open it.", ""));
  refill(byId("invitations"), rows);
}
