// The page at /desk: signing in, and its three tabs.

import { Problem, guarded } from "../dialogs.js";
import { byId, field, onSubmit, setText } from "../dom.js";
import { signIn, signOut } from "./api.js";
import { setUpChat } from "./chat.js";
import { setUpClass } from "./class.js";
import { setUpDemonstration } from "./demonstration.js";
import { Live } from "./live.js";
import { setUpNextSteps } from "./next-steps.js";
import { setUpPeople } from "./people.js";
import { setUpPhoneAndSsh } from "./phone.js";
import { setUpResults } from "./results.js";
import { setUpRoom } from "./room.js";

const TABS = ["lesson", "class", "results"];

const live = new Live();
let hasBeenInside = false;

function showTab() {
  const shown = TABS.find((tab) => location.hash === `#${tab}`) ?? TABS[0];
  for (const tab of TABS) {
    byId(tab).hidden = !hasBeenInside || tab !== shown;
    const link = document.querySelector(`nav [href="#${tab}"]`);
    if (tab === shown) link?.setAttribute("aria-current", "page");
    else link?.removeAttribute("aria-current");
  }
}

/** @param {SignInProof} proof */
async function signInAndConnect(proof) {
  try {
    await signIn(proof);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    setText(byId("sign-in-problem"), error.message);
    field("key").select();
  }
  await live.connect();
}

/** Signs in with the link in the address, if there is one, and takes the link out of the history at once. */
function signInByLink() {
  const secrets = new URLSearchParams(location.hash.slice(1));
  const [link, phone] = [secrets.get("link"), secrets.get("phone")];
  const proof = phone ? { phone } : link && { link };
  if (!proof) return false;
  history.replaceState(null, "", location.pathname + location.search);
  signInAndConnect(proof);
  return true;
}

live.addEventListener("signed-out", () => {
  // A reload leaves nothing of the class on the page.
  if (hasBeenInside) return location.reload();
  byId("sign-in").hidden = false;
  field("key").focus();
});
live.onChange(({ warnings }) => {
  setText(byId("warnings"), warnings.join(" "));
  byId("warnings").hidden = warnings.length === 0;
  if (hasBeenInside) return;
  hasBeenInside = true;
  document.body.classList.add("inside");
  byId("sign-in").remove();
  showTab();
});
addEventListener("hashchange", () => (!hasBeenInside && signInByLink()) || showTab());
onSubmit("sign-in", () => signInAndConnect({ key: field("key").value }));
byId("sign-out").addEventListener("click", guarded(() => signOut().then(() => live.connect())));
for (const setUp of [setUpNextSteps, setUpPeople, setUpDemonstration, setUpRoom, setUpChat, setUpClass, setUpResults]) setUp(live);
setUpPhoneAndSsh();

Object.assign(byId("offline"), { hidden: true, className: "offline" });
if (!signInByLink()) live.connect();
