/** Her work: kept across a reload, and with a way back from each larger change. */

const KEY = "stepsolver";
const MOST_UNDONE = 30;

export const store = {
  /** @type {Work} */
  work: { file: {}, attached: {} },
  homework: "",
  /** @type {Record<string, { marks?: string, comment?: string }>} by each answer's digest */
  decisions: {},
  launch: "",
  /** It counts the changes that were not typed, after which the controls are rebuilt. */
  revision: 0,
};
/** @type {Work[]} */
const past = [];
/** @type {(() => void)[]} */
const listeners = [];
let isKept = true;

try {
  Object.assign(store, JSON.parse(localStorage.getItem(KEY) ?? "{}"));
} catch {
  isKept = false;
}
addEventListener("beforeunload", (event) => !isKept && hasWork() && event.preventDefault());

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

export function keep() {
  try {
    localStorage.setItem(KEY, JSON.stringify(store));
    isKept = true;
  } catch {
    isKept = false;
  }
}

export function storageNotices() {
  return isKept
    ? []
    : ["This browser cannot keep your work. Save the assignment before you leave."];
}

export function changed() {
  keep();
  listeners.forEach((listener) => listener());
}

/**
 * Set a key as it is typed. An empty one is left out.
 * @param {Keys} keys @param {string} key @param {unknown} value
 */
export function set(keys, key, value) {
  if (value === "" || value === false) delete keys[key];
  else keys[key] = value;
  changed();
}

/** @param {(work: Work) => void} change one that can be undone */
export function revise(change) {
  past.push(structuredClone(store.work));
  past.splice(0, past.length - MOST_UNDONE);
  change(store.work);
  store.revision += 1;
  changed();
}

export function undo() {
  store.work = past.pop() ?? store.work;
  store.revision += 1;
  changed();
}

export const canUndo = () => past.length > 0;
export const hasWork = () => Object.keys(store.work.file).length > 0;

/** A number as it was typed, or else the text, for Python to say what is wrong with it. */
export function asNumber(/** @type {string} */ text) {
  return /^-?\d+(\.\d+)?$/.test(text.trim()) ? { $exact: text.trim() } : text;
}
