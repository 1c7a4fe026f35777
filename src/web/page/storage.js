// The browser's local storage. Some school browsers forbid it, and then values last only until a reload.

/** @type {Map<string, string | null>} */
const inMemory = new Map();

/** @param {string} item */
export function recall(item) {
  try {
    return localStorage.getItem(item);
  } catch {
    return inMemory.get(item) ?? null;
  }
}

/**
 * @param {string} item
 * @param {string | null} value Null to forget.
 */
export function remember(item, value) {
  try {
    if (value === null) localStorage.removeItem(item);
    else localStorage.setItem(item, value);
  } catch {
    inMemory.set(item, value);
  }
}
