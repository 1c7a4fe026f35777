// Who this browser is. All its tabs are that one person, and the hall lets one of them play at a time.

import { recall, remember } from "./storage.js";

/** @typedef {{token: string, name: string, isStudent?: boolean, hasChosenName?: boolean}} Identity */

const IDENTITY = "puzzlehall-identity";
const ACTIVE_TAB = "puzzlehall-tab";
const thisTab = crypto.getRandomValues(new Uint32Array(2)).join();

/** @returns {Identity | null} */
export function identity() {
  try {
    return JSON.parse(recall(IDENTITY) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Identity | null} known Null to forget. */
export const setIdentity = (known) => remember(IDENTITY, known && JSON.stringify(known));

export const isActiveTab = () => recall(ACTIVE_TAB) === thisTab;

/** @param {() => void} onLost Called when another tab has taken over. */
export function becomeActiveTab(onLost) {
  remember(ACTIVE_TAB, thisTab);
  addEventListener("storage", (event) => event.key === ACTIVE_TAB && !isActiveTab() && onLost());
}
