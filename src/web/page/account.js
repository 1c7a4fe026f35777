// The name box, logging in, and saying so when this browser is no longer who it was.

import { toast } from "./dialogs.js";
import { byId, field, onSubmit, setText } from "./dom.js";
import { wordsOf } from "./hall.js";

/** @import { Hall } from "./hall.js" */

/** @param {Hall} hall */
export function setUpAccount(hall) {
  const showName = () => (field("name").value = hall.name);
  hall.addEventListener("rename", showName);
  onSubmit("name-form", async () => {
    const reply = await hall.send(`name ${field("name").value}`);
    showName();
    if (reply) welcome(reply);
  });
  // The box shows the real name unless it is being typed in. Safari gives a button no focus, so that must not take it.
  byId("rename").addEventListener("mousedown", (event) => event.preventDefault());
  byId("name-form").addEventListener("focusout", (event) => {
    if (event.relatedTarget !== byId("rename") && event.relatedTarget !== byId("name")) showName();
  });
  byId("not-you").addEventListener("click", () => hall.becomeSomeoneElse());
  byId("show-login").addEventListener("click", () => {
    byId("login-form").hidden = false;
    byId("code").focus();
  });
  onSubmit("login-form", () => {
    logIn(hall, field("code").value);
    field("code").value = "";
  });
  addEventListener("hashchange", () => logInFromLink(hall));
  hall.addEventListener("arrive", (event) => {
    const lostName = /** @type {CustomEvent<string | null>} */ (event).detail;
    if (!lostName) return;
    const advice = "Log in with your code, or choose a name.";
    setText(byId("lost-seat"), `Your seat as ${lostName} has expired, so you are now ${hall.name}. ${advice}`);
    byId("lost-seat").hidden = false;
  });
}

/** @param {Reply} reply */
function welcome(reply) {
  toast(wordsOf(reply));
  byId("lost-seat").hidden = byId("login-form").hidden = true;
}

/**
 * `resume` takes a code, and also a token that the teacher has given a guest.
 * @param {Hall} hall
 * @param {string} code
 */
async function logIn(hall, code) {
  const reply = await hall.go(`resume ${code}`);
  if (reply) welcome(reply);
}

/**
 * A slip's QR code has the code after the #, which is never sent. It is taken out of the history at once.
 * @param {Hall} hall
 */
export async function logInFromLink(hall) {
  const code = new URLSearchParams(location.hash.slice(1)).get("login");
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  await logIn(hall, code);
}
