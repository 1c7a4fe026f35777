// The page at /wall, for the projector.

import { BoardView } from "./board.js";
import { Connection } from "./connection.js";
import { byId, count, make, nameTag, setText } from "./dom.js";
import { raceState, score, showCountdown, showStandings } from "./standings.js";

/** The grid grows in these few steps, so that an arrival seldom moves anyone. */
const GRIDS = [[1, 1], [2, 1], [4, 2], [6, 3], [8, 4], [9, 5], [10, 6]];
const SHRINK_AFTER_MS = 20000;

class Card {
  #board = new BoardView(null);
  #name = make("span", "");
  #count = make("span", "count");
  #inside = make("span", "inside", this.#name, this.#board.element, this.#count);
  element = make("button", "place-card card", this.#inside);

  /** @param {Game} game */
  show(game) {
    this.game = game;
    this.#board.show(game);
    this.#name.replaceChildren(nameTag(game.player, false));
    this.#inside.className = `inside ${game.status}`;
    // The mark goes below the board, because a name needs all the width that it can get.
    const moves = ` ${game.status === "solved" ? "✓ " : ""}${count(game.moves, "move")}`;
    this.#count.replaceChildren(game.bot ? make("span", "badge", "bot") : "", moves);
  }
}

/** @type {(Card | undefined)[]} A card keeps its place for as long as its player is on the wall. */
let places = [];
let grid = GRIDS[0];
let roomySince = Date.now();
/** @type {{race: Race, at: number} | undefined} */
let featured;
/** @type {Card | undefined} */
let mirrored;
const enlarged = new Card();
const dialog = /** @type {HTMLDialogElement} */ (byId("enlarged"));
dialog.append(enlarged.element);
dialog.addEventListener("click", () => dialog.close());
byId("finish").addEventListener("click", () => (byId("finish").hidden = true));

/** @param {Game} game */
function showGame(game) {
  let card = places.find((card) => card?.game?.id === game.id) ?? places.find((card) => card?.game?.player === game.player);
  if (!card) {
    const created = new Card();
    created.element.addEventListener("click", () => {
      mirrored = created;
      if (created.game) enlarged.show(created.game);
      dialog.showModal();
    });
    const free = places.indexOf(undefined);
    places[free < 0 ? places.length : free] = card = created;
    byId("grid").append(card.element);
    arrange();
  }
  card.show(game);
  if (card === mirrored) enlarged.show(game);
}

/** @param {(card: Card) => boolean} stays */
function keepCards(stays) {
  places = places.map((card) => (card && stays(card) ? card : void card?.element.remove()));
  arrange();
}

function arrange() {
  const cards = places.filter(Boolean);
  const fitting = GRIDS.find(([across, down]) => across * down >= cards.length) ?? GRIDS[GRIDS.length - 1];
  if (GRIDS.indexOf(fitting) >= GRIDS.indexOf(grid)) roomySince = Date.now();
  const overflowing = places.findLastIndex(Boolean) >= grid[0] * grid[1];
  if (overflowing || cards.length === 0 || Date.now() - roomySince > SHRINK_AFTER_MS) [grid, places] = [fitting, cards];
  byId("grid").style.setProperty("--across", String(grid[0]));
  byId("grid").style.setProperty("--down", String(grid[1]));
  places.forEach((card, index) => {
    if (!card) return;
    card.element.style.gridArea = `${Math.floor(index / grid[0]) + 1} / ${(index % grid[0]) + 1}`;
    card.element.hidden = index >= grid[0] * grid[1];
  });
  const open = featured?.race.status === "open";
  byId("empty").hidden = cards.length > 0;
  setText(byId("empty-title"), open ? "A race is about to start" : featured ? "The race is on" : "The hall is open");
  setText(byId("empty-text"), featured ? "Come in and join it." : "Come in and pick a puzzle. Your board will show here.");
}

/** @param {Race | undefined} race */
function showRace(race) {
  const justFinished = race?.status === "finished" && featured?.race.status !== "finished";
  featured = race && { race, at: Date.now() };
  byId("race").hidden = !race;
  byId("starting").hidden = !showCountdown(byId("countdown"), race);
  if (race?.status !== "finished" || justFinished) byId("finish").hidden = !justFinished;
  arrange();
  if (!race) return;
  setText(byId("race-title"), `Race ${race.id}: ${race.puzzle}`);
  setText(byId("race-state"), raceState(race, 0));
  showStandings(byId("standings"), race.standings, "");
  const step = (/** @type {Standing} */ standing) =>
    make("li", "", nameTag(standing.player, standing.bot && "bot"), make("span", "soft", score(standing)), make("span", "step", String(standing.place)));
  if (justFinished) byId("podium").replaceChildren(...race.standings.slice(0, 3).map(step));
}

/** @param {number} total */
const showTotal = (total) => setText(byId("total"), `${count(total, "game")} in play`);

async function start() {
  const { games = [], race, total = 0 } = await connection.send("watch all");
  keepCards(() => false);
  games.forEach(showGame);
  showRace(race);
  showTotal(total);
  /** @type {{host: string, port: number, url: string, local: boolean}} */
  const join = await (await fetch("/join.json")).json();
  setText(byId("url"), join.url);
  setText(byId("telnet"), `telnet ${join.host} ${join.port}`);
  setText(byId("netcat"), `nc ${join.host} ${join.port}`);
  byId("local").hidden = !join.local;
}

const connection = new Connection("/ws?wall", (push) => {
  if (push.type === "hello") start();
  if (push.type === "board") showGame(push.game);
  if (push.type === "race") showRace(push.race);
  if (push.type !== "wall") return;
  keepCards((card) => push.games.includes(card.game?.id ?? 0));
  showTotal(push.total);
  if (push.race === null) showRace(undefined);
});

setInterval(() => {
  arrange();
  if (featured && !featured.race.frozen) setText(byId("race-state"), raceState(featured.race, (Date.now() - featured.at) / 1000));
}, 1000);
