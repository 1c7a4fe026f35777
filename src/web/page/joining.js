// How others reach the hall. The page's own address may be one that works only on this computer.

/** @typedef {{host: string, port: number, url: string, local: boolean, terminals: boolean, ssh: string | null, ssh_fingerprint: string | null}} Directions */

/** The room that this page's address names, if it names one. */
export const linkedRoom = new URLSearchParams(location.search).get("room") ?? "";
export const roomQuery = linkedRoom ? `?${new URLSearchParams({ room: linkedRoom })}` : "";

/** @type {Directions | undefined} */
let directions;

/** Fetches the hall's addresses. Every new connection does so, since the server may have been restarted with other settings. */
export async function fetchDirections() {
  try {
    directions = await (await fetch(`join.json${roomQuery}`)).json();
  } catch {
    // The network is down, and the next connection asks again.
  }
  return directions;
}

/** @param {string} code */
export const boardLink = (code) => new URL(`?board=${code}`, directions?.url ?? location.href).href;
