// Who this browser is.

/** @typedef {{token: string, name: string}} Identity */

const ITEM = "puzzlehall-identity";

/** @type {Identity | null} Some school browsers forbid storage. Then a dropped network still resumes. */
let inMemory = null;

/** @param {() => Storage} storage */
function read(storage) {
  try {
    return /** @type {Identity | null} */ (JSON.parse(storage().getItem(ITEM) ?? "null"));
  } catch {
    return null;
  }
}

/**
 * @param {() => Storage} storage
 * @param {Identity | null} identity
 */
function write(storage, identity) {
  try {
    if (identity) storage().setItem(ITEM, JSON.stringify(identity));
    else storage().removeItem(ITEM);
  } catch {
    // It is kept in memory alone.
  }
}

export const recall = () => inMemory ?? read(() => sessionStorage) ?? read(() => localStorage);

/** @param {Identity | null} identity Null to forget. */
export function remember(identity) {
  const wasShared = read(() => localStorage)?.token === recall()?.token;
  inMemory = identity;
  write(() => sessionStorage, identity);
  if (identity) write(() => localStorage, identity);
  else if (wasShared) write(() => localStorage, null);
}
