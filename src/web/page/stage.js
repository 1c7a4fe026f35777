// The middle of the page while playing, watching or racing.

import { BoardView, arrowOf, describe, puzzleName } from "./board.js";
import { SPEEDS, speedInWords } from "./choices.js";
import { byId, clock, count, describeAs, field, make, nameTag, setText } from "./dom.js";
import { GoalView, hasUsualGoal } from "./goal.js";
import { boardLink, fetchDirections } from "./joining.js";
import { SearchView, commonScale, inView, isThinking } from "./search.js";
import { StandingsView, raceState, showCountdown } from "./standings.js";

/** @import { Hall } from "./hall.js" */

/** Commands whose reply is a whole new scene. */
const DEPARTURES = ["again", "bot takeover solver"];

/** @param {Game} game */
const position = ({ id, moves, current }) => `${id} ${moves} ${current}`;

export class Stage {
  /** @type {Map<string, {element: HTMLElement, caption: HTMLElement, figures: HTMLElement, board: BoardView, search: SearchView}>} */
  #seats = new Map();
  /** It stands until the board changes, however often the stage is redrawn. */
  #hint = { position: "", move: "", remaining: 0 };
  #explanation = { position: "", text: "" };
  #goal = new GoalView();
  #standings = new StandingsView(byId("standings"));

