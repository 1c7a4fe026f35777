// All that is said in the room, wherever the speaker is, and the teacher's announcements.

import { guarded } from "../dialogs.js";
import { byId, field, make, onSubmit } from "../dom.js";
import { openPersonDialog } from "./person.js";

/** @import { Live } from "./live.js" */

/** @param {Live} live */
export function setUpChat(live) {
  const log = byId("chat");
  /** @type {Map<ChatLine, HTMLElement>} */
  const shown = new Map();
  const row = (/** @type {ChatLine} */ { from, who, teacher, text, to }) => {
    const addressee = to ? make("bdi", "to", to === "teacher" ? "to you" : `to ${to}`) : "";
    if (teacher) return make("p", "teacher", addressee, make("bdi", "", text));
    const name = make("button", "", make("bdi", "", from));
    name.addEventListener("click", () => openPersonDialog(live, who));
    return make("p", to === "teacher" ? "for-teacher" : "", name, addressee, make("bdi", "", text));
  };
  live.addEventListener("chat", () => {
    const isFollowing = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    for (const [line, element] of shown) {
      if (live.chat.includes(line)) continue;
      element.remove();
      shown.delete(line);
    }
    for (const line of live.chat) if (!shown.has(line)) shown.set(line, log.appendChild(row(line)));
    if (isFollowing) requestAnimationFrame(() => (log.scrollTop = log.scrollHeight));
  });
  const announce = guarded(async () => {
    await live.act({ do: "announce", text: field("announcement").value });
    field("announcement").value = "";
  });
  onSubmit("announce-form", announce);
}
