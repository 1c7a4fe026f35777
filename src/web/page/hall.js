// What this player can see, kept in step with the server. A reload or a dropped network carries on as the same person.

import { Connection } from "./connection.js";
import { Cancelled, Problem, askToConfirm, attempt } from "./dialogs.js";
import { count, onceAFrame } from "./dom.js";
import { becomeActiveTab, identity, isActiveTab, setIdentity } from "./identity.js";
import { roomQuery } from "./joining.js";

/** Taps are ignored for this long after the scene has changed, since the second of a double tap would land on something new. */
const SETTLE_MS = 450;

/**
 * What the player has in view. An ended game or race stays in it until the player moves on.
 * @typedef {object} Scene
 * @property {string} place
 * @property {Game[]} boards The player's own comes first.
 * @property {Race} [race]
 * @property {string} [speed]
 * @property {boolean} [paused]
 * @property {string} note
 * @property {AssignedBoard} [assigned] Where the player's own board stands in an assignment.
 */

/** Returns a reply's words, without any advice on what to type. @param {Reply} reply */
export const wordsOf = (reply) => reply.news ?? reply.message ?? "";

/**
 * The hall as this player sees it.
 * Its events are `change`, `push`, `scene` (a whole new one), `arrive` (with the identity that was lost, if one was),
 * `person` (it is somebody else's page now) and `stopped` (with why this tab no longer plays).
 */
export class Hall extends EventTarget {
  name = "";
  room = "main";
  /** The kind of account: `student`, `guest` in a hall that has a class list, or else `open`. */
  account = "open";
  /** Whether the teacher has paused play. */
  playPaused = false;
  /** @type {Scene} */
  scene = { place: "lobby", boards: [], note: "" };
  /** @type {string[]} The commands that the server says are allowed and of use here. */
  offers = [];
  /** @type {Challenge[]} The open challenges to the player, and then their own. */
  challenges = [];
  /** The state of the scene when `offers` were last asked for. */
  #offeredFor = "";
  /** @type {WeakMap<Game | Race, number>} */
  #received = new WeakMap();
  #connection = new Connection(`ws${roomQuery}`, (push) => this.#onPush(push));
  #settleTimer = 0;
  #announceChangeSoon = onceAFrame(() => this.#announceChange());

