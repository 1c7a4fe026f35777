// A race's standings and clock, for both pages.

import { clock, count, make, nameTag } from "./dom.js";

/** @param {Standing} standing */
export function score({ status, moves, seconds, expanded }) {
  if (status === "waiting") return "ready";
  if (expanded !== undefined) return `${seconds === null ? "" : "✓ "}${expanded.toLocaleString("en")} expanded`;
  return seconds === null ? count(moves, "move") : `✓ ${count(moves, "move")}, ${clock(seconds)}`;
}

/**
 * Rows are reused, so that their bars glide.
 * @param {HTMLElement} list
 * @param {Standing[]} standings
 * @param {string} ownName
 */
export function showStandings(list, standings, ownName) {
  [...list.children].slice(standings.length).forEach((row) => row.remove());
  standings.forEach((standing, index) => {
    const row = list.children[index] ?? list.appendChild(make("li", "", make("span", "track")));
    const track = /** @type {HTMLElement} */ (row.lastElementChild);
    const own = standing.player === ownName;
    row.className = `${standing.status}${own ? " own" : ""}`;
    while (track.previousSibling) track.previousSibling.remove();
    track.before(
      make("span", "place", String(standing.place)),
      nameTag(standing.player, own ? "you" : standing.bot && "bot"),
      make("span", "score", score(standing)),
    );
    track.style.setProperty("--progress", `${standing.progress}%`);
  });
}

/** @param {Race} race */
export const raceName = (race) => ({ race: `Race ${race.id}: ${race.puzzle}`, versus: "A race against a bot", compare: `${count(race.racers, "bot")}, one board` })[race.kind];

/** @param {Race} race */
export function raceRule({ kind, fewest, standings }) {
  if (kind === "compare" && standings.some((standing) => standing.expanded !== undefined)) return "Fewest boards expanded win";
  return fewest ? "Fewest moves win" : "First to finish wins";
}

/**
 * @param {Race} race
 * @param {number} age Seconds since the server said this.
 */
export function raceState(race, age) {
  const par = race.par === null ? "" : ` · par ${race.par}`;
  if (race.status === "open") return `${count(race.racers, "racer")} · waiting for ${race.host} to start`;
  if (race.status === "countdown") return `${count(race.racers, "racer")} · get ready`;
  const left = race.status === "running" && race.kind === "race" ? ` · ${clock(Math.max(0, (race.seconds_left ?? 0) - age))} left` : "";
  return `${race.solved} of ${race.racers} solved${par}${left}`;
}

/**
 * @param {HTMLElement} element
 * @param {Race | undefined} race
 */
export function showCountdown(element, race) {
  const digit = race?.status === "countdown" ? String(Math.max(1, race.seconds_left ?? 1)) : "";
  if (element.textContent !== digit) element.replaceChildren(make("span", "", digit));
  return digit !== "";
}
