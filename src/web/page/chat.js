// Chat and the hall's news, with a sign when they are out of sight.

import { guarded, toast } from "./dialogs.js";
import { byId, count, field, make, menuById, nameTag, onSubmit, setOptions, setText } from "./dom.js";
import { wordsOf } from "./hall.js";

/** @import { Hall } from "./hall.js" */

const CHAT_LINES = 200;
/** The kinds of notice that nobody should miss. */
const URGENT = ["announcement", "switch", "assigned", "gathered", "room", "room-opened", "race-cut-off", "helped", "muted", "unmuted", "renamed", "displaced", "challenge-ended"];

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

/** @param {{from: string, text: string, bot?: boolean, teacher?: boolean, to?: string}} speech */
function logSpeech({ from, text, bot = false, teacher = false, to }) {
  log(make("p", "", nameTag(from, teacher ? "teacher" : bot && "bot"), to ? make("bdi", "to", `to ${to}`) : "", make("bdi", "", text)));
}

/** Offers those who are here as addressees, and keeps the one who is chosen. @param {string[]} names */
function offerAddressees(names) {
  const chosen = menuById("say-to").value;
  const people = [...new Set([...names, chosen])].filter((name) => name && name.toLowerCase() !== "teacher").sort((a, b) => a.localeCompare(b));
  setOptions(menuById("say-to"), [["", "Say it here"], ["teacher", "Tell the teacher"], ...people.map((name) => [name, `Tell ${name}`])]);
}

/** @param {Hall} hall */
function describeHearers(hall) {
  const to = menuById("say-to").value;
  setText(byId("hearers"), to === "teacher" ? "To the teacher alone" : `To ${to || hearers(hall)}, and the teacher`);
}

/** @param {Hall} hall */
function setUpAddressees(hall) {
  const listPeople = async () => {
    const { players } = await hall.sendLine("who");
    if (players) offerAddressees(players.filter(({ name, bot, teacher }) => name !== hall.name && !bot && !teacher).map(({ name }) => name));
  };
  offerAddressees([]);
  // The list is fetched when a hand or the keyboard comes near, so that it is there when the menu opens.
  for (const type of ["pointerenter", "focus"]) byId("say-to").addEventListener(type, listPeople);
  hall.addEventListener("arrive", listPeople);
  byId("say-to").addEventListener("change", () => describeHearers(hall));
  hall.addEventListener("change", () => describeHearers(hall));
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

  setUpAddressees(hall);
  hall.addEventListener("person", () => {
    byId("chat").replaceChildren();
    field("say").value = "";
    menuById("say-to").value = "";
    setUnread(0);
  });
  hall.addEventListener("push", (event) => {
    const push = /** @type {CustomEvent<Push>} */ (event).detail;
    if (push.type === "say") {
      logSpeech({ ...push, to: push.to === hall.name ? "you" : push.to });
      if (push.to === hall.name) toast(`${push.from} to you: ${push.text}`);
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
    const to = menuById("say-to").value;
    const remark = wordsOf(await hall.runOrThrow(to ? `tell ${to} ${text}` : `say ${text}`));
    logSpeech({ from: hall.name, text, to });
    if (remark) log(make("p", "notice", remark));
    field("say").value = "";
  };
  onSubmit("say-form", guarded(say));
}
