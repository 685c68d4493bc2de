/** Starts the page, and keeps what it shows in step with her work. */

import { showColumns, showSettings, startData } from "./data.js";
import { byId, make, tell } from "./dom.js";
import { inBase64, startDownloads } from "./files.js";
import { forgetClass, mark, startMarking, takeClass } from "./marking.js";
import { showParts, startParts } from "./parts.js";
import { chosenCopy, showPreview } from "./preview.js";
import { call, isOffline } from "./python.js";
import {
  canRedo,
  canUndo,
  redo,
  changed,
  hasWork,
  keep,
  onChange,
  revise,
  storageNotices,
  store,
  undo,
} from "./store.js";
import { oneAtATime } from "./turns.js";

const PAUSE = 60; // milliseconds without a keystroke
/** @type {Promise<Catalogue>} */
const starting = call({ action: "start" }, "Starting");
/** @type {Offered} */
let offered = { signature: "", equations: [], offers: {}, cards: [] };
/** @type {string[]} */
let labels = [];
/** @type {string | undefined} the key whose file the picker is choosing */
let awaited;

const update = oneAtATime(async () => {
  const [catalogue, { revision }] = [await starting, store];
  const request = {
    action: "view",
    work: store.work,
    copy: chosenCopy(),
    known: offered.signature,
  };
  /** @type {View} */
  const view = {
    labels: [],
    faults: [],
    notices: [],
    columns: [],
    ...(hasWork() ? await call(request) : {}),
  };
  if (revision !== store.revision) return;
  if (view.signature) offered = /** @type {Offered} */ (view);
  if (view.preview || !hasWork()) showPreview(view.preview ?? "");
  byId("stale").hidden = !view.faults.length || byId("welcome").hidden === false;
  showColumns(view, catalogue);
  showParts((labels = view.labels), offered);
  const faultsOf = (/** @type {number | null} */ place) =>
    view.faults.filter((each) => (each.part ?? null) === place);
  tell("data", faultsOf(null), [...view.notices, ...storageNotices()], waysOut);
  view.labels.forEach((_, place) => tell(`part-${place}`, faultsOf(place), [], waysOut));
}, PAUSE);

/** @param {Fault} fault */
function waysOut({ field, remedies = [] }) {
  if (field?.startsWith("$"))
    return [make("button", { onclick: () => pick(field.slice(1)) }, "Choose that file")];
  return remedies.map(({ meaning, settings }) => {
    const onclick = () =>
      revise(({ file }) =>
        Object.entries(settings).forEach(([key, value]) => apply(file, key, value)),
      );
    return make("button", { onclick }, meaning);
  });
}

/** A row to leave out or to keep joins those before it. */
function apply(/** @type {Keys} */ file, /** @type {string} */ key, /** @type {unknown} */ value) {
  file[key] = ["omit", "keep", "missing"].includes(key) ? [file[key] ?? [], value].flat() : value;
}

/** @param {string} [key] */
function pick(key) {
  awaited = key;
  byId("file").click();
}

/** @param {any} reply @param {string} slot */
function startFrom(reply, slot) {
  tell("homework", []);
  if (reply.faults) return tell(slot, reply.faults);
  if (reply.work.file.title !== store.work.file.title) forgetClass();
  store.homework = byId("homework").value = reply.homework || store.homework;
  return revise(() => (store.work = reply.work));
}

async function readHomework() {
  startFrom(
    await call({ action: "read", text: byId("homework").value, work: store.work }, "Reading"),
    "homework",
  );
}

/**
 * Nothing is shown until all are open. An assignment goes first, so that its data are its own.
 * @param {{ name: string, data: string }[]} files @param {Work} work
 */
async function openAll(files, work) {
  const isAssignment = (/** @type {{ name: string }} */ file) => Number(/\.toml$/i.test(file.name));
  let reply = { work, faults: undefined };
  for (const file of files.sort((a, b) => isAssignment(b) - isAssignment(a))) {
    if (!reply.faults) reply = await call({ action: "open", ...file, work: reply.work }, "Opening");
  }
  if (files.length) startFrom(reply, "data");
}

/** @param {File[]} files @param {string} [key] that names the file */
async function openFiles(files, key) {
  /** @param {File} file */
  const read = async (file) => ({
    name: key ? store.work.file[key] : file.name,
    data: await inBase64(file),
  });
  try {
    await openAll(await Promise.all(files.map(read)), store.work);
  } catch (error) {
    tell("data", [{ message: /** @type {Error} */ (error).message }]);
  }
}

function startDropping() {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("is-dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("is-dropping"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("is-dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (byId("marking-step").contains(/** @type {Node} */ (event.target))) takeClass(files);
    else openFiles(files);
  });
}

/** The files that the command named are opened once, and not again at each reload. */
async function openWhatWasNamed() {
  const { launch, files } = await (await fetch("launch")).json();
  if (launch === store.launch) return;
  store.launch = launch;
  await openAll(files, { file: {}, attached: {} });
}

byId("homework").value ||= store.homework;
byId("homework").oninput = () => ((store.homework = byId("homework").value), keep());
byId("read").onclick = readHomework;
byId("undo").onclick = undo;
byId("redo").onclick = redo;
byId("clear").onclick = () => {
  forgetClass();
  revise(() => (store.work = { file: {}, attached: {} }));
};
byId("open").onclick = () => pick();
byId("file").onchange = async () => {
  await openFiles([...(byId("file").files ?? [])], awaited);
  [byId("file").value, awaited] = ["", undefined];
};
byId("find-fault").onclick = () =>
  document.querySelector(".fault")?.scrollIntoView({ block: "center" });
document.querySelector("[role=radiogroup]")?.addEventListener("change", update);
[startData, startParts, startDownloads, startMarking, startDropping].forEach((start) => start());
onChange(() => {
  document.body.classList.toggle("has-work", hasWork());
  byId("undo").disabled = !canUndo();
  byId("redo").disabled = !canRedo();
  starting.then(showSettings);
  showParts(labels, offered); // at once, so that no control still edits a part that is gone
  update();
  mark();
});

const catalogue = await starting;
if ("faults" in catalogue) tell("homework", /** @type {Fault[]} */ (catalogue.faults));
for (const [name, text] of Object.entries(catalogue.examples)) {
  const onclick = () => ((store.homework = byId("homework").value = text), readHomework());
  byId("examples").append(make("button", { onclick }, name));
}
changed();
if (!isOffline) await openWhatWasNamed();
