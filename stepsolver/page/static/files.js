/** Files in and out of the browser. */

import { byId, make, tell } from "./dom.js";
import { call } from "./python.js";
import { store } from "./store.js";

const LARGEST = 25_000_000; // bytes

/** @param {File} file @returns {Promise<string>} */
export function inBase64(file) {
  return new Promise((resolve, reject) => {
    if (file.size > LARGEST) throw new Error(`${file.name} is over ${LARGEST / 1e6} MB.`);
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:[^,]*,?/, ""));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

/** @param {object} request @param {string} slot where to say how it went */
export async function download(request, slot) {
  const reply = await call({ ...request, work: store.work }, "Writing the file");
  tell(slot, reply.faults ?? [], reply.notices);
  if (reply.faults) return undefined;
  const bytes = Uint8Array.from(atob(reply.data), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes]));
  make("a", { href, download: reply.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return reply;
}

export function startDownloads() {
  const buttons = /** @type {NodeListOf<HTMLButtonElement>} */ (
    document.querySelectorAll("[data-download]")
  );
  const format = () => byId("format").value;
  for (const button of buttons) {
    const copy = button.dataset.download;
    button.onclick = () => download({ action: "download", copy, format: format() }, "files");
  }
  byId("format").onchange = () => {
    buttons[1].disabled = byId("versions").disabled = format() === "json";
    buttons[1].disabled ||= buttons[2].disabled = format() === "moodle";
  };
  byId("versions").onclick = async () => {
    const seed = byId("seed").value ? Math.trunc(Number(byId("seed").value)) : null;
    const count = Math.trunc(Number(byId("count").value));
    const reply = await download({ action: "versions", count, seed, format: format() }, "files");
    if (reply) byId("seed").value = reply.seed;
  };
  byId("save").onclick = () => download({ action: "save" }, "files");
}
