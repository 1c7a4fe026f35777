// Dialogs, and how a problem is shown: in the dialog that is open, or else at the foot of the page.

import { button, byId, labelled, make, setAria } from "./dom.js";

const TOAST_MS = 6000;

/** A refusal, in words for the person at the page. */
export class Problem extends Error {}

/** The person was asked, and said no. There is nothing to show. */
export class Cancelled extends Problem {}

let toastTimer = 0;
let dialogsMade = 0;

/** @param {string} text */
export function toast(text) {
  byId("problem").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("problem").replaceChildren(), TOAST_MS);
}

/**
 * Runs `work`, shows any Problem that it throws, and returns whether it worked.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  const inDialog = () => [...document.querySelectorAll("dialog[open] > form > .problem")].at(-1);
  inDialog()?.replaceChildren();
  try {
    await work();
    return true;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error instanceof Cancelled) return false;
    const place = inDialog();
    if (place) place.textContent = error.message;
    else toast(error.message);
    place?.scrollIntoView({ block: "nearest" });
    return false;
  }
}

/**
 * Makes a handler for a control whose work takes a moment. It ignores a press during the work, and the second press of a double click.
 * @param {() => unknown} work
 */
export function guarded(work) {
  let isBusy = false;
  return async (/** @type {Event} */ event) => {
    if (isBusy || (event instanceof MouseEvent && event.detail > 1)) return;
    isBusy = true;
    await attempt(work).finally(() => (isBusy = false));
  };
}

/**
 * @typedef {object} DialogOptions
 * @property {string} title
 * @property {(Node | string)[]} body
 * @property {string} [verb] The words on the main button. A dialog without one can only be closed.
 * @property {() => unknown} [submit] The dialog stays open if this throws a Problem.
 * @property {string} [cancel] The words on the other button.
 * @property {boolean} [danger]
 * @property {boolean} [wide]
 */

export class Dialog {
  element = document.createElement("dialog");

  /** @param {DialogOptions} options */
  constructor({ title, body, verb, submit = () => {}, cancel = verb ? "Cancel" : "Close", danger = false, wide = false }) {
    const { element } = this;
    this.heading = Object.assign(make("h2", "", title), { id: `dialog-${++dialogsMade}` });
    this.main = Object.assign(document.createElement("button"), { className: `button main ${danger ? "danger" : ""}`, textContent: verb ?? "" });
    const problem = make("p", "problem");
    problem.setAttribute("role", "alert");
    const form = make("form", "", this.heading, ...body, problem, make("div", "row answers", button(cancel, "", () => this.close()), verb ? this.main : ""));
    const finish = guarded(async () => {
      await submit();
      element.close("done");
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      finish(event);
    });
    element.className = wide ? "wide" : "";
    setAria(element, { labelledby: this.heading.id });
    element.append(form);
    /** @type {Promise<boolean>} Whether the main button closed it. */
    this.closed = new Promise((resolve) => element.addEventListener("close", () => resolve(element.returnValue === "done")));
    this.closed.then(() => element.remove());
    document.body.append(element);
    element.showModal();
  }

  close() {
    this.element.close();
  }
}

/**
 * Asks before something that cannot be undone, and resolves to whether the person agreed. Cancel has the focus.
 * @param {string} title
 * @param {string} consequence
 * @param {string} verb
 * @param {() => unknown} [submit]
 */
export const askToConfirm = (title, consequence, verb, submit) => new Dialog({ title, body: [make("p", "", consequence)], verb, submit, danger: true }).closed;

/**
 * Asks a question with a yes and a no. Resolves to null if it is cancelled, as by Escape.
 * @param {{title: string, text: string, yes: string, no: string}} question
 */
export async function askYesOrNo({ title, text, yes, no }) {
  const dialog = new Dialog({ title, body: [make("p", "", text)], verb: yes });
  dialog.main.before(button(no, "", () => dialog.element.close("no")));
  if (await dialog.closed) return true;
  return dialog.element.returnValue === "no" ? false : null;
}

/**
 * @param {{title: string, label: string, value: string, maxLength: number, verb: string, note?: string}} question
 * @param {(text: string) => unknown} submit
 */
export function askForText({ title, label, value, maxLength, verb, note }, submit) {
  const input = Object.assign(document.createElement("input"), { value, maxLength, required: true, spellcheck: false });
  const { closed } = new Dialog({ title, body: [labelled(label, input), note ? make("p", "soft", note) : ""], verb, submit: () => submit(input.value) });
  input.select();
  return closed;
}
