/** The document beside the editor. Its frame may run no script. */

import { byId } from "./dom.js";

const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));
const SMALLER = ".stepsolver { font-size: 15px }";

/** @param {string} html nothing, to show the welcome */
export function showPreview(html) {
  frame.hidden = !html;
  byId("welcome").hidden = Boolean(html);
  const shown = frame.contentDocument;
  if (shown?.URL !== "about:srcdoc" || shown.readyState !== "complete") {
    frame.onload = () => showPreview(html);
    return;
  }
  const fresh = new DOMParser().parseFromString(html, "text/html");
  fresh.head.append(Object.assign(fresh.createElement("style"), { textContent: SMALLER }));
  const place = shown.documentElement.scrollTop;
  shown.documentElement.replaceWith(shown.adoptNode(fresh.documentElement));
  shown.documentElement.scrollTop = place;
}

export function chosenCopy() {
  return /** @type {HTMLInputElement} */ (document.querySelector("[name=copy]:checked")).value;
}
