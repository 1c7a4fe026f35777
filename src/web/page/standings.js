// A race's standings and clock, for every page. The words are the server's.

import { clock, make, setText } from "./dom.js";
import { FittedText } from "./fitted.js";

class Row {
  #place = make("span", "place");
  #name = new FittedText("");
  #score = make("span", "score");
  #track = make("span", "track");
  element = make("li", "", this.#place, this.#name.element, this.#score, this.#track);

  /**
   * @param {Standing} standing
   * @param {boolean} isOwn
   */
  show({ place, player, bot, status, crashed, score, progress }, isOwn) {
    this.element.className = [status, isOwn && "own", crashed && "crashed"].filter(Boolean).join(" ");
    setText(this.#place, String(place));
    this.#name.show(`${player}${isOwn ? " (you)" : bot ? " (bot)" : ""}`);
    setText(this.#score, score);
    this.#track.style.setProperty("--progress", `${progress}%`);
  }
}

/** Rows are reused, so that their bars glide. */
export class StandingsView {
  /** @type {Row[]} */
  #rows = [];

  /** @param {HTMLElement} list */
  constructor(list) {
    this.list = list;
  }

  /** @param {Standing[]} standings */
  show(standings, ownName = "") {
    for (const row of this.#rows.splice(standings.length)) row.element.remove();
    while (this.#rows.length < standings.length) {
      const row = new Row();
      this.#rows.push(row);
      this.list.append(row.element);
    }
    standings.forEach((standing, index) => this.#rows[index].show(standing, standing.player === ownName));
  }
}

/**
 * @param {Race} race
 * @param {number} age Seconds since the server said this.
 */
export function raceState(race, age) {
  if (race.status !== "running" || race.kind !== "race") return race.state;
  return `${race.state} · ${clock(Math.max(0, (race.seconds_left ?? 0) - (race.frozen ? 0 : age)))} left`;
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

/** Returns the standings to draw. At the end of a contest, a row stands for all its rounds and not for the last. @param {Race | undefined} race */
export function standingsOf(race) {
  if (race?.status !== "finished" || race.rounds === 1) return race?.standings ?? [];
  return race.standings.map((standing) => ({ ...standing, status: standing.solved > 0 ? "solved" : "abandoned", progress: (100 * standing.solved) / race.rounds }));
}
