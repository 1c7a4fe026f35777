// What this player can see, kept in step with the server. A reload or a dropped network resumes the seat.

import { Connection } from "./connection.js";
import { toast } from "./dialogs.js";
import { count } from "./dom.js";
import { recall, remember } from "./identity.js";
import { roomQuery } from "./joining.js";

/** After the scene has changed, taps are ignored for this long: the second of a double tap would land on something new. */
const SETTLE_MS = 450;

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

/** A reply in words, without any advice on what to type. @param {Reply} reply */
export const wordsOf = (reply) => reply.news ?? reply.message ?? "";

export class Hall extends EventTarget {
  name = "";
  room = "main";
  /** Whether the teacher has paused play. */
  playPaused = false;
  /** @type {Scene} */
  scene = { place: "lobby", boards: [], note: "" };
  /** @type {string[]} The commands that the server says are allowed and of use here. */
  offers = [];
  /** What the scene was like when they were last asked for. */
  #offeredFor = "";
  /** @type {WeakMap<Game | Race, number>} */
  #received = new WeakMap();
  #connection = new Connection(`ws${roomQuery}`, (push) => this.#onPush(push));
  #settleTimer = 0;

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
    if (reply.type === "error") {
      toast(wordsOf(reply) || "That does not work just now.");
      return null;
    }
    this.#noteIdentity(reply);
    this.room = reply.room ?? this.room;
    return reply;
  }

  /** For a command whose reply is a whole new scene. @param {string} line */
  async go(line) {
    clearTimeout(this.#settleTimer);
    document.body.classList.add("settling");
    const reply = await this.send(line);
    this.#settleTimer = setTimeout(() => document.body.classList.remove("settling"), SETTLE_MS);
    if (reply) this.#enter(reply);
    return reply;
  }

  /** The same, for something that would end the player's own game. It asks first. @param {string} line */
  async goAway(line) {
    const { own } = this;
    const hasSomethingToLose = own?.status === "playing" && own.moves > 0 && !own.race;
    if (hasSomethingToLose && !confirm(`That ends your game, after ${count(own.moves, "move")}. Go ahead?`)) return null;
    return this.go(line);
  }

  /** For a command that changes a part of the scene. @param {string} line */
  async adjust(line) {
    const reply = await this.send(line);
    if (!reply) return null;
    for (const game of [...(reply.game ? [reply.game] : []), ...(reply.games ?? [])]) this.#takeBoard(game);
    if (reply.race) this.#takeRace(reply.race);
    if (reply.speed) Object.assign(this.scene, { speed: reply.speed, paused: reply.paused, note: reply.outlook ?? this.scene.note });
    this.scene.place = reply.place ?? this.scene.place;
    this.#changed(reply);
    return reply;
  }

  /** For a shared computer. Whoever was here keeps their seat for a while, as after a dropped network. */
  becomeSomeoneElse() {
    remember(null);
    location.reload();
  }

  /** @param {Reply} reply */
  #enter(reply) {
    const { place = "lobby", game, games = [], race, speed, paused } = reply;
    const boards = [...(game && game.status !== "abandoned" ? [game] : []), ...games];
    const note = reply.outlook ?? (place === "watching" && boards.length === 0 ? wordsOf(reply) : "");
    this.scene = { place, boards, race, speed, paused, note };
    [...boards, ...(race ? [race] : [])].forEach((thing) => this.#received.set(thing, performance.now()));
    this.#changed(reply);
  }

  /** A new token comes with being somebody else. @param {{name?: string, token?: string}} news */
  #noteIdentity({ name = this.name, token }) {
    if (name === this.name && !token) return;
    const known = recall();
    if (token) remember({ token, name });
    else if (known) remember({ ...known, name });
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
    if (push.type === "hello") return void this.#arrive(push);
    if (push.type === "bye" && push.reason === "kicked") remember(null);
    if (push.type === "board") this.#takeBoard(push.game);
    if (push.type === "race") this.#takeRace(push.race);
    if (push.type === "notice") {
      this.#noteIdentity({ name: push.name });
      this.scene.place = push.place;
      // The teacher may have stopped the clocks, or changed what is allowed.
      if (push.kind === "switch") this.adjust("look");
      if (push.kind === "room") this.go("look");
    }
    this.dispatchEvent(new CustomEvent("push", { detail: push }));
    this.#changed();
  }

  /** @param {{name: string, token: string}} newSeat */
  async #arrive(newSeat) {
    const known = recall();
    const resumed = known && (await this.ask(`resume ${known.token}`));
    // A connection that dropped again must not cost the old seat its token.
    if (resumed?.offline) return;
    this.#noteIdentity(resumed?.type === "ok" ? resumed : newSeat);
    const here = await this.send("look");
    if (here) this.#enter(here);
    const lostName = resumed?.type === "error" ? known?.name : undefined;
    this.dispatchEvent(new CustomEvent("arrive", { detail: lostName }));
  }

  /** @param {Reply} [reply] The one that brought the change, if one did. */
  #changed(reply) {
    const { place, race } = this.scene;
    const situation = [place, race?.status, race?.host].join();
    if (reply?.offers) {
      this.offers = reply.offers;
      this.playPaused = Boolean(reply.play_paused);
    } else if (situation !== this.#offeredFor) {
      this.ask("help").then((help) => help.offers && this.#changed(help));
    }
    this.#offeredFor = situation;
    this.dispatchEvent(new Event("change"));
  }
}
