// The page at /wall, for the projector.

import { showArrivals } from "./arrivals.js";
import { Card, Cards } from "./cards.js";
import { Connection } from "./connection.js";
import { socketProtocols } from "./desk/api.js";
import { byId, count, make, onceAFrame, setText } from "./dom.js";
import { explanationOf } from "./explanation.js";
import { fetchDirections, linkedRoom, roomQuery } from "./joining.js";
import { RacePanel } from "./race-panel.js";
import { commonScale } from "./search.js";

const ANNOUNCEMENT_MS = 60000;
const LOOK_FOR_ROOM_MS = 2000;
const STAGES = ["solved", "playing", "stuck", "not-started"];

const panel = new RacePanel();
/** @type {Projector | undefined} */
let projector;
let announcementTimer = 0;
let roomTimer = 0;
/** Whether the room in the address has yet to open, or has closed. */
let isWaitingForRoom = false;

/** The enlarged card follows its player from game to game, for as long as they are on the wall. */
const enlarged = new Card();
byId("enlarged").append(enlarged.element);
const cards = new Cards((card) => {
  if (card.game) enlarge(card.game);
  byId("enlarged").hidden = false;
});
byId("about").append(cards.goal.element);
byId("enlarged").addEventListener("click", () => (byId("enlarged").hidden = true));
addEventListener("keydown", (event) => event.key === "Escape" && (byId("enlarged").hidden = true));

/** @param {Game} game */
function enlarge(game) {
  enlarged.show(game);
  enlarged.showSearch(commonScale([game]));
}

/** @param {Game[]} games */
function showGames(games) {
  cards.show(games);
  for (const game of games) if (enlarged.game?.player === game.player || enlarged.game?.id === game.id) enlarge(game);
  if (!byId("empty").hidden) showWaitingScreen();
}

/** @type {Map<number, Game>} The newest board of each game that has changed since the last frame. */
const undrawn = new Map();
const drawBoardsSoon = onceAFrame(drawBoards);

function drawBoards() {
  if (undrawn.size > 0) showGames([...undrawn.values()]);
  undrawn.clear();
}

function showWaitingScreen() {
  const { race } = panel;
  let words = ["The hall is open", "Come in and pick a puzzle. Your board will show here."];
  if (projector?.here) words[0] = `${projector.here.toLocaleString("en")} here`;
  if (isWaitingForRoom) words = [`The room ${linkedRoom} is not open`, "It will show here when its teacher opens it."];
  else if (projector?.showing === "progress") words = ["Nothing is assigned", ""];
  else if (race?.status === "open") words = ["A race is about to start", "Come in and join it."];
  else if (race?.status === "running") words = ["The race is on", race.blind ? "Its boards are hidden." : "Come in and join it."];
  else if (projector?.showing === "player") words = [`Waiting for ${projector.player}`, "Their next game will show here."];
  else if (projector?.showing === "me") words = ["Eyes to the front", "The teacher's board will show here."];
  byId("empty").hidden = cards.all.length > 0 || !byId("progress").hidden;
  setText(byId("empty-title"), words[0]);
  setText(byId("empty-text"), words[1]);
  document.body.classList.toggle("no-boards", cards.all.length === 0);
  const isWelcoming = projector?.showing === "all" && !race?.by_teacher;
  showArrivals(isWelcoming ? (projector?.arrivals ?? []) : []);
}

/** @param {Race | undefined} race */
function showRace(race) {
  if (race?.by_teacher && (race.id !== panel.race?.id || race.status !== panel.race.status)) byId("enlarged").hidden = true;
  panel.show(race);
  setText(byId("comparison"), race?.kind === "compare" || race?.kind === "duel" ? `${race.rule} · ${race.state}` : "");
  cards.arrange(false);
  showAssignment();
  showWaitingScreen();
}

/** Shows the class's progress on the assignment, unless the teacher has put something else on the wall. */
function showAssignment() {
  const { counts, title, showing } = projector ?? {};
  const everyone = STAGES.reduce((sum, stage) => sum + (counts?.[stage] ?? 0), 0);
  const assignment = counts ? `${title ?? "The assignment"} · ${counts.solved} of ${everyone} solved` : "";
  const isInTheWay = showing === "progress" || showing === "me" || panel.race?.by_teacher;
  byId("progress").hidden = showing !== "progress" || !counts;
  setText(byId("assignment"), isInTheWay ? "" : assignment);
  setText(byId("progress-title"), assignment);
  const bar = (/** @type {string} */ stage) => {
    const row = make("li", stage, make("span", "", stage.replace("-", " ")), make("span", "bar"), make("b", "", String(counts?.[stage] ?? 0)));
    row.style.setProperty("--share", `${(100 * (counts?.[stage] ?? 0)) / Math.max(1, everyone)}%`);
    return row;
  };
  byId("stages").replaceChildren(...STAGES.map(bar));
}

