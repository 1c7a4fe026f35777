// What this player can see, kept in step with the server. A reload or a dropped network resumes the seat.

import { Connection } from "./connection.js";
import { byId } from "./dom.js";

const TOKEN = "puzzlehall-token";

/**
 * An ended game or race stays here until the player moves on.
 * @typedef {object} Scene
 * @property {string} place
 * @property {Game[]} boards The player's own comes first.
 * @property {Race} [race]
 * @property {string} [speed]
 * @property {boolean} [paused]
 * @property {string} note
 */

export class Hall extends EventTarget {
  name = "";
  teacher = false;
  /** @type {Scene} */
  scene = { place: "lobby", boards: [], note: "" };
  /** @type {string[]} The commands that the server says are allowed and of use here. */
  offers = [];
  /** What the scene was like when they were last asked for. */
  #offeredFor = "";
  /** @type {WeakMap<Game | Race, number>} */
  #received = new WeakMap();
  #connection = new Connection("/ws", (push) => this.#onPush(push));
  #problemTimer = 0;

  /** The player's own game, if it is in view. */
  get own() {
    return this.scene.boards.find((game) => game.player === this.name && !game.replay);
  }

  /** How far its clock has run since the server sent it, in seconds. @param {Game | Race} thing */
  age(thing) {
    if (thing.frozen) return 0;
    return (performance.now() - (this.#received.get(thing) ?? performance.now())) / 1000;
  }

  /** For polling, where a refusal is nothing to show. @param {string} line */
  ask(line) {
    return this.#connection.send(line);
  }

  /** Shows a refusal, and then returns null. @param {string} line */
  async send(line) {
    const reply = await this.ask(line);
    if (reply.token) remember(reply.token);
    if (reply.name) this.#rename(reply.name);
    if (reply.type === "error") this.toast(reply.message ?? "That did not work.");
    return reply.type === "ok" ? reply : null;
  }

  /** For a command whose reply is a whole new scene. @param {string} line */
  async go(line) {
    const reply = await this.send(line);
    if (reply) this.#enter(reply);
    return reply;
  }

  /** For a command that changes a part of the scene. @param {string} line */
  async adjust(line) {
    const reply = await this.send(line);
    if (!reply) return null;
    for (const game of [...(reply.game ? [reply.game] : []), ...(reply.games ?? [])]) this.#takeBoard(game);
    if (reply.race) this.#takeRace(reply.race);
    if (reply.speed) Object.assign(this.scene, { speed: reply.speed, paused: reply.paused });
    this.scene.place = reply.place ?? this.scene.place;
    this.#changed(reply.offers);
    return reply;
  }

  /** @param {string} text */
  toast(text) {
    byId("problem").textContent = text;
    clearTimeout(this.#problemTimer);
    this.#problemTimer = setTimeout(() => byId("problem").replaceChildren(), 5000);
  }

  /** @param {Reply} reply */
  #enter({ place = "lobby", game, games = [], race, speed, paused, offers, message = "" }) {
    const boards = [...(game && game.status !== "abandoned" ? [game] : []), ...games];
    this.scene = { place, boards, race, speed, paused, note: place === "watching" || game?.solvable === false ? message : "" };
    [...boards, ...(race ? [race] : [])].forEach((thing) => this.#received.set(thing, performance.now()));
    this.#changed(offers);
  }

  /** @param {string} name */
  #rename(name) {
    if (name === this.name) return;
    if (this.own) this.own.player = name;
    this.name = name;
    this.dispatchEvent(new Event("rename"));
  }

  /** @param {Game} game */
  #takeBoard(game) {
    this.#received.set(game, performance.now());
    const { boards, race } = this.scene;
    const known = boards.findIndex((other) => other.id === game.id);
    const own = game.player === this.name && !game.replay;
    const passedOver = !own && game.status !== "playing" && boards[0]?.status === "playing";
    if (known >= 0) boards[known] = game;
    else if (race && race.kind !== "race") this.scene.boards = own ? [game, ...boards] : [...boards, game];
    else if (!passedOver) this.scene.boards = [game];
    if (own && game.status === "playing") Object.assign(this.scene, { place: "playing", speed: undefined, note: "" });
  }

  /** @param {Race} race */
  #takeRace(race) {
    this.#received.set(race, performance.now());
    if (race.id !== this.scene.race?.id) {
      // Either the result of a race that we have left, or the teacher has gathered us into a new one.
      if (race.status === "finished") return;
      this.scene = { place: "waiting", boards: [], note: "" };
    }
    this.scene.race = race;
    if (race.status === "finished") {
      this.scene.place = "lobby";
      if (this.own?.status === "playing") this.own.status = "abandoned";
    }
  }

  /** @param {Push} push */
  #onPush(push) {
    if (push.type === "hello") return void this.#arrive(push.token);
    if (push.type === "board") this.#takeBoard(push.game);
    if (push.type === "race") this.#takeRace(push.race);
    if (push.type === "notice") {
      this.#rename(push.name);
      this.scene.place = push.place;
      // The teacher may have stopped the clocks, or changed what is allowed.
      if (push.kind === "switch") this.adjust("look");
    }
    this.dispatchEvent(new CustomEvent("push", { detail: push }));
    this.#changed();
  }

  /** @param {string} newToken */
  async #arrive(newToken) {
    this.teacher = false;
    const token = recall();
    const resumed = token ? await this.ask(`resume ${token}`) : null;
    if (resumed?.type !== "ok") {
      // A connection that dropped again must not cost the old seat its token.
      if (!(await this.send("ping"))) return;
      remember(newToken);
    }
    await this.go("look");
    this.dispatchEvent(new Event("arrive"));
  }

  /** @param {string[]} [offers] As they came with the change, if they did. */
  #changed(offers) {
    const { place, race } = this.scene;
    const situation = [place, race?.status, race?.host, this.teacher].join();
    if (offers) this.offers = offers;
    else if (situation !== this.#offeredFor) this.ask("help").then((reply) => reply.offers && this.#changed(reply.offers));
    this.#offeredFor = situation;
    this.dispatchEvent(new Event("change"));
  }
}

// Some school browsers forbid storage. Then a reload starts afresh, but a dropped network still resumes.
let lastToken = "";

/** @param {string} token */
function remember(token) {
  lastToken = token;
  try {
    sessionStorage.setItem(TOKEN, token);
  } catch {
    // Kept in lastToken alone.
  }
}

function recall() {
  try {
    return lastToken || sessionStorage.getItem(TOKEN);
  } catch {
    return lastToken;
  }
}
