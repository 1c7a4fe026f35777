// The page at /: puts its parts together, and runs the chat.

import { logInFromLink, setUpAccount } from "./account.js";
import { toast } from "./dialogs.js";
import { byId, field, make, nameTag, onSubmit, setText } from "./dom.js";
import { Hall } from "./hall.js";
import { linkedRoom } from "./joining.js";
import { setUpLists } from "./lists.js";
import { playLinkedBoard, setUpLobby } from "./lobby.js";
import { Stage } from "./stage.js";

const CHAT_LINES = 200;
/** The kinds of notice that nobody should miss. */
const URGENT = ["announcement", "switch", "assigned", "gathered", "room", "room-opened", "race-cut-off", "helped", "muted", "unmuted", "renamed", "displaced"];

const hall = new Hall();
new Stage(hall);
setUpAccount(hall);
setUpLobby(hall);
setUpLists(hall);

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

function hearers() {
  const { race, boards } = hall.scene;
  const game = boards.find((game) => game.status === "playing");
  if (race && race.status !== "finished") return "everyone in this race";
  if (game?.race) return "everyone in that race";
  if (!game) return "the whole lobby";
  return game === hall.own ? "those who watch you" : `${game.player} and the watchers`;
}

hall.addEventListener("change", () => {
  setText(byId("hearers"), `To ${hearers()}`);
  setText(byId("room"), hall.room);
  byId("room").hidden = hall.room === "main";
  byId("paused").hidden = !hall.playPaused;
  document.body.classList.toggle("paused", hall.playPaused);
});

hall.addEventListener("push", (event) => {
  const push = /** @type {CustomEvent<Push>} */ (event).detail;
  if (push.type === "say") logSpeech(push);
  if (push.type !== "notice") return;
  const text = push.teacher ? `Teacher: ${push.news}` : push.news;
  log(make("p", push.teacher ? "announcement" : "notice", text));
  if (URGENT.includes(push.kind)) toast(text);
});

onSubmit("say-form", async () => {
  const text = field("say").value;
  if (!(await hall.send(`say ${text}`))) return;
  logSpeech({ from: hall.name, text, bot: false, teacher: false });
  field("say").value = "";
});

/** A link leads into its room once. After that the page follows the player, also across a reload. */
async function enterLinkedRoom() {
  const address = new URL(location.href);
  if (!address.searchParams.has("room")) return;
  address.searchParams.delete("room");
  history.replaceState(null, "", address);
  if (linkedRoom.toLowerCase() !== hall.room.toLowerCase() && (await hall.goAway(`room ${linkedRoom}`))) await hall.go("look");
}

hall.addEventListener("arrive", async () => {
  await logInFromLink(hall);
  await enterLinkedRoom();
  await playLinkedBoard(hall);
});