/**
 * @param {number} total
 * @param {Projector | undefined} now
 */
function showFrame(total, now) {
  const hasTurned = now?.showing !== projector?.showing || now?.player !== projector?.player || now?.page !== projector?.page;
  if (now?.showing !== projector?.showing && projector) byId("enlarged").hidden = true;
  projector = now;
  const { here = 0, paused = false, page = 1, pages = 1, showing = "all" } = now ?? {};
  document.body.classList.toggle("steered", showing === "me" || showing === "player");
  setText(byId("total"), `${here.toLocaleString("en")} here · ${count(total, "game")} in play${pages > 1 ? ` · page ${page} of ${pages}` : ""}`);
  // The pause strip is hidden in a demonstration, where the class is looking already and the boards need the space.
  byId("paused").hidden = !paused || showing === "me";
  setText(byId("remark"), now?.remark ?? "");
  byId("held").hidden = !now?.bots_paused;
  byId("explanation").replaceChildren(...explanationOf(now?.explanation ?? []));
  fitExplanation();
  showAssignment();
  cards.arrange(hasTurned || showing !== "all");
  showWaitingScreen();
}

/** Shrinks the explanation until it fits, since nobody can scroll a projector. */
function fitExplanation() {
  const box = byId("explanation");
  for (let size = 1.5; size > 0.4; size *= 0.93) {
    box.style.fontSize = `${size}rem`;
    if ([box, ...box.children].every((part) => part.scrollHeight <= part.clientHeight + 1 && part.scrollWidth <= part.clientWidth + 1)) return;
  }
}

/** @param {string} text */
function announce(text) {
  setText(byId("announcement"), text);
  clearTimeout(announcementTimer);
  announcementTimer = setTimeout(() => setText(byId("announcement"), ""), ANNOUNCEMENT_MS);
}

async function start() {
  clearTimeout(roomTimer);
  const entered = await connection.send(`room ${linkedRoom}`);
  // The room has opened with its door closed. A new connection is told so, and brings any new sign-in.
  if (entered.code === "forbidden") return location.reload();
  isWaitingForRoom = entered.type === "error" && !entered.offline;
  if (isWaitingForRoom) roomTimer = setTimeout(start, LOOK_FOR_ROOM_MS);
  setText(byId("room"), linkedRoom && !isWaitingForRoom ? (entered.room ?? "") : "");
  const reply = isWaitingForRoom ? entered : await connection.send("watch all");
  cards.keep(() => false);
  showGames(reply.games ?? []);
  showFrame(reply.total ?? 0, reply.projector);
  showRace(reply.race);
  const join = await fetchDirections();
  if (!join) return;
  // The query only makes the browser fetch the picture again when the address has changed.
  byId("qr").setAttribute("src", `qr.svg${roomQuery || "?"}&${encodeURIComponent(join.url)}`);
  document.body.classList.toggle("browsers-only", !join.terminals);
  setText(byId("url"), join.url);
  setText(byId("telnet"), `telnet ${join.host} ${join.port}`);
  setText(byId("netcat"), `nc ${join.host} ${join.port}`);
  setText(byId("ssh"), join.ssh ?? "");
  document.body.classList.toggle("no-ssh", !join.ssh);
  setText(byId("then"), `room ${linkedRoom}`);
  document.body.classList.toggle("in-room", linkedRoom !== "");
  byId("local").hidden = !join.local;
}

/** @param {Push} push */
function onPush(push) {
  if (push.type === "board") {
    undrawn.set(push.game.id, push.game);
    return drawBoardsSoon();
  }
  // Any other message may refer to the boards that came before it.
  drawBoards();
  if (push.type === "hello" || (push.type === "notice" && push.kind === "room")) start();
  const isShutOut = push.type === "bye" && push.reason === "door-closed";
  document.body.classList.toggle("shut-out", isShutOut);
  if (isShutOut) showClosedDoor();
  if (push.type === "race") showRace(push.race);
  if (push.type === "notice" && push.kind === "announcement" && !isWaitingForRoom) announce(push.news);
  if (push.type !== "wall") return;
  cards.keep((card) => push.games.includes(card.game?.id ?? 0));
  if (!cards.all.some((card) => card.game?.player === enlarged.game?.player)) byId("enlarged").hidden = true;
  showFrame(push.total, push.projector);
  if (push.race === null) showRace(undefined);
}

function showClosedDoor() {
  cards.keep(() => false);
  showFrame(0, undefined);
  showRace(undefined);
  setText(byId("empty-title"), "The door is closed");
  setText(byId("empty-text"), "This wall opens once the teacher has signed in at the desk in this browser.");
}

const connection = new Connection(`ws${roomQuery || "?"}&wall`, onPush, socketProtocols);

addEventListener("resize", fitExplanation);
new ResizeObserver(() => cards.arrange(false)).observe(byId("grid"));
setInterval(() => cards.arrange(false), 1000);
