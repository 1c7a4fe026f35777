// The page at /desk/slips. It asks for the slips with the desk's sign-in, so it can be reloaded.

import { Problem } from "../dialogs.js";
import { byId, make } from "../dom.js";
import { SignedOut, fetchFile } from "./api.js";

const which = new URLSearchParams(location.search);
const problem = byId("problem");
try {
  const file = await fetchFile({ file: "slips", section: which.get("section"), student: Number(which.get("student")) || null });
  // The server has escaped every name, and is the one place where slips are made.
  const slips = new DOMParser().parseFromString(await file.text(), "text/html").querySelector("main");
  if (!slips?.querySelector("article")) throw new Problem("There are no slips for that. A student who was removed has none until they have a new code.");
  problem.replaceWith(...slips.children);
} catch (error) {
  if (!(error instanceof Problem)) throw error;
  const toDesk = Object.assign(make("a", "", "Go to the desk."), { href: "../desk#class" });
  problem.replaceChildren(error instanceof SignedOut ? "Only a teacher who has signed in can see the slips." : error.message, " ", toDesk);
}
