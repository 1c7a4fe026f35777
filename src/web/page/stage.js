// The middle of the page while playing, watching or racing.

import { BoardView, arrowOf, describe } from "./board.js";
import { setUpControls } from "./controls.js";
import { byId, clock, count, make, nameTag, setText } from "./dom.js";
import { explanationOf } from "./explanation.js";
import { GoalView } from "./goal.js";
import { fetchDirections } from "./joining.js";
import { SearchView, commonScale, isThinking, playerOf, withBoardInView } from "./search.js";
import { footnote, subtitle, title, verdict } from "./stage-words.js";
import { StandingsView, showCountdown, standingsOf } from "./standings.js";

/** @import { Hall } from "./hall.js" */

/** @param {Game} game */
const position = ({ id, moves, current }) => `${id} ${moves} ${current}`;

/** One game, with its player, its figures and its search. */
class GameView {
  caption = make("div", "player");
  figures = make("p", "figures");
  search = new SearchView();
  /** @type {Game | undefined} */
  #game;
  #caption = "";
  #figures = "";

  /** @param {((move: string) => void) | null} onMove */
  constructor(onMove) {
    this.board = new BoardView(onMove);
    // A long row scrolls, so the keyboard must be able to reach it.
    if (!onMove) this.board.element.tabIndex = 0;
    this.element = make("div", "game", this.caption, this.board.element, this.figures, this.search.element);
  }

