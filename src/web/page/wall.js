// The page at /wall, for the projector.

import { Card, Cards } from "./cards.js";
import { Connection } from "./connection.js";
import { byId, count, make, nameTag, setText } from "./dom.js";
import { fetchDirections, linkedRoom, roomQuery } from "./joining.js";
import { raceName, raceRule, raceState, score, showCountdown, showStandings } from "./standings.js";

const ANNOUNCEMENT_MS = 60000;
const LOOK_FOR_ROOM_MS = 2000;
const STAGES = ["solved", "playing", "stuck", "not-started"];

/** @type {{race: Race, at: number} | undefined} */
let featured;
/** @type {Projector | undefined} */
let projector;
let announcementTimer = 0;
let roomTimer = 0;
/** Whether the room in the address has yet to open, or has closed. */
let isWaitingForRoom = false;

/** It follows its player by name, from game to game and across a reload or a restart. */
const enlarged = new Card();
byId("enlarged").append(enlarged.element);
const cards = new Cards((card) => {
  if (card.game) enlarged.show(card.game);
  byId("enlarged").hidden = false;
});
byId("enlarged").addEventListener("click", () => (byId("enlarged").hidden = true));
addEventListener("keydown", (event) => event.key === "Escape" && (byId("enlarged").hidden = true));
byId("finish").addEventListener("click", () => (byId("finish").hidden = true));

/** @param {Game} game */
function showGame(game) {
  cards.show(game);
  if (enlarged.game?.player === game.player || enlarged.game?.id === game.id) enlarged.show(game);
  showEmptiness();
}

function showEmptiness() {
  const race = featured?.race;
  let words = ["The hall is open", "Come in and pick a puzzle. Your board will show here."];
  if (isWaitingForRoom) words = [`The room ${linkedRoom} is not open`, "It will show here when its teacher opens it."];
  else if (projector?.showing === "progress") words = ["Nothing is assigned", ""];
  else if (race?.status === "open") words = ["A race is about to start", "Come in and join it."];
  else if (race?.status === "running") words = ["The race is on", race.blind ? "Its boards are hidden." : "Come in and join it."];
  else if (projector?.showing === "player") words = [`Waiting for ${projector.player}`, "Their next game will show here."];
  else if (projector?.showing === "me") words = ["Eyes to the front", "The teacher's board will show here."];
  byId("empty").hidden = cards.all.length > 0 || !byId("progress").hidden;
  setText(byId("empty-title"), words[0]);
  setText(byId("empty-text"), words[1]);
}

/** @param {Race | undefined} race */
function showRace(race) {
  const justFinished = race?.status === "finished" && featured?.race.status !== "finished";
  featured = race && { race, at: Date.now() };
  // Boards that stand side by side say it all, and need the room.
  byId("race").hidden = race?.kind !== "race";
  byId("starting").hidden = !showCountdown(byId("countdown"), race);
  const winners = race?.kind === "race" ? race.standings.filter((standing) => standing.solved > 0).slice(0, 3) : [];
  if (race?.status !== "finished" || justFinished) byId("finish").hidden = !justFinished || winners.length === 0;
  cards.arrange(false);
  showEmptiness();
  if (!race) return;
  setText(byId("race-title"), raceName(race));
  setText(byId("race-rule"), raceRule(race));
  setText(byId("race-state"), raceState(race, 0));
  showStandings(byId("standings"), race, "");
  const step = (/** @type {Standing} */ standing) =>
    make("li", "", nameTag(standing.player, standing.bot && "bot"), make("span", "soft", score(standing, race)), make("span", "step", String(standing.place)));
  if (justFinished) byId("podium").replaceChildren(...winners.map(step));
}

/**
 * @param {number} total
 * @param {Projector | undefined} now
 */
function showFrame(total, now) {
  const hasTurned = now?.showing !== projector?.showing || now?.player !== projector?.player || now?.page !== projector?.page;
  if (now?.showing !== projector?.showing && projector) byId("enlarged").hidden = true;
  projector = now;
  const { counts, title, assigned, paused = false, page = 1, pages = 1, showing = "all" } = now ?? {};
  document.body.classList.toggle("steered", showing === "me" || showing === "player");
  setText(byId("total"), `${count(total, "game")} in play${pages > 1 ? ` · page ${page} of ${pages}` : ""}`);
  byId("paused").hidden = !paused;
  const everyone = STAGES.reduce((sum, stage) => sum + (counts?.[stage] ?? 0), 0);
  const assignment = counts ? `${title ?? `Assigned: ${assigned}`} · ${counts.solved} of ${everyone} solved` : "";
  byId("progress").hidden = showing !== "progress" || !counts;
  setText(byId("assignment"), byId("progress").hidden ? assignment : "");
  setText(byId("progress-title"), assignment);
  const bar = (/** @type {string} */ stage) => {
    const row = make("li", stage, make("span", "", stage.replace("-", " ")), make("span", "bar"), make("b", "", String(counts?.[stage] ?? 0)));
    row.style.setProperty("--share", `${(100 * (counts?.[stage] ?? 0)) / Math.max(1, everyone)}%`);
    return row;
  };
  byId("stages").replaceChildren(...STAGES.map(bar));
  cards.arrange(hasTurned || showing !== "all");
  showEmptiness();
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
  isWaitingForRoom = entered.type === "error" && !entered.offline;
  if (isWaitingForRoom) roomTimer = setTimeout(start, LOOK_FOR_ROOM_MS);
  setText(byId("room"), linkedRoom && !isWaitingForRoom ? (entered.room ?? "") : "");
  const reply = isWaitingForRoom ? entered : await connection.send("watch all");
  cards.keep(() => false);
  reply.games?.forEach(showGame);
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
  setText(byId("then"), `room ${linkedRoom}`);
  document.body.classList.toggle("in-room", linkedRoom !== "");
  byId("local").hidden = !join.local;
}

const connection = new Connection("ws?wall", (push) => {
  if (push.type === "hello" || (push.type === "notice" && push.kind === "room")) start();
  if (push.type === "board") showGame(push.game);
  if (push.type === "race") showRace(push.race);
  if (push.type === "notice" && push.kind === "announcement" && !isWaitingForRoom) announce(push.news);
  if (push.type !== "wall") return;
  cards.keep((card) => push.games.includes(card.game?.id ?? 0));
  showFrame(push.total, push.projector);
  if (push.race === null) showRace(undefined);
});

new ResizeObserver(() => cards.arrange(false)).observe(byId("grid"));
setInterval(() => {
  cards.arrange(false);
  if (featured && !featured.race.frozen) setText(byId("race-state"), raceState(featured.race, (Date.now() - featured.at) / 1000));
}, 1000);
