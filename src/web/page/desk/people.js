// Every student's live board, with those who need help first.

import { BoardView } from "../board.js";
import { askToConfirm } from "../dialogs.js";
import { byId, count, make, replaceRows, setAria, setText, smallButton } from "../dom.js";
import { FittedText } from "../fitted.js";
import { fetchDirections } from "../joining.js";
import { factsOf, keyOf, openPersonDialog, whereaboutsInWords } from "./person.js";

/** @import { Live } from "./live.js" */

/** The cards keep their order for this long after the pointer has moved over them, so that a click lands on the student it was meant for. */
const HOLD_MS = 2000;
const IN_THE_ROOM = ["here", "away", "outside"];

class PersonCard {
  #name = new FittedText("name");
  #board = new BoardView(null);
  #facts = new FittedText("facts");
  button = make("button", "", this.#name.element, this.#board.element, this.#facts.element);
  element = make("li", "", this.button);
  /** @type {Game | undefined} */
  #game;

  constructor() {
    // A screen reader would read out every tile of every card. The student's dialog has the board.
    setAria(this.#board.element, { hidden: true });
  }

  /**
   * @param {Attendee} person
   * @param {Game | undefined} game
   * @param {Lesson} lesson
   */
  show(person, game, lesson) {
    const facts = factsOf(person, game, lesson);
    const stage = lesson.assigned === null || person.is_racer ? game?.status : person.stage;
    this.button.className = `person card ${stage ?? ""} ${person.whereabouts} ${game ? "" : "no-board"}`;
    this.#name.show(person.name);
    this.#facts.show(facts.slice(0, 2).join(" · "));
    if (game && game !== this.#game) this.#board.show(game);
    this.#game = game;
  }
}

/** @param {Live} live */
export function setUpPeople(live) {
  /** @type {Map<string, PersonCard>} */
  const cards = new Map();
  const list = byId("people");
  let heldUntil = 0;
  for (const kind of ["pointermove", "pointerdown", "keydown"]) list.addEventListener(kind, () => (heldUntil = Date.now() + HOLD_MS));

  const cardFor = (/** @type {Who} */ who) => {
    let card = cards.get(keyOf(who));
    if (card) return card;
    card = new PersonCard();
    card.button.addEventListener("click", () => openPersonDialog(live, who));
    cards.set(keyOf(who), card);
    list.append(card.element);
    return card;
  };
  const draw = () => {
    const { lesson } = live;
    if (!lesson) return;
    const present = lesson.people.filter(({ whereabouts }) => IN_THE_ROOM.includes(whereabouts));
    const games = present.map(({ game }) => live.games.get(game ?? 0));
    const ordered = present.map(({ who }) => cardFor(who));
    ordered.forEach((card, index) => card.show(present[index], games[index], lesson));
    for (const [key, card] of cards) {
      if (ordered.includes(card)) continue;
      if (card.button === document.activeElement) byId("students").focus();
      card.element.remove();
      cards.delete(key);
    }
    if (Date.now() > heldUntil) arrange(list, ordered.map((card) => card.element));
    const squares = games.filter((game) => game && game.cells.length > 1).length;
    list.className = [squares * 4 <= present.length && "flat", present.length <= 12 && "few", present.length > 36 && "many"].filter(Boolean).join(" ");
    listThoseNotHere(live, lesson);
    if (present.length > 0) setText(byId("nobody"), "");
    else if (!byId("nobody").textContent) sayHowToJoin();
  };
  live.onChange(draw);
  const consequence = "Any game or race that they are in there ends. This room's pause and assignment then hold for them.";
  byId("bring").addEventListener("click", () => askToConfirm("Bring them into this room?", consequence, "Bring them", () => live.act({ do: "bring-section" })));
  setInterval(draw, HOLD_MS);
}

/**
 * @param {HTMLElement} list
 * @param {HTMLElement[]} rows
 */
function arrange(list, rows) {
  const focused = document.activeElement;
  rows.forEach((row, index) => list.children[index] === row || list.insertBefore(row, list.children[index]));
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/**
 * @param {Live} live
 * @param {Lesson} lesson
 */
function listThoseNotHere(live, { people }) {
  const rest = people.filter(({ whereabouts }) => !IN_THE_ROOM.includes(whereabouts));
  const inOtherRooms = rest.filter(({ room }) => room !== null).length;
  byId("in-other-rooms").hidden = inOtherRooms === 0;
  setText(byId("in-other-rooms-text"), `${count(inOtherRooms, "student")} of this room ${inOtherRooms === 1 ? "is" : "are"} in another, where its pause does not reach.`);
  const row = (/** @type {Attendee} */ person) => {
    const { name, whereabouts, who } = person;
    const text = whereabouts === "absent" ? name : `${name} (${whereaboutsInWords(person)})`;
    const element = make("li", "", smallButton(text, text, () => openPersonDialog(live, who)));
    element.dataset.who = keyOf(who);
    return element;
  };
  byId("elsewhere-title").hidden = rest.length === 0;
  setText(byId("elsewhere-title"), `Not here: ${rest.length}`);
  replaceRows(byId("elsewhere"), rest.map(row));
}

async function sayHowToJoin() {
  setText(byId("nobody"), "Nobody is here yet.");
  const join = await fetchDirections();
  if (!join || !byId("nobody").textContent) return;
  const how = join.local ? "Only this computer can join. To let a class in, start the hall with --lan." : "Put the wall on the projector: it shows the class how to join.";
  setText(byId("nobody"), `Nobody is here yet. ${how}`);
}