  /** @param {Game} game */
  showBoard(game) {
    if (game === this.#game && this.element.dataset.status === game.status) return;
    this.#game = game;
    this.board.show(withBoardInView(game));
    this.element.dataset.status = game.status;
    this.element.classList.toggle("searcher", Boolean(game.search));
    this.element.classList.toggle("thinking", isThinking(game));
    this.element.classList.toggle("flat", game.cells.length === 1);
  }

  /** @param {HTMLElement | string} caption */
  showCaption(caption) {
    const text = typeof caption === "string" ? caption : (caption.textContent ?? "");
    if (text !== this.#caption) this.caption.replaceChildren(caption);
    this.#caption = text;
  }

  /** @param {(HTMLElement | string)[]} figures */
  showFigures(figures) {
    const text = figures.map((figure) => (typeof figure === "string" ? figure : figure.textContent)).join();
    if (text !== this.#figures) this.figures.replaceChildren(...figures);
    this.#figures = text;
  }
}

export class Stage {
  /** @type {Map<string, GameView>} */
  #games = new Map();
  /** The hint and the explanation stay until the board changes, however often the stage is redrawn. */
  #hint = { position: "", move: "", remaining: 0, isProven: true };
  #explained = "";
  #goal = new GoalView();
  #standings = new StandingsView(byId("standings"));

  /** @param {Hall} hall */
  constructor(hall) {
    this.hall = hall;
    byId("leave").before(this.#goal.element);
    hall.addEventListener("change", () => this.#draw());
    hall.addEventListener("arrive", fetchDirections);
    // What was chosen far down the page, such as a replay, starts at the top.
    hall.addEventListener("scene", () => scrollTo(0, 0));
    setInterval(() => this.#drawClocks(), 500);
    setUpControls(hall, (command) => this.#runControl(command));
    addEventListener("keydown", (event) => {
      const [direction, own] = [arrowOf(event), hall.own];
      const isBusy = event.target instanceof Element && event.target.closest("input, select, textarea, dialog, .table");
      if (!direction || isBusy || own?.puzzle !== "slide" || own.status !== "playing") return;
      event.preventDefault();
      hall.updateScene(direction);
    });
  }

  /** @param {string} command */
  async #runControl(command) {
    const { hall } = this;
    const reply = await hall.updateScene(command);
    if (!reply || !hall.own) return;
    if (reply.hint) this.#hint = { position: position(hall.own), move: reply.hint, remaining: reply.remaining ?? 0, isProven: reply.optimal ?? true };
    if (reply.explanation) {
      this.#explained = position(hall.own);
      byId("explanation").replaceChildren(...explanationOf(reply.explanation));
    }
    this.#draw();
    if (reply.hint) this.#markHint()?.cell?.scrollIntoView({ block: "nearest", inline: "center" });
    if (reply.explanation) byId("explanation").scrollIntoView({ block: "nearest" });
  }

  #markHint() {
    const { own } = this.hall;
    if (own?.status !== "playing" || this.#hint.position !== position(own)) return undefined;
    return this.#games.get(this.#key(own))?.board.hint(this.#hint.move);
  }

  #hintInWords() {
    const hinted = this.#markHint();
    if (!hinted) return "";
    const caveat = this.#hint.isProven ? "" : " It is not proven to be the shortest.";
    return `Hint: ${hinted.words}. That way the goal is ${count(this.#hint.remaining, "move")} off.${caveat}`;
  }

  /** @param {Game} game */
  #key(game) {
    return `${game.id} ${game === this.hall.own}`;
  }

  #draw() {
    const { hall } = this;
    const { scene, own, name } = hall;
    const { boards, race } = scene;
    const stage = byId("stage");
    const inLobby = ["lobby", "outside"].includes(scene.place) && boards.length === 0 && !race;
    const moved = stage.hidden !== inLobby;
    [stage.hidden, byId("lobby").hidden] = [inLobby, !inLobby];
    if (moved) byId(inLobby ? "lobby" : "stage").focus({ preventScroll: true });

    this.#drawBoards();
    setText(byId("title"), title(hall));
    byId("countdown").hidden = !showCountdown(byId("countdown"), race);
    this.#standings.show(race?.kind === "compare" ? [] : standingsOf(race), name);
    setText(byId("verdict"), this.#hintInWords() || verdict(hall));
    setText(byId("footnote"), footnote(hall));
    if (!own || position(own) !== this.#explained) byId("explanation").replaceChildren();
    // On a phone the result would be below the boards, and out of sight.
    const finished = race?.status === "finished" && race.kind !== "compare";
    if (moved || (finished && !stage.classList.contains("finished"))) scrollTo(0, 0);
    stage.classList.toggle("finished", finished);
    stage.classList.toggle("replay", Boolean(boards[0]?.replay));
    byId("verdict").className = (own ?? (race ? undefined : boards[0]))?.status === "solved" ? "won" : "";
    setText(byId("spoken"), own?.status === "playing" ? `${count(own.moves, "move")}. ${describe(own)}` : "");
    this.#drawClocks();
  }

  #drawBoards() {
    const { hall } = this;
    const { scene, own } = hall;
    const keys = scene.boards.map((game) => this.#key(game));
    for (const key of this.#games.keys()) if (!keys.includes(key)) this.#games.delete(key);
    const scale = commonScale(scene.boards);
    const move = (/** @type {string} */ move) => void (hall.own?.status === "playing" && hall.updateScene(move));
    const elements = scene.boards.map((game, index) => {
      const view = this.#games.get(keys[index]) ?? new GameView(game === own ? move : null);
      this.#games.set(keys[index], view);
      view.showBoard(game);
      view.search.show(game, scale);
      view.showCaption(game === own && keys.length === 1 ? "" : nameTag(playerOf(game), game === own ? "you" : game.bot && !game.search && "bot"));
      return view.element;
    });
    const boards = byId("boards");
    boards.classList.toggle("flat", scene.boards.some((game) => game.cells.length === 1 && !game.search));
    boards.classList.toggle("searches", scene.boards.some((game) => game.search));
    this.#goal.show(scene.boards[0]);
    if (elements.length !== boards.children.length || elements.some((element, index) => element !== boards.children[index])) {
      boards.replaceChildren(...elements);
    }
  }

  #drawClocks() {
    const { hall } = this;
    const { boards, race } = hall.scene;
    const figure = (/** @type {string} */ value, /** @type {string} */ unit) => make("span", "", make("b", "", value), ` ${unit}`);
    for (const game of boards) {
      const view = this.#games.get(this.#key(game));
      if (!view) continue;
      // Measuring forces a layout, and only a row of lights can scroll.
      const scrolls = game.cells.length === 1 && !isThinking(game) && view.board.element.scrollWidth > view.board.element.clientWidth + 2;
      view.showFigures([
        figure(game.moves.toLocaleString("en"), game.moves === 1 ? "move" : "moves"),
        make("span", "", "par ", make("b", "", String(game.par ?? "–"))),
        game.replay ? "" : figure(clock(game.seconds + (game.status === "playing" ? hall.secondsSinceReceived(game) : 0)), ""),
        game.watchers > 0 && !race && !game.replay && !game.bot ? figure(String(game.watchers), "watching") : "",
        scrolls ? make("span", "", "↔ scroll for more lights") : "",
      ]);
    }
    setText(byId("subtitle"), subtitle(hall));
  }
}
