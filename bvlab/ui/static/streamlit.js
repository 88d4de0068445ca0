// Mounts a stage in Streamlit, which calls `mount` again whenever the data or the theme changes.

import { Deck } from "./deck.js";
import { make } from "./dom.js";
import { unpack } from "./packet.js";
import { Stage } from "./stage.js";

/** @type {WeakMap<Element, Stage | Deck>} */
const stages = new WeakMap();
/** @type {WeakMap<Element, unknown>} */
const latest = new WeakMap();
/** @type {Promise<void> | undefined} */
let loading;

/** Keeps trying, as the pictures do. @returns {Promise<void>} */
function loadPlotly() {
  return new Promise((loaded) => {
    const script = make("script", "", document.head, {
      src: new URL("plotly.js", import.meta.url).href,
    });
    script.onload = () => loaded();
    script.onerror = () => setTimeout(() => loadPlotly().then(loaded), 2000);
  });
}

/** A teaching page does not need Streamlit's socket, and tells of a lost connection in its own way. */
function dismissConnectionErrors(/** @type {AbortSignal} */ signal) {
  const observer = new MutationObserver(() => {
    const dialog = document.querySelector("[data-testid=stDialog]");
    const close = dialog?.querySelector("button[aria-label=Close]");
    if (dialog?.textContent?.includes("Connection error") && close instanceof HTMLElement)
      close.click();
  });
  observer.observe(document.body, { childList: true });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** @param {{parentElement: Element, data: Manifest | Lecture | Uint8Array<ArrayBuffer>}} component */
export async function mount({ parentElement, data }) {
  latest.set(parentElement, data);
  const page = data instanceof Uint8Array ? null : data;
  const [packet] = await Promise.all([
    data instanceof Uint8Array && unpack(data),
    (loading ??= loadPlotly()),
  ]);
  const unmount = () => {
    stages.get(parentElement)?.remove();
    stages.delete(parentElement);
  };
  // Streamlit cleans up at once after a call that a later one overtook.
  const cleanUp = () => {
    if (latest.get(parentElement) === data || !parentElement.isConnected) unmount();
  };
  if (latest.get(parentElement) !== data || !parentElement.isConnected) return cleanUp;
  let stage = stages.get(parentElement);
  if (stage && stage.page?.key === page?.key) stage.restyle();
  else {
    unmount();
    stage =
      page && "steps" in page ? new Deck(parentElement, page) : new Stage(parentElement, page);
    stages.set(parentElement, stage);
    if (page) dismissConnectionErrors(stage.listening.signal);
  }
  if (packet && stage instanceof Stage) stage.present(packet);
  return cleanUp;
}
