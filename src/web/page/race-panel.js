// A race on the wall: its countdown, every racer's place, and the podium.

import { byId, make, setText } from "./dom.js";
import { FittedText } from "./fitted.js";
import { StandingsView, raceState, showCountdown, standingsOf } from "./standings.js";

const PAGE_MS = 6000;
/** The size of a row of the standings, in rem. The style sheet has the same height. */
const ROW = { width: 19, height: 1.5 };
const NAMES_ON_A_STEP = 6;

export class RacePanel {
  /** @type {Race | undefined} */
  race;
  #received = 0;
  /** The time at which the standings' first page was shown. */
  #since = 0;
  #standings = new StandingsView(byId("standings"));

  constructor() {
    new ResizeObserver(() => this.#draw()).observe(byId("places"));
    setInterval(() => this.#draw(), 500);
  }

  /** @param {Race | undefined} race */
  show(race) {
    if (race?.id !== this.race?.id || race?.status !== this.race?.status) this.#since = Date.now();
    this.race = race;
    this.#received = Date.now();
    // The panel is hidden for boards that stand side by side, which show the result themselves and need the room.
    byId("race").hidden = race?.kind !== "race";
    byId("starting").hidden = !showCountdown(byId("countdown"), race);
    const isOver = race?.kind === "race" && race.status === "finished";
    const winners = isOver ? race.standings.filter(({ solved, place }) => solved > 0 && place <= 3) : [];
    byId("finish").hidden = winners.length === 0;
    document.body.classList.toggle("all-places", winners.length > 0 || (race?.kind === "race" && race.status === "open"));
    const places = [...new Set(winners.map(({ place }) => place))];
    byId("podium").replaceChildren(...places.map((place) => podiumStep(winners.filter((winner) => winner.place === place))));
    this.#draw();
  }

  /** Draws as many whole rows as fit. Longer standings are split into pages, which take turns. */
  #draw() {
    const { race } = this;
    if (!race) return;
    setText(byId("race-title"), race.heading);
    setText(byId("race-rule"), race.rule);
    setText(byId("race-state"), raceState(race, (Date.now() - this.#received) / 1000));
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const { clientWidth, clientHeight } = byId("places");
    const standings = standingsOf(race);
    const rows = Math.max(1, Math.floor(clientHeight / (ROW.height * rem)));
    const columns = Math.max(1, Math.min(Math.floor(clientWidth / (ROW.width * rem)), Math.ceil(standings.length / rows)));
    const pages = Math.max(1, Math.ceil(standings.length / (rows * columns)));
    const page = Math.floor((Date.now() - this.#since) / PAGE_MS) % pages;
    const perPage = Math.ceil(standings.length / pages);
    const shown = standings.slice(page * perPage, (page + 1) * perPage);
    byId("standings").style.setProperty("--rows", String(Math.max(1, Math.ceil(perPage / columns))));
    this.#standings.show(shown);
    setText(byId("race-page"), pages > 1 ? `Page ${page + 1} of ${pages}` : "");
  }
}

/** @param {Standing[]} equals */
function podiumStep(equals) {
  const [{ place, score }] = equals;
  const names = equals.map(({ player }) => player);
  if (names.length > NAMES_ON_A_STEP) names.splice(NAMES_ON_A_STEP - 1, Infinity, `and ${names.length - NAMES_ON_A_STEP + 1} more`);
  const lines = names.map((name) => new FittedText("winner").show(name).element);
  return make("li", `place-${place}`, ...lines, new FittedText("soft").show(score).element, make("span", "step", String(place)));
}
