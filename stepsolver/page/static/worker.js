/** Python in the browser. It is handed every file that it needs, and fetches none. */

const HOME = "https://offline.invalid/";
const SITE = "/site";

/** @param {ArrayBuffer} source */
function moduleOf(source) {
  return import(`data:text/javascript,${encodeURIComponent(new TextDecoder().decode(source))}`);
}

/** @param {Record<string, ArrayBuffer>} files */
async function start(files) {
  globalThis.fetch = async (address) => {
    const name = String(address).replace(HOME, "");
    const headers = { "Content-Type": name.endsWith(".wasm") ? "application/wasm" : "" };
    return new Response(files[name], { status: name in files ? 200 : 404, headers });
  };
  const { loadPyodide } = await moduleOf(files["pyodide.mjs"]);
  const pyodide = await loadPyodide({
    indexURL: HOME,
    createPyodideModule: (await moduleOf(files["pyodide.asm.mjs"])).default,
    env: { PYTHONPATH: SITE, TYPST_FONT_PATHS: SITE },
  });
  pyodide.unpackArchive(files["site.zip"], "zip", { extractDir: SITE });
  return pyodide;
}

/** @type {Promise<any>} */
let python;

/** @param {MessageEvent} event */
async function answer({ data, ports: [port] }) {
  try {
    const pyodide = await python;
    for (const archive of Object.values(data.more ?? {})) {
      pyodide.unpackArchive(archive, "zip", { extractDir: SITE });
    }
    if (!port) return;
    pyodide.runPython("import importlib; importlib.invalidate_caches()");
    const { call } = pyodide.pyimport("stepsolver.page.service");
    const show = (/** @type {string} */ progress) => port.postMessage({ progress });
    port.postMessage({ reply: call(data.request, show) });
  } catch (error) {
    console.error(error);
    port?.postMessage({ error: "Something went wrong in stepsolver. Your work is kept." });
  }
}

addEventListener("message", (event) => {
  if (event.data.runtime) python = start(event.data.runtime);
  else answer(event);
});
