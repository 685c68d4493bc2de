/** Marking a class. The answers are held in memory only. */

import {
  byId,
  faultSlot,
  labelled,
  make,
  refresh,
  smallButton,
  table,
  tell,
  textBox,
} from "./dom.js";
import { download, inBase64 } from "./files.js";
import { call } from "./python.js";
import { keep, store } from "./store.js";
import { oneAtATime } from "./turns.js";

const given = { answers: "", versions: "", ties: /** @type {string[]} */ ([]) };
const request = () => ({ action: "mark", given: { ...given, decisions: store.decisions } });

export const mark = oneAtATime(async () => {
  if (!given.answers) return;
  const reply = await call({ ...request(), work: store.work }, "Marking");
  if (!given.answers) return;
  tell("marking", reply.faults ?? [], reply.notices, waysOut);
  if (reply.faults) clear();
  else show(reply);
}, 400);

/** @param {Fault} fault */
function waysOut({ remedies = [] }) {
  return remedies.map(({ meaning, settings }) => {
    const onclick = () =>
      settings.column ? (given.ties.push(settings.column), mark()) : byId("zip").click();
    return make("button", { onclick }, meaning);
  });
}

/** @param {File[]} files an export, a zip of versions, or both */
export async function takeClass(files) {
  try {
    for (const file of files) {
      const data = await inBase64(file);
      const shown = new DataTransfer();
      shown.items.add(file);
      byId(/\.zip$/i.test(file.name) ? "zip" : "answers").files = shown.files;
      Object.assign(
        given,
        /\.zip$/i.test(file.name) ? { versions: data } : { answers: data, ties: [] },
      );
    }
    mark();
  } catch (error) {
    tell(
      "marking",
      [/** @type {Error} */ (error)].map(({ message }) => ({ message })),
    );
  }
}

export function forgetClass() {
  Object.assign(given, { answers: "", versions: "", ties: [] });
  byId("answers").value = byId("zip").value = "";
  tell("marking", []);
  clear();
}

function clear() {
  for (const id of ["doubts", "scores"]) refresh(id, null, () => []);
}

export function startMarking() {
  byId("forget").onclick = forgetClass;
  for (const id of ["answers", "zip"])
    byId(id).onchange = () => takeClass([...(byId(id).files ?? [])]);
}

/** @param {Results} results */
function show({ doubts, students, waiting }) {
  refresh(
    "doubts",
    doubts.map((each) => [each.id, each.students, each.outOf]),
    () =>
      [...new Set(doubts.map((each) => each.part))].map((part) => {
        const own = doubts.filter((each) => each.part === part);
        const name = `Answers to ${part}`;
        const rows = own.flatMap((each, place) => doubtRow(each, own[place - 1]));
        return make(
          "section",
          { className: "card", role: "group", ariaLabel: name },
          make("h3", {}, name),
          ...rows,
        );
      }),
  );
  for (const { id, fault } of doubts) tell(`doubt-${id}`, fault ? [{ message: fault }] : []);
  refresh("scores", [students, waiting], () => {
    const said = waiting === 1 ? "1 answer is waiting." : `${waiting} answers are waiting.`;
    const rows = students.map((cells) =>
      make("tr", {}, ...cells.map((cell) => make("td", {}, cell))),
    );
    return [
      make("p", {}, waiting ? said : "No answer is waiting, so the scores are final."),
      make("div", { className: "row" }, ...["gradebook", "feedback", "report"].map(resultButton)),
      table(["Student", "Score", "Out of", "Marks waiting"], rows),
    ];
  });
}

/** @param {string} kind */
function resultButton(kind) {
  const onclick = () => {
    const format = ["moodle", "json"].includes(byId("format").value) ? "pdf" : byId("format").value;
    download({ ...request(), kind, format: kind === "gradebook" ? "csv" : format }, "marking");
  };
  return make("button", { id: `download-${kind}`, onclick }, `Download the ${kind}`);
}

/** @param {Doubt} doubt @param {Doubt | undefined} before */
function doubtRow({ id, answer, expected, why, students, outOf }, before) {
  /** @type {(key: "marks" | "comment", text: string) => void} */
  const decide = (key, text) => {
    store.decisions[id] = { ...store.decisions[id], [key]: text };
    keep();
    mark();
  };
  const marks = textBox(
    `marks-${id}`,
    store.decisions[id]?.marks,
    (text) => decide("marks", text),
    { className: "short" },
  );
  const comment = textBox(`comment-${id}`, store.decisions[id]?.comment, (text) =>
    decide("comment", text),
  );
  const give = (/** @type {string} */ figure) => () => decide("marks", (marks.value = figure));
  const count = students === 1 ? "1 student" : `${students} students`;
  const controls = [
    labelled(`Marks out of ${outOf}`, marks),
    smallButton(`full-${id}`, "Full", give(outOf), "Full marks"),
    smallButton(`none-${id}`, "None", give("0"), "No marks"),
    labelled("Comment", comment, "field"),
  ];
  const row = make(
    "div",
    { role: "group", ariaLabel: answer },
    make(
      "p",
      { className: "answer" },
      answer,
      make("span", { className: "hint" }, ` (${count}; ${why})`),
    ),
    make("div", { className: "row ask doubt" }, ...controls),
    faultSlot(`doubt-${id}`),
  );
  const isNew = expected && expected !== before?.expected;
  return isNew ? [make("p", { className: "notice" }, `The key has: ${expected}`), row] : [row];
}
