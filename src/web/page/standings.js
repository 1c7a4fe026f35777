// A race's standings and clock, for both pages.

import { clock, count, make, nameTag } from "./dom.js";

/**
 * @param {Standing} standing
 * @param {Race} race
 */
export function score({ status, moves, seconds, expanded, solved }, race) {
  if (race.rounds > 1 && (status !== "waiting" || race.round > 1)) {
    return solved === 0 ? "0 solved" : `${solved} solved · ${race.fewest ? count(moves, "move") : `${seconds?.toFixed(1)} s`}`;
  }
  if (status === "waiting") return "ready";
  if (expanded !== undefined) return `${seconds === null ? "" : "✓ "}${expanded.toLocaleString("en")} expanded`;
  return seconds === null ? count(moves, "move") : `✓ ${count(moves, "move")}, ${clock(seconds)}`;
}

/**
 * Rows are reused, so that their bars glide.
 * @param {HTMLElement} list
 * @param {Race | undefined} race
 * @param {string} ownName
 */
export function showStandings(list, race, ownName) {
  const standings = race?.standings ?? [];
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
      make("span", "score", race ? score(standing, race) : ""),
    );
    track.style.setProperty("--progress", `${standing.progress}%`);
  });
}

/** @param {Race} race */
export function raceName({ id, kind, puzzle, racers, round, rounds, status }) {
  if (rounds > 1) return status === "finished" || status === "open" ? `${rounds} rounds of ${puzzle}` : `Round ${round} of ${rounds}`;
  return { race: `Race ${id}: ${puzzle}`, versus: "A race against a bot", compare: `${count(racers, "bot")}, one board` }[kind];
}

/** @param {Race} race */
export function raceRule({ kind, fewest, standings, rounds }) {
  if (rounds > 1) return `Most boards win, then ${fewest ? "fewest moves" : "least time"}`;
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
  if (race.status === "finished" && race.rounds > 1) return `${count(race.racers, "racer")} · final standings`;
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
