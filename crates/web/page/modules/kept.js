// What is kept while the tab is open, so that a reload loses nothing.

/** @type {(key: string) => string | undefined} */
export function recall(key) {
  try {
    return sessionStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Tells whether the browser has let it. If not, nothing older is left in its place.
 * @type {(key: string, text: string) => boolean} */
export function keep(key, text) {
  try {
    sessionStorage.removeItem(key);
    sessionStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}
