/** Calling Python: over HTTP when the page is served, and in a worker when it is not. */

import { byId } from "./dom.js";

export const isOffline = Boolean(document.querySelector("meta[name=stepsolver-offline]"));
const PATIENCE = 300; // milliseconds before work shows its progress
const NEEDS_TYPST = /"format":"(pdf|docx|moodle)"/;

/** @type {Send} */
async function sendToServer(request, show) {
  const response = await fetch("call", { method: "POST", body: request });
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    text += chunk.value;
    for (let line; (line = /^(".*")\n/.exec(text)); text = text.slice(line[0].length)) {
      show(JSON.parse(line[1]));
    }
  }
  if (!text) throw new Error("Something went wrong in stepsolver. Your work is kept.");
  return text;
}

/** @param {string} name of a file that is inside the page, or beside it */
async function asset(name) {
  const inside = document.getElementById(name)?.textContent;
  const response = await fetch(inside ? `data:;base64,${inside}` : `${name}.bin`);
  const unpacked = response.body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked).arrayBuffer();
}

/** @param {string[]} names */
async function assets(names) {
  return Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await asset(name)])),
  );
}

/** @returns {Promise<Send>} */
async function startWorker() {
  const source = new TextDecoder().decode(await asset("worker.js"));
  // From a file, Chromium refuses a module worker at a blob: address.
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(source)}`, {
    type: "module",
  });
  const runtime = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"];
  worker.postMessage({ runtime: await assets([...runtime, "python_stdlib.zip", "site.zip"]) });
  /** @type {Promise<void> | undefined} */
  let typesetter;
  return async (request, show) => {
    if (NEEDS_TYPST.test(request)) {
      typesetter ??= assets(["typst.zip", "fonts.zip"]).then((more) =>
        worker.postMessage({ more }),
      );
      await typesetter;
    }
    const { port1, port2 } = new MessageChannel();
    worker.postMessage({ request }, [port2]);
    return new Promise((resolve, reject) => {
      port1.onmessage = ({ data }) => {
        if (data.progress) return show(data.progress);
        port1.close();
        return data.reply ? resolve(data.reply) : reject(new Error(data.error));
      };
    });
  };
}

const sending = isOffline ? startWorker() : Promise.resolve(sendToServer);
/** @type {Map<object, string>} */
const underWay = new Map();

function showStatus() {
  byId("status").textContent = [...underWay.values()].at(-1) ?? "";
}

/**
 * @param {object} request
 * @returns {Promise<any>} the reply, which has `faults` if it failed
 */
export async function call(request, activity = "Working") {
  /** @param {string} message */
  const show = (message) => {
    underWay.set(request, `${message}…`);
    showStatus();
  };
  const timer = setTimeout(show, PATIENCE, activity);
  try {
    // Half of a pair, as a cut emoji leaves, is no JSON that Python reads.
    const text = JSON.stringify(request, (_, each) => each?.toWellFormed?.() ?? each);
    return JSON.parse(await (await sending)(text, show));
  } catch (error) {
    const stopped =
      "stepsolver has stopped. Your work is kept: start it again, and open its address.";
    return {
      faults: [
        { message: error instanceof TypeError ? stopped : /** @type {Error} */ (error).message },
      ],
    };
  } finally {
    clearTimeout(timer);
    underWay.delete(request);
    showStatus();
  }
}
