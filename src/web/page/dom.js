// Small helpers. Text only ever enters the page as text nodes, never as markup.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Sets `aria-` attributes, since Firefox 115 has no properties for them.
 * @param {Element} element
 * @param {Record<string, string | boolean>} aria
 */
export function setAria(element, aria) {
  for (const [name, value] of Object.entries(aria)) element.setAttribute(`aria-${name}`, String(value));
}

/**
 * @param {string} text
 * @param {string} className
 * @param {(event: Event) => unknown} action
 */
export function button(text, className, action) {
  const element = Object.assign(document.createElement("button"), { type: "button", className: `button ${className}`, textContent: text });
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} text
 * @param {string} label What a screen reader says, where the text alone is not enough.
 * @param {(event: Event) => unknown} action
 */
export function smallButton(text, label, action) {
  const element = button(text, "small", action);
  setAria(element, { label });
  return element;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function labelled(label, control) {
  setAria(control, { label });
  return make("label", "field", label, control);
}

/** @param {string} label */
export function checkbox(label, checked = false) {
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked });
  return { box, element: make("label", "check", box, label) };
}

/**
 * Gives a menu these options, as pairs of a value and its text. What was chosen stays, if it is among them.
 * @param {HTMLSelectElement} menu
 * @param {string[][]} options
 */
export function setOptions(menu, options) {
  if (JSON.stringify([...menu.options].map(({ value, text }) => [value, text])) === JSON.stringify(options)) return menu;
  const chosen = menu.value;
  menu.replaceChildren(...options.map(([value, text]) => new Option(text, value, false, value === chosen)));
  return menu;
}

/** @param {string[][]} options */
export const menu = (options) => setOptions(document.createElement("select"), options);

/** @param {string} id */
export const menuById = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/**
 * @param {string} name
 * @param {string | false} badge
 */
export const nameTag = (name, badge) =>
  make("span", "who", make("bdi", "", name), badge ? make("span", "badge", badge) : "");

/**
 * Leaves an unchanged text alone, so that a screen reader does not repeat it.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Replaces a list's rows. Those that read the same stay, and the focus stays on its button.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} rows
 */
export function replaceRows(list, rows) {
  const focused = list.contains(document.activeElement) ? document.activeElement?.getAttribute("aria-label") : null;
  rows.forEach((row, index) => {
    const old = list.children[index];
    if (!old) list.append(row);
    else if (!old.isEqualNode(row)) old.replaceWith(row);
  });
  [...list.children].slice(rows.length).forEach((row) => row.remove());
  if (!focused) return;
  const again = [...list.querySelectorAll("button")].find((button) => button.getAttribute("aria-label") === focused);
  (again ?? list.querySelector("button"))?.focus({ preventScroll: !again });
}

/**
 * @param {string} id
 * @param {(event: Event) => unknown} action
 */
export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action(event);
  });
}

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/**
 * Returns a function that asks for `draw` to run. It runs at most once a frame, and then rests for as long as the frame took,
 * so that even a slow computer has half its time for a click.
 * @param {() => void} draw
 */
export function onceAFrame(draw) {
  let isWanted = false;
  let isBusy = false;
  const run = () => {
    isBusy = isWanted;
    if (!isWanted) return;
    requestAnimationFrame(() => {
      const began = performance.now();
      isWanted = false;
      // This timer fires once the frame has been painted.
      setTimeout(() => setTimeout(run, performance.now() - began));
      draw();
    });
  };
  return () => {
    isWanted = true;
    if (!isBusy) run();
  };
}