  constructor() {
    super();
    becomeActiveTab(() => this.#stop("other-tab"));
  }

  /** The player's own game, if it is in view. */
  get own() {
    return this.scene.boards.find((game) => game.player === this.name && !game.replay);
  }

  /** Returns how many seconds a game's or a race's clock has run since the server sent it. @param {Game | Race} thing */
  secondsSinceReceived(thing) {
    if (thing.frozen) return 0;
    return (performance.now() - (this.#received.get(thing) ?? performance.now())) / 1000;
  }

  /** Sends a line and returns the reply, even a refusal. This suits polling, where a refusal is nothing to show. @param {string} line */
  sendLine(line) {
    return this.#connection.send(line);
  }

  /** Runs a command, and throws a refusal as a Problem for a dialog to show. @param {string} line */
  async runOrThrow(line) {
    let reply = await this.sendLine(line);
    if (reply.code === "counts-as-help") {
      if (!(await askToConfirm("Use help?", wordsOf(reply), "Use help"))) throw new Cancelled();
      reply = await this.sendLine(`${line} anyway`);
    }
    if (reply.type === "error") throw new Problem(wordsOf(reply) || "That does not work just now.");
    this.#noteIdentity(reply);
    this.room = reply.room ?? this.room;
    return reply;
  }

  /** Runs a command. If it is refused, this shows why and returns null. @param {string} line */
  async runOrShowRefusal(line) {
    /** @type {Reply | null} */
    let reply = null;
    await attempt(async () => (reply = await this.runOrThrow(line)));
    return /** @type {Reply | null} */ (reply);
  }

  /** Runs a login or a logout, and clears everything of the last person from the page. @param {string} line */
  async switchPerson(line) {
    const reply = await this.runOrThrow(line);
    this.dispatchEvent(new Event("person"));
    this.showScene(reply);
    return reply;
  }

  /** Runs a command whose reply is a whole new scene, and shows that scene. @param {string} line */
  async changeScene(line) {
    clearTimeout(this.#settleTimer);
    document.body.classList.add("settling");
    const reply = await this.runOrShowRefusal(line);
    this.#settleTimer = setTimeout(() => document.body.classList.remove("settling"), SETTLE_MS);
    if (reply) this.showScene(reply);
    return reply;
  }

  /** Asks whether the player agrees to end their own game, if there is anything to lose. */
  async mayLeaveGame() {
    const { own } = this;
    if (own?.status !== "playing" || (own.moves === 0 && !own.race)) return true;
    if (own.race) return askToConfirm("Leave the race?", "You are then ranked as unfinished.", "Leave the race");
    return askToConfirm("Give up your game?", `You have made ${count(own.moves, "move")} in it.`, "Give it up");
  }

  /** Changes the scene by a command that would end the player's own game, if they agree to that. @param {string} line */
  async confirmAndChangeScene(line) {
    return (await this.mayLeaveGame()) ? this.changeScene(line) : null;
  }

  /** Runs a command that changes a part of the scene, and merges in its reply. @param {string} line */
  async updateScene(line) {
    const reply = await this.runOrShowRefusal(line);
    if (!reply) return null;
    for (const game of [...(reply.game ? [reply.game] : []), ...(reply.games ?? [])]) this.#takeBoard(game);
    if (reply.race) this.#takeRace(reply.race);
    if (reply.speed) Object.assign(this.scene, { speed: reply.speed, paused: reply.paused, note: reply.outlook ?? this.scene.note });
    this.scene.place = reply.place ?? this.scene.place;
    this.#announceChange(reply);
    return reply;
  }

  /** @param {string} reason `other-tab`, `resumed` or `kicked`. */
  #stop(reason) {
    this.#connection.close();
    this.dispatchEvent(new CustomEvent("stopped", { detail: reason }));
  }

  /** @param {Reply} reply A reply that has a whole scene. */
  showScene(reply) {
    const { place = "lobby", game, games = [], race, speed, paused } = reply;
    const first = game && game.status !== "abandoned" ? [game] : [];
    const boards = [...first, ...games.filter(({ id }) => id !== first[0]?.id)];
    const note = reply.outlook ?? (place === "watching" && boards.length === 0 ? wordsOf(reply) : "");
    this.scene = { place, boards, race, speed, paused, note, assigned: reply.assigned_board };
    [...boards, ...(race ? [race] : [])].forEach((thing) => this.#received.set(thing, performance.now()));
    this.#announceChange(reply);
    this.dispatchEvent(new Event("scene"));
  }

  /** @param {{name?: string, token?: string, account?: string}} news A token comes with being somebody else, or with coming back. */
  #noteIdentity({ name = this.name, token, account = this.account }) {
    if (name === this.name && account === this.account && !token) return;
    const known = identity();
    const isStudent = account === "student";
    if (isActiveTab() && token && token !== known?.token) setIdentity({ token, name, isStudent });
    else if (isActiveTab() && known) setIdentity({ ...known, name, isStudent });
    if (this.own) this.own.player = name;
    this.name = name;
    this.account = account;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Game} game */
  #takeBoard(game) {
    this.#received.set(game, performance.now());
    // Whoever is being watched has gone on from their duel to something else.
    if (this.scene.race && this.scene.race.kind !== "race" && game.status === "playing" && game.race !== this.scene.race.id) {
      this.scene = { place: this.scene.place, boards: [], note: "" };
    }
    const { boards, race } = this.scene;
    const known = boards.findIndex((other) => other.id === game.id);
    const own = game.player === this.name && !game.replay;
    const passedOver = !own && game.status !== "playing" && boards[0]?.status === "playing";
    if (known >= 0) boards[known] = game;
    else if (race && race.kind !== "race") this.scene.boards = own ? [game, ...boards] : [...boards, game];
    else if (!passedOver) this.scene.boards = [game];
    if (own && game.race) this.scene.assigned = undefined;
    if (own && game.status === "playing") Object.assign(this.scene, { place: "playing", speed: undefined, note: "" });
  }

  /** @param {Race} race */
  #takeRace(race) {
    this.#received.set(race, performance.now());
    if (race.id !== this.scene.race?.id) {
      // This is the result of a race that the player has left, or a new one that has begun for them or for whom they watch.
      if (race.status === "finished") return;
      const isRacer = race.standings.some(({ player }) => player === this.name);
      this.scene = { place: isRacer ? "waiting" : "watching", boards: this.scene.boards.filter((game) => game.race === race.id), note: "" };
    }
    this.scene.race = race;
    if (race.status === "finished") {
      this.scene.place = "lobby";
      const { own } = this;
      // The clock stops where it stands, and not at the last move.
      if (own?.status === "playing") Object.assign(own, { status: "abandoned", seconds: own.seconds + this.secondsSinceReceived(own) });
    }
  }

  /** @param {Push} push */
  #onPush(push) {
    if (push.type === "hello") return void this.#resumeIdentity(push);
    const isRoutine = (push.type === "board" && push.game.player !== this.name) || (push.type === "race" && push.race.status === "running");
    if (push.type === "bye" && push.reason === "kicked") setIdentity(null);
    if (push.type === "bye" && ["kicked", "resumed"].includes(push.reason)) this.#stop(isActiveTab() ? push.reason : "other-tab");
    if (push.type === "board") this.#takeBoard(push.game);
    if (push.type === "race") this.#takeRace(push.race);
    if (push.type === "notice") {
      this.#noteIdentity({ name: push.name });
      this.scene.place = push.place;
      // The teacher may have stopped the clocks, or changed what is allowed.
      if (push.kind === "switch") this.updateScene("look");
      if (push.kind === "room") this.changeScene("look");
    }
    this.dispatchEvent(new CustomEvent("push", { detail: push }));
    // Bots and races can send news faster than it can be drawn.
    if (isRoutine) this.#announceChangeSoon();
    else this.#announceChange();
  }

