// What is live in the desk's room, as the server pushes it. The page draws from this and keeps no copy.

import { toast } from "../dialogs.js";
import { byId } from "../dom.js";
import { API, SignedOut, act, checkSignIn, signInToken, socketProtocols } from "./api.js";

/** The silence after which the connection counts as dead. The server sends a beat every two seconds. */
const SILENCE_MS = 7000;
const RETRY_MS = 1000;
const CHAT_LINES = 200;
const DROPPED = "The connection dropped. Trying again…";
const BLOCKED = "The desk cannot connect. A proxy must let WebSockets through. Trying again…";

/** The room's live state. Its events are `change`, `chat` and `signed-out`. */
export class Live extends EventTarget {
  room = new URLSearchParams(location.search).get("room") ?? "main";
  /** @type {Lesson | undefined} */
  lesson;
  /** @type {Race | undefined} The class's race, or how its last one ended. */
  race;
  raceReceived = 0;
  /** @type {Map<number, Game>} */
  games = new Map();
  /** @type {ChatLine[]} */
  chat = [];
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;
  #attempts = 0;
  #isDrawDue = false;

  /** @param {Action} action */
  act(action) {
    return act(this.room, action);
  }

  /** Moves the desk to a room, and puts that in the address so that a reload keeps it. @param {string} room */
  goTo(room) {
    this.room = room;
    const address = new URL(location.href);
    address.search = room === "main" ? "" : String(new URLSearchParams({ room }));
    history.replaceState(null, "", address);
    return this.connect();
  }

  /** A WebSocket does not say why it was refused, so a plain request goes first. */
  async connect() {
    this.#hangUp();
    const attempt = ++this.#attempts;
    const failure = signInToken() ? await checkSignIn(SILENCE_MS).then(() => null, (error) => error) : new SignedOut();
    if (attempt !== this.#attempts) return;
    if (failure instanceof SignedOut) return this.#signOut();
    if (failure) return this.#retry(DROPPED);
    const address = new URL(`live?${new URLSearchParams({ room: this.room })}`, API).href.replace(/^http/, "ws");
    const socket = new WebSocket(address, socketProtocols());
    let hasHeard = false;
    socket.onmessage = (event) => {
      if (!hasHeard) this.#noteConnected();
      hasHeard = true;
      this.#restartSilenceTimer();
      this.#applyPush(JSON.parse(event.data));
    };
    socket.onclose = () => this.#retry(hasHeard ? DROPPED : BLOCKED);
    this.#socket = socket;
    this.#restartSilenceTimer();
  }

  #noteConnected() {
    byId("offline").hidden = true;
    this.chat = [];
    this.dispatchEvent(new Event("chat"));
  }

  #restartSilenceTimer() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retry(DROPPED), SILENCE_MS);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  /** @param {string} reason */
  #retry(reason) {
    this.#hangUp();
    Object.assign(byId("offline"), { hidden: false, textContent: reason });
    this.#timer = setTimeout(() => this.connect(), RETRY_MS);
  }

  #signOut() {
    this.#hangUp();
    byId("offline").hidden = true;
    this.dispatchEvent(new Event("signed-out"));
  }

  /** @param {DeskPush | Extract<Push, {type: "board"}>} push */
  #applyPush(push) {
    switch (push.type) {
      case "beat":
        return;
      case "signed-out":
        return this.#signOut();
      case "no-room":
        toast(`The room ${this.room} is closed, so you are in main.`);
        return void this.goTo("main");
      case "chat":
        this.chat = [...this.chat, ...push.lines].slice(-CHAT_LINES);
        return void this.dispatchEvent(new Event("chat"));
      case "board":
        this.games.set(push.game.id, push.game);
        break;
      case "standings":
        this.race = push.race ?? undefined;
        this.raceReceived = Date.now();
        break;
      case "lesson":
        this.lesson = push.lesson;
        this.#forgetOldGames(push.lesson);
    }
    this.#drawSoon();
  }

  /** @param {Lesson} lesson */
  #forgetOldGames({ people, demonstration }) {
    const shown = new Set([...people.map(({ game }) => game), ...(demonstration?.games ?? [])]);
    for (const id of this.games.keys()) if (!shown.has(id)) this.games.delete(id);
  }

  /** A tick's messages come together, and are drawn once. */
  #drawSoon() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    setTimeout(() => {
      this.#isDrawDue = false;
      if (this.lesson) this.dispatchEvent(new Event("change"));
    }, 20);
  }

  /** @param {(lesson: Lesson) => void} draw */
  onChange(draw) {
    this.addEventListener("change", () => this.lesson && draw(this.lesson));
  }
}
