// What anywidget loads. It puts the view in a frame of its own, and carries its messages.

/** @typedef {{send(message: object): void, get(name: string): any, on(event: string, f: Function): void, off(event: string, f: Function): void}} Model */

/** Pages by build. With Plotly one is 5 MB, so a notebook's widgets share it. @type {Record<string, string>} */
const pages = Reflect.get(globalThis, "bvlabPages") ?? {};
Object.assign(globalThis, { bvlabPages: pages });

/** @param {Element} element */
function isDark(element) {
  const [red = 0] = getComputedStyle(element).color.match(/[\d.]+/g) ?? [];
  return Number(red) > 160;
}

/** @param {{model: Model, el: HTMLElement}} context */
function render({ model, el }) {
  const [view, build] = [Math.random().toString(36).slice(2), model.get("_build")];
  const frame = Object.assign(document.createElement("iframe"), { title: "bvlab" });
  frame.style.cssText = "display: block; width: 100%; height: 0; border: 0";
  const style = document.createElement("style");
  const stale = Object.assign(document.createElement("p"), { hidden: true });
  stale.textContent =
    "The notebook keeps an earlier picture. To hand these settings in, run the cell again with them.";
  el.append(frame, stale, style);
  const stills = (/** @type {string} */ name) => `img[src*="${name}"], svg[id^="${name}"]`;

  /** After a reload, Jupyter no longer lets the kernel replace an output. @param {string} version */
  function checkStill(version) {
    const isKept = (/** @type {string} */ name) => document.querySelector(stills(name)) !== null;
    stale.hidden = isKept(version) || !isKept(model.get("_still_name"));
  }

  /** @param {any} message @param {DataView<ArrayBuffer>[]} buffers */
  async function fromKernel(message, [bytes] = []) {
    if (message.view !== view) return;
    if (message.still) return setTimeout(() => checkStill(message.still), 500);
    if (!message.opening) return frame.contentWindow?.postMessage({ ...message, bytes }, "*");
    const unzipped = () => new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    pages[build] ??= await new Response(unzipped()).text();
    frame.style.colorScheme = isDark(el) ? "dark" : "light";
    const opening = JSON.stringify(message.opening).replaceAll("<", "\\u003c");
    frame.srcdoc = pages[build].replace("SAVED_SCENE", () => opening);
  }

  /** @param {any} event */
  function fromFrame({ detail: data }) {
    if (!data.height) return model.send({ ...data, view });
    frame.style.height = `${data.height}px`;
    // The still picture stays in the notebook, for wherever there is no kernel.
    style.textContent = `${stills(model.get("_still_name"))} { display: none !important }`;
  }

  model.on("msg:custom", fromKernel);
  frame.addEventListener("bvlab", fromFrame);
  model.send({ view, open: true, has_page: build in pages });
  return () => model.off("msg:custom", fromKernel);
}

export default { render };
