// Runs bvlab under Pyodide. The first message names the archives to install; see export/engine.py.

import { asset } from "../scenes/dom.js";

/** @param {string[]} names */
async function boot(names) {
  const archives = await Promise.all(
    // Pyodide would wait for ever for a file of its own that is missing, so that is tried first.
    [...names, "pyodide/pyodide.asm.wasm"].map(async (name) => {
      const response = await fetch(asset(name).href, {
        method: names.includes(name) ? "GET" : "HEAD",
      });
      if (!response.ok)
        throw new Error(`${name} could not be fetched.`, { cause: response.status });
      return response;
    }),
  );
  // With another media type the browser refuses to compile it as it streams, and Pyodide hangs.
  if (archives.at(-1)?.headers.get("Content-Type") !== "application/wasm")
    WebAssembly.instantiateStreaming = async (response, imports) =>
      WebAssembly.instantiate(await (await response).arrayBuffer(), imports);
  const contents = Promise.all(archives.slice(0, -1).map((each) => each.arrayBuffer()));
  const { loadPyodide } = await import(asset("pyodide/pyodide.js").href);
  const python = await loadPyodide({
    indexURL: asset("pyodide/").href,
    createPyodideModule: (await import(asset("pyodide/pyodide.asm.js").href)).default,
  });
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of await contents) python.unpackArchive(archive, "zip", { extractDir });
  const { answer } = python.pyimport("bvlab.export.engine");
  onmessage = ({ data }) => {
    try {
      const result = answer(JSON.stringify(data));
      const message = result.toJs({ dict_converter: Object.fromEntries });
      result.destroy();
      postMessage(message);
    } catch (error) {
      console.error(error);
      postMessage({ broken: true });
    }
  };
  postMessage({});
}

onmessage = ({ data }) =>
  boot(data).catch((error) => {
    console.error(error);
    postMessage({ broken: error.cause ?? true });
  });