  /** @param {{name: string, token: string}} newcomer Who the hall takes this connection for. */
  async #resumeIdentity(newcomer) {
    const known = identity();
    const resumed = known && (await this.sendLine(`resume ${known.token}`));
    // A connection that dropped again must not cost the browser its token.
    if (resumed?.offline) return;
    const lost = resumed?.type === "error" ? known : null;
    if (lost) this.dispatchEvent(new Event("person"));
    this.#noteIdentity(resumed?.type === "ok" ? resumed : { ...newcomer, account: "open" });
    const here = await this.runOrShowRefusal("look");
    if (here) this.showScene(here);
    this.dispatchEvent(new CustomEvent("arrive", { detail: lost }));
  }

  async #askForOffers() {
    const help = await this.sendLine("help");
    if (!help.offers) return;
    // Somebody who follows one of a duel's players is still watching after its end.
    if (help.place === "watching" && this.scene.place === "lobby") this.scene.place = "watching";
    this.#announceChange(help);
  }

  /** @param {Reply} [reply] The reply that brought the change, if one did. */
  #announceChange(reply) {
    const { place, race } = this.scene;
    const situation = [place, race?.status, race?.host].join();
    if (reply?.offers) {
      this.offers = reply.offers;
      this.playPaused = Boolean(reply.play_paused);
      // Only a reply with a whole scene has an account, and so says which challenges are open.
      if (reply.account) this.challenges = reply.challenges ?? [];
    } else if (situation !== this.#offeredFor) {
      this.#askForOffers();
    }
    this.#offeredFor = situation;
    this.dispatchEvent(new Event("change"));
  }
}
