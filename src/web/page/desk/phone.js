// Signing a phone in by a QR code, and the SSH host key for a teacher to compare.

import { Dialog, guarded } from "../dialogs.js";
import { byId, make, setAria, setText } from "../dom.js";
import { fetchDirections } from "../joining.js";
import { makePhoneLink } from "./api.js";

/** The code is taken off the screen when it stops working. */
const LINK_LASTS_MS = 120000;

async function showPhoneLink() {
  const { url, picture, works_only_here: worksOnlyHere } = await makePhoneLink();
  const code = make("div", "phone-code", new DOMParser().parseFromString(picture, "image/svg+xml").documentElement);
  Object.assign(code.dataset, { url });
  code.setAttribute("role", "img");
  setAria(code, { label: "A QR code that signs in at this desk" });
  const warning = worksOnlyHere ? make("p", "problem", "No phone can reach this hall yet. Start it with --lan, on the classroom's network.") : "";
  const note = make("p", "", "Scan this with your phone. It works once, for two minutes, and whoever scans it is a teacher, so keep it off the projector.");
  const dialog = new Dialog({ title: "Use on my phone", body: [warning, note, code] });
  setTimeout(() => dialog.close(), LINK_LASTS_MS);
}

export async function setUpPhoneAndSsh() {
  byId("phone").addEventListener("click", guarded(showPhoneLink));
  const fingerprint = (await fetchDirections())?.ssh_fingerprint;
  setText(byId("host-key"), fingerprint ? `SSH host key: ${fingerprint}` : "");
}
