// The WebSocket: one reply for each line, and reconnection when the network drops.

import { byId } from "./dom.js";

const HEARTBEAT_MS = 1000;
/** The waits for a reply after which the network counts as dead: one for a `QUICK_LINE`, which needs no search, and one for any other. */
const [QUICK_MS, SLOW_MS] = [3000, 18000];
const QUICK_LINE = /^(ping|look|games|help|say|undo|restart|leave|up|down|left|right|[a-j]?\d+)\b/;
const LONGEST_RETRY_MS = 5000;
const NO_HALL_BEHIND_THE_PROXY = [502, 504];
const DROPPED = "The connection dropped. Trying again…";
const NEVER_CONNECTED = "The page has loaded, but cannot connect. A proxy must let WebSockets through, and the hall needs --public-url. Trying again…";
/** @type {Reply} */
const OFFLINE = { type: "error", offline: true, message: "There is no connection just now." };

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {{resolve: (reply: Reply) => void, sent: number, patience: number}[]} */
  #waiting = [];
  #lastHeard = 0;
  #hasConnected = false;
  #isClosed = false;
  #retryMs = 250;

  /**
   * @param {string} path Relative to the page, which may be under a proxy's path.
   * @param {(push: Push) => void} onPush Gets `hello` first, on every new connection.
   * @param {() => string[]} protocols
   */
  constructor(path, onPush, protocols = () => []) {
    this.protocols = protocols;
    this.path = path;
    this.onPush = onPush;
    Object.assign(byId("offline"), { hidden: true, className: "offline" });
    this.#open();
    setInterval(() => this.#checkSilence(), HEARTBEAT_MS);
  }

  /**
   * @param {string} line
   * @returns {Promise<Reply>}
   */
  send(line) {
    const socket = this.#socket;
    if (socket?.readyState !== WebSocket.OPEN) return Promise.resolve(OFFLINE);
    socket.send(line);
    return new Promise((resolve) => this.#waiting.push({ resolve, sent: Date.now(), patience: QUICK_LINE.test(line) ? QUICK_MS : SLOW_MS }));
  }

  #open() {
    const socket = new WebSocket(new URL(this.path, location.href).href.replace(/^http/, "ws"), this.protocols());
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#reconnect(this.#hasConnected ? DROPPED : NEVER_CONNECTED);
    this.#socket = socket;
    this.#lastHeard = Date.now();
  }

  /** @param {Reply | Push} message */
  #receive(message) {
    this.#lastHeard = Date.now();
    this.#hasConnected = true;
    if (message.type === "ok" || message.type === "error") return this.#waiting.shift()?.resolve(message);
    if (message.type === "hello") {
      this.#retryMs = 250;
      byId("offline").hidden = true;
    } else if (message.type === "bye") {
      // Coming back would undo a kick, or fight another device for the game.
      if (message.reason === "kicked" || message.reason === "resumed") this.close();
      else this.#reconnect(`${message.text} Trying again…`);
    }
    this.onPush(/** @type {Push} */ (message));
  }

  // Wi-Fi can fail without closing the socket, so the page pings and watches for silence.
  #checkSilence() {
    const [oldest] = this.#waiting;
    const connecting = this.#socket?.readyState === WebSocket.CONNECTING;
    const silence = Date.now() - Math.max(this.#lastHeard, oldest?.sent ?? 0);
    if (oldest ? silence > oldest.patience : connecting && silence > SLOW_MS) this.#reconnect(DROPPED);
    else if (!oldest) this.send("ping");
  }

  /** Closes the connection, and does not reconnect. */
  close() {
    this.#isClosed = true;
    this.#hangUp();
    byId("offline").hidden = true;
  }

  #hangUp() {
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
    this.#waiting.splice(0).forEach(({ resolve }) => resolve(OFFLINE));
  }

  /** @param {string} reason */
  #reconnect(reason) {
    this.#hangUp();
    Object.assign(byId("offline"), { hidden: false, textContent: reason });
    this.#retry();
  }

  #retry() {
    // Firefox holds WebSockets back for up to a minute after some have failed, so a plain request goes first.
    const attempt = async () => {
      const giveUp = new AbortController();
      setTimeout(() => giveUp.abort(), LONGEST_RETRY_MS);
      const answer = await fetch(new URL("healthz", location.href), { cache: "no-store", signal: giveUp.signal }).catch(() => null);
      if (this.#isClosed) return;
      if (!answer || NO_HALL_BEHIND_THE_PROXY.includes(answer.status)) this.#retry();
      else this.#open();
    };
    // The jitter keeps a whole room from coming back in the same instant.
    setTimeout(attempt, this.#retryMs * (1 + Math.random()));
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
  }
}