  /** @param {Hall} hall */
  constructor(hall) {
    this.hall = hall;
    byId("boards").after(this.#goal.element);
    hall.addEventListener("change", () => this.#draw());
    hall.addEventListener("arrive", () => fetchDirections().then(() => this.#draw()));
    setInterval(() => this.#drawClocks(), 500);
    for (const button of this.#buttons()) button.addEventListener("click", () => this.#run(button.dataset.command ?? ""));
    field("speed").addEventListener("change", () => hall.adjust(`speed ${SPEEDS[field("speed").valueAsNumber]}`));
    field("link").addEventListener("focus", () => field("link").select());
    addEventListener("keydown", (event) => {
      const [direction, own] = [arrowOf(event), hall.own];
      const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      if (!direction || typing || own?.puzzle !== "slide" || own.status !== "playing") return;
      event.preventDefault();
      hall.adjust(direction);
    });
  }

  #buttons() {
    return byId("actions").querySelectorAll("button");
  }

  /** @param {string} command */
  async #run(command) {
    const { hall } = this;
    if (DEPARTURES.includes(command)) return hall.go(command);
    if (command === "leave") return (await hall.goAway("leave")) && hall.go("look");
    const reply = await hall.adjust(command);
    if (!reply || !hall.own) return;
    if (command === "explain") this.#explanation = { position: position(hall.own), text: reply.message ?? "" };
    if (reply.hint) this.#hint = { position: position(hall.own), move: reply.hint, remaining: reply.remaining ?? 0 };
    this.#draw();
  }

  /** Marks the hinted cell, and returns the hint in words if there is one for this board. */
  #drawHint() {
    const { own } = this.hall;
    if (own?.status !== "playing" || this.#hint.position !== position(own)) return "";
    const move = this.#seats.get(this.#key(own))?.board.hint(this.#hint.move);
    return `Hint: ${move}. That way the goal is ${count(this.#hint.remaining, "move")} off.`;
  }

  /** @param {Game} game */
  #key(game) {
    return `${game.id} ${game === this.hall.own}`;
  }

  #draw() {
    const { scene, own, name } = this.hall;
    const { boards, race } = scene;
    const stage = byId("stage");
    const inLobby = ["lobby", "outside"].includes(scene.place) && boards.length === 0 && !race;
    const moved = stage.hidden !== inLobby;
    [stage.hidden, byId("lobby").hidden] = [inLobby, !inLobby];
    if (moved) byId(inLobby ? "lobby" : "stage").focus();

    this.#drawBoards();
    setText(byId("title"), race ? race.heading : boards[0] ? puzzleName(boards[0]) : "Waiting for a game");
    byId("countdown").hidden = !showCountdown(byId("countdown"), race);
    this.#standings.show(race?.standings ?? [], name);
    setText(byId("verdict"), this.#drawHint() || this.#verdict());
    setText(byId("footnote"), this.#footnote());
    setText(byId("explanation"), own && position(own) === this.#explanation.position ? this.#explanation.text : "");
    // On a phone the result would be below the boards, and out of sight.
    const finished = race?.status === "finished";
    if (finished && !stage.classList.contains("finished")) scrollTo(0, 0);
    stage.classList.toggle("finished", finished);
    byId("verdict").className = (own ?? (race ? undefined : boards[0]))?.status === "solved" ? "won" : "";
    setText(byId("spoken"), own?.status === "playing" ? `${count(own.moves, "move")}. ${describe(own)}` : "");
    byId("share").hidden = boards.length === 0 || Boolean(race);
    if (boards[0]) field("link").value = boardLink(boards[0].start);
    this.#drawControls();
    this.#drawClocks();
  }

  #drawBoards() {
    const { scene, own } = this.hall;
    const keys = scene.boards.map((game) => this.#key(game));
    for (const key of this.#seats.keys()) if (!keys.includes(key)) this.#seats.delete(key);
    const scale = commonScale(scene.boards);
    const elements = scene.boards.map((game, index) => {
      const seat = this.#seats.get(keys[index]) ?? this.#newSeat(game === own);
      this.#seats.set(keys[index], seat);
      seat.board.show(inView(game));
      seat.search.show(game.search, scale);
      seat.element.classList.toggle("searcher", Boolean(game.search));
      seat.element.classList.toggle("thinking", isThinking(game));
      seat.element.classList.toggle("flat", game.cells.length === 1);
      seat.caption.replaceChildren(game === own && keys.length === 1 ? "" : nameTag(game.player, game === own ? "you" : game.bot && "bot"));
      return seat.element;
    });
    const boards = byId("boards");
    boards.classList.toggle("flat", scene.boards.some((game) => game.cells.length === 1 && !game.search));
    if (scene.boards[0]) this.#goal.show(scene.boards[0]);
    else this.#goal.element.hidden = true;
    if (elements.length !== boards.children.length || elements.some((element, index) => element !== boards.children[index])) {
      boards.replaceChildren(...elements);
    }
  }

  /** @param {boolean} playable */
  #newSeat(playable) {
    const board = new BoardView(playable ? (move) => this.hall.own?.status === "playing" && this.hall.adjust(move) : null);
    const [caption, figures] = [make("div", ""), make("p", "figures")];
    // A long row scrolls, so the keyboard must be able to reach it.
    if (!playable) board.element.tabIndex = 0;
    const search = new SearchView();
    return { element: make("div", "seat", caption, board.element, figures, search.element), caption, figures, board, search };
  }

  #drawClocks() {
    const { hall } = this;
    const { boards, race } = hall.scene;
    for (const game of boards) {
      const figure = (/** @type {string} */ value, /** @type {string} */ unit) => make("span", "", make("b", "", value), ` ${unit}`);
      this.#seats.get(this.#key(game))?.figures.replaceChildren(
        figure(game.moves.toLocaleString("en"), game.moves === 1 ? "move" : "moves"),
        make("span", "", "par ", make("b", "", String(game.par ?? "–"))),
        figure(clock(game.seconds + (game.status === "playing" ? hall.age(game) : 0)), ""),
        game.watchers > 0 && !race ? figure(String(game.watchers), "watching") : "",
      );
    }
    setText(byId("subtitle"), race ? `${race.rule} · ${raceState(race, hall.age(race))}` : boards[0] && hall.own ? rules(boards[0]) : "");
  }

  #verdict() {
    const { scene, own, name } = this.hall;
    const game = own ?? (scene.race ? undefined : scene.boards[0]);
    const place = scene.race?.standings.find((standing) => standing.player === name)?.place;
    if (scene.race?.status === "finished" && scene.race.kind !== "compare") return place === 1 && scene.race.standings[0].solved > 0 ? (scene.race.standings[1]?.place === 1 ? "You share first place!" : "You won the race!") : `The race is over.${place ? ` You placed ${place} of ${scene.race.racers}.` : ""}`;
    if (game?.status === "solved") return `Solved in ${count(game.moves, "move")}${game.moves === game.par ? ", exactly par" : ""}!`;
    const failures = scene.boards.filter(({ search }) => search?.done && search.outcome !== "found");
    if (failures.length > 0) return failures.map(({ player, search }) => `${player} ${search?.verdict}`).join("\n");
    if (game?.status === "abandoned") return `${game.player} stopped here.`;
    if (game?.solvable === false) return "This board is a dead end: no moves can solve it.";
    return scene.race?.status === "finished" ? "The comparison is over." : scene.note;
  }

  /** Why the board is a dead end, or why a win is not in the top list. */
  #footnote() {
    const { own, scene } = this.hall;
    if (own?.status !== "solved") return (own ?? scene.boards[0])?.dead_end ?? "";
    if (own.assisted) return "You had help, so this game does not count for the top list.";
    if (!hasUsualGoal(own)) return "The top list has only games with the usual goal.";
    if (!own.fresh) return "This game does not count for the top list. Only a first try at a board that was dealt at random does.";
    return own.par === null ? "This board has no proven par, so the game does not count for the top list." : "";
  }

  #drawControls() {
    const { scene, offers } = this.hall;
    const steering = offers.includes("speed");
    const focused = document.activeElement;
    for (const button of this.#buttons()) {
      const needs = (button.dataset.needs ?? button.dataset.command ?? "").split(",").filter(Boolean);
      button.hidden = !needs.every((command) => offers.includes(command));
    }
    if (focused instanceof HTMLButtonElement && focused.hidden) byId("stage").focus();
    byId("speed-control").hidden = !steering;
    const speed = speedInWords(scene.speed ?? "");
    if (steering && byId("speed-text").textContent !== speed) {
      field("speed").value = String(SPEEDS.indexOf(scene.speed ?? "2"));
      describeAs(field("speed"), { valuetext: speed });
      setText(byId("speed-text"), speed);
    }
  }
}

/** @param {Game} game */
function rules(game) {
  const { puzzle, start, goal } = game;
  let aim = "Match the goal.";
  if (hasUsualGoal(game)) aim = puzzle === "slide" ? "Put the tiles in order." : "Turn every light on.";
  else if (puzzle === "lights" && !goal.flat().includes(1)) aim = "Turn every light off.";
  if (puzzle === "slide") return `${aim} Tap a tile next to the gap, or move the gap with the arrow keys.`;
  if (start.startsWith("lights-single")) return `${aim} A press flips that light.`;
  if (start.startsWith("lights-coin")) return `${aim} A press sets that light by a coin toss.`;
  return `${aim} A press flips that light and its neighbours.`;
}
