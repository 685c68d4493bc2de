/** Her work: kept across a reload, and with a way back from each larger change. */

const KEY = "stepsolver";
const MOST_UNDONE = 100;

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
/** @type {Work[]} */
const future = [];
/** @type {(() => void)[]} */
const listeners = [];
let isKept = true;

try {
  Object.assign(store, JSON.parse(localStorage.getItem(KEY) ?? "{}"));
} catch {
  isKept = false;
}
let latest = snapshot();
/** @type {Element | null} the control of the last edit, whose further keystrokes are the same step */
let editing = null;

/** Attached files are large and are never changed in place, so they are shared. */
function snapshot() {
  return { file: structuredClone(store.work.file), attached: store.work.attached };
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

export function changed(isAStepAlone = false) {
  if (isAStepAlone || JSON.stringify(latest.file) !== JSON.stringify(store.work.file)) {
    if (isAStepAlone || editing !== document.activeElement) past.push(latest);
    past.splice(0, past.length - MOST_UNDONE);
    future.length = 0;
    editing = isAStepAlone ? null : document.activeElement;
  }
  latest = snapshot();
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

/** @param {(work: Work) => void} change one that is not typed */
export function revise(change) {
  change(store.work);
  store.revision += 1;
  changed(true);
}

/** @param {Work[]} from @param {Work[]} to */
function travel(from, to) {
  to.push(latest);
  store.work = from.pop() ?? store.work;
  [latest, editing] = [snapshot(), null];
  store.revision += 1;
  changed();
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
export const hasWork = () => Object.keys(store.work.file).length > 0;

/** A number as it was typed, or else the text, for Python to say what is wrong with it. */
export function asNumber(/** @type {string} */ text) {
  return /^-?\d+(\.\d+)?$/.test(text.trim()) ? { $exact: text.trim() } : text;
}
