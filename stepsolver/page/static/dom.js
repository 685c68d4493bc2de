/** Building elements. A user's text only ever becomes a text node or a value. */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {object} properties
 * @param {(Node | string | false | undefined)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @param {string} caption @param {HTMLElement} control */
export function labelled(caption, control, className = "") {
  control.ariaLabel ??= caption;
  return make("label", { className }, caption, control);
}

/**
 * @param {string} id
 * @param {unknown} value
 * @param {(text: string) => void} onText
 * @param {Partial<Pick<HTMLInputElement, "placeholder" | "ariaLabel" | "className">>} properties
 */
export function textBox(id, value, onText, properties = {}, isLong = false) {
  const box = isLong ? make("textarea", { rows: 1 }) : make("input", { autocomplete: "off" });
  box.addEventListener("input", () => onText(box.value));
  return Object.assign(box, { id, value: asText(value) }, properties);
}

/** @param {any} value @returns {string} */
export function asText(value) {
  return Array.isArray(value) ? value.map(asText).join("; ") : String(value?.$exact ?? value ?? "");
}

/**
 * @param {string} id
 * @param {string[][]} options each a value and its words
 * @param {string} value
 * @param {(value: string) => void} onChoice
 */
export function choice(id, options, value, onChoice) {
  const known = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  const select = make("select", { id }, ...known.map(([each, words]) => new Option(words, each)));
  select.addEventListener("change", () => onChoice(select.value));
  return Object.assign(select, { value });
}

/** @param {string} id @param {string} words @param {() => unknown} onclick */
export function smallButton(id, words, onclick, name = words) {
  return make("button", { id, className: "small", onclick, ariaLabel: name }, words);
}

/** @param {string[]} head @param {HTMLElement[]} rows */
export function table(head, rows) {
  const headings = make("tr", {}, ...head.map((words) => make("th", { scope: "col" }, words)));
  return make("table", {}, make("thead", {}, headings), make("tbody", {}, ...rows));
}

/** @type {Map<string, string>} */
const shapes = new Map();

/**
 * Rebuild an element only if its shape has changed, so that typing is never interrupted.
 * @param {string} id @param {unknown} shape @param {() => Node[]} build
 */
export function refresh(id, shape, build) {
  if (shapes.get(id) === JSON.stringify(shape)) return;
  shapes.set(id, JSON.stringify(shape));
  const focused = /** @type {HTMLInputElement | null} */ (document.activeElement);
  const opened = [...byId(id).querySelectorAll("details[open]")].map((each) => each.id);
  byId(id).replaceChildren(...build());
  opened.forEach((each) => byId(each)?.setAttribute("open", ""));
  const successor = focused && !focused.isConnected && focused.id ? byId(focused.id) : null;
  successor?.focus({ preventScroll: true });
  if (typeof focused?.selectionStart === "number") {
    successor?.setSelectionRange?.(focused.selectionStart, focused.selectionEnd);
  }
}

/** @param {string} name */
export function faultSlot(name) {
  const slot = make("div", { ariaLive: "polite" });
  slot.dataset.faults = name;
  return slot;
}

/**
 * @param {string} name of a slot
 * @param {Fault[]} faults
 * @param {string[]} notices
 * @param {(fault: Fault) => Node[]} waysOut
 */
export function tell(name, faults, notices = [], waysOut = () => []) {
  const slot = /** @type {HTMLElement | null} */ (
    document.querySelector(`[data-faults="${name}"]`)
  );
  const said = JSON.stringify([faults, notices]);
  if (!slot || slot.dataset.said === said) return;
  slot.dataset.said = said;
  slot.replaceChildren(
    ...faults.map((fault) =>
      make("div", { className: "fault" }, fault.message, make("div", {}, ...waysOut(fault))),
    ),
    ...notices.map((notice) => make("p", { className: "notice" }, notice)),
  );
}
