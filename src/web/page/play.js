// The page at /: puts its parts together, and runs the name and the chat.

import { setUpDesk } from "./desk.js";
import { byId, field, make, nameTag, onSubmit } from "./dom.js";
import { Hall } from "./hall.js";
import { setUpLobby } from "./lobby.js";
import { Stage } from "./stage.js";

const CHAT_LINES = 200;
/** The kinds of notice that nobody should miss. */
const URGENT = ["announcement", "switch", "assigned", "gathered", "muted", "unmuted", "renamed", "not-saving", "saving", "pruning", "displaced"];

const hall = new Hall();
new Stage(hall);
setUpLobby(hall);
setUpDesk(hall);

/** @param {HTMLElement} line */
function log(line) {
  const chat = byId("chat");
  const following = chat.scrollHeight - chat.scrollTop - chat.clientHeight < 40;
  chat.append(line);
  if (chat.children.length > CHAT_LINES) chat.firstElementChild?.remove();
  if (following) chat.scrollTop = chat.scrollHeight;
}

/** @param {{from: string, text: string, bot: boolean, teacher: boolean}} speech */
function logSpeech({ from, text, bot, teacher }) {
  log(make("p", "", nameTag(from, teacher ? "teacher" : bot && "bot"), make("bdi", "", text)));
}

hall.addEventListener("push", (event) => {
  const push = /** @type {CustomEvent<Push>} */ (event).detail;
  if (push.type === "say") logSpeech(push);
  if (push.type !== "notice") return;
  const text = push.teacher ? `Teacher: ${push.news}` : push.news;
  log(make("p", push.teacher ? "announcement" : "notice", text));
  if (URGENT.includes(push.kind)) hall.toast(text);
});

hall.addEventListener("rename", () => {
  field("name").value = hall.name;
});

onSubmit("name-form", async () => {
  const reply = await hall.send(`name ${field("name").value}`);
  if (reply?.message) hall.toast(reply.message);
});

onSubmit("say-form", async () => {
  const text = field("say").value;
  if (!(await hall.send(`say ${text}`))) return;
  logSpeech({ from: hall.name, text, bot: false, teacher: hall.teacher });
  field("say").value = "";
});

/** @param {string} code */
async function logIn(code) {
  const reply = await hall.go(`login ${code}`);
  if (reply?.message) hall.toast(reply.message);
  if (reply) byId("login-card").removeAttribute("open");
}

onSubmit("login-form", () => {
  logIn(field("code").value);
  field("code").value = "";
});

// A slip's QR code has the code after the #, which is never sent. It is taken out of the history at once.
async function logInFromLink() {
  const code = new URLSearchParams(location.hash.slice(1)).get("login");
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  await logIn(code);
}
addEventListener("hashchange", logInFromLink);

// A link hands out a board once. After that a reload keeps the game.
hall.addEventListener("arrive", async () => {
  await logInFromLink();
  const code = new URLSearchParams(location.search).get("board");
  if (code && (await hall.go(`play ${code}`))) history.replaceState(null, "", "/");
});
