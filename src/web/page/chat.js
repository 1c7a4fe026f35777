// Chat and the hall's news, with a sign when they are out of sight.

import { guarded, toast } from "./dialogs.js";
import { byId, count, field, make, nameTag, onSubmit, setText } from "./dom.js";

/** @import { Hall } from "./hall.js" */

const CHAT_LINES = 200;
/** The kinds of notice that nobody should miss. */
const URGENT = ["announcement", "switch", "assigned", "gathered", "room", "room-opened", "race-cut-off", "helped", "muted", "unmuted", "renamed", "displaced"];

/** @param {Hall} hall */
function hearers(hall) {
  const { race, boards } = hall.scene;
  const game = boards.find(({ status, replay }) => status === "playing" && !replay);
  if (race && race.status !== "finished") return "everyone in this race";
  if (game?.race) return "everyone in that race";
  if (!game) return "the whole lobby";
  return game === hall.own ? "those who watch you" : `${game.player} and the watchers`;
}

/** @param {HTMLElement} line */
function log(line) {
  const chat = byId("chat");
  const following = chat.scrollHeight - chat.scrollTop - chat.clientHeight < 40;
  chat.append(line);
  if (chat.children.length > CHAT_LINES) chat.firstElementChild?.remove();
  if (following) chat.scrollTop = chat.scrollHeight;
}

/** @param {{from: string, text: string, bot?: boolean, teacher?: boolean}} speech */
function logSpeech({ from, text, bot = false, teacher = false }) {
  log(make("p", "", nameTag(from, teacher ? "teacher" : bot && "bot"), make("bdi", "", text)));
}

/** @param {Hall} hall */
export function setUpChat(hall) {
  let isInSight = true;
  let unread = 0;
  const setUnread = (/** @type {number} */ lines) => {
    unread = isInSight ? 0 : lines;
    byId("unread").hidden = unread === 0;
    setText(byId("unread"), `${count(unread, "message")} ↓`);
  };
  const sight = new IntersectionObserver((entries) => {
    isInSight = entries[entries.length - 1].intersectionRatio > 0.9;
    setUnread(unread);
  }, { threshold: [0, 0.95] });
  sight.observe(byId("chat"));
  byId("unread").addEventListener("click", () => byId("chat").scrollIntoView({ block: "center" }));

  hall.addEventListener("change", () => setText(byId("hearers"), `To ${hearers(hall)}, and the teacher`));
  hall.addEventListener("person", () => {
    byId("chat").replaceChildren();
    field("say").value = "";
    setUnread(0);
  });
  hall.addEventListener("push", (event) => {
    const push = /** @type {CustomEvent<Push>} */ (event).detail;
    if (push.type === "say") {
      logSpeech(push);
      setUnread(unread + 1);
    }
    if (push.type !== "notice") return;
    const text = push.teacher ? `Teacher: ${push.news}` : push.news;
    log(make("p", push.teacher ? "announcement" : "notice", text));
    if (URGENT.includes(push.kind)) toast(text);
  });
  const say = async () => {
    const text = field("say").value;
    if (!text.trim()) return;
    await hall.runOrThrow(`say ${text}`);
    logSpeech({ from: hall.name, text });
    field("say").value = "";
  };
  onSubmit("say-form", guarded(say));
}
