// The page at /: puts its parts together.

import { logInFromLink, setUpAccount } from "./account.js";
import { setUpChat } from "./chat.js";
import { byId, setText } from "./dom.js";
import { setUpChallenges } from "./duels.js";
import { Hall } from "./hall.js";
import { playLinkedBoard, setUpInvitations } from "./invitations.js";
import { linkedRoom } from "./joining.js";
import { setUpLists } from "./lists.js";
import { setUpLobby } from "./lobby.js";
import { Stage } from "./stage.js";

const hall = new Hall();
new Stage(hall);
for (const setUp of [setUpAccount, setUpLobby, setUpInvitations, setUpChallenges, setUpLists, setUpChat]) setUp(hall);

hall.addEventListener("change", () => {
  setText(byId("room"), hall.room);
  byId("room").hidden = hall.room === "main";
  byId("paused").hidden = !hall.playPaused;
  document.body.classList.toggle("paused", hall.playPaused);
});

/** A link leads into its room once. After that the page follows the player, also across a reload. */
async function enterLinkedRoom() {
  const address = new URL(location.href);
  if (!address.searchParams.has("room")) return;
  address.searchParams.delete("room");
  history.replaceState(null, "", address);
  if (linkedRoom.toLowerCase() !== hall.room.toLowerCase() && (await hall.confirmAndChangeScene(`room ${linkedRoom}`))) await hall.changeScene("look");
}

hall.addEventListener("arrive", async () => {
  await logInFromLink(hall);
  await enterLinkedRoom();
  await playLinkedBoard(hall);
});
