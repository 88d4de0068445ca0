// Mounts a stage in Streamlit, which calls `mount` again whenever the data or the theme changes.

import { Deck } from "../lecture/deck.js";
import { asset, home, make } from "../scenes/dom.js";
import { unpack } from "../scenes/packet.js";
import { Stage } from "../page/stage.js";

/** @type {WeakMap<Element, Stage | Deck>} */
const stages = new WeakMap();
/** @typedef {{page: Manifest | Lecture | null, packet?: Packet | null}} Call `packet` is set once it can be shown. */
/** The last few calls that Streamlit has not cleaned up after. @type {WeakMap<Element, Call[]>} */
const calls = new WeakMap();
/** @type {Promise<void> | undefined} */
let loading;

/** Keeps trying, as the pictures do. @returns {Promise<void>} */
function loadPlotly() {
  return new Promise((loaded) => {
    const script = make("script", "", document.head, {
      src: asset("plotly.js").href,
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

// A plain link to another page would load the app again, and that ends the session with its upload.
addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest(".bv-root a") : null;
  if (!(link instanceof HTMLAnchorElement) || link.target || link.download) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented) return;
  const isPage = new URL(".", link.href).href === home().href && !/\.\w+$/.test(link.pathname);
  if (!isPage || link.hash) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  dispatchEvent(new PopStateEvent("popstate"));
  document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
});

/** Shows the latest call that stands, or nothing if none does. @param {Element} parent */
function show(parent) {
  const call = parent.isConnected ? calls.get(parent)?.at(-1) : undefined;
  if (call && call.packet === undefined) return;
  let stage = stages.get(parent);
  if (call && stage && stage.page?.key === call.page?.key) stage.restyle();
  else {
    stage?.remove();
    stages.delete(parent);
    if (!call) return;
    const { page } = call;
    stage = page && "steps" in page ? new Deck(parent, page) : new Stage(parent, page);
    stages.set(parent, stage);
    if (page) dismissConnectionErrors(stage.listening.signal);
  }
  if (call.packet && stage instanceof Stage) stage.present(call.packet);
}

/**
 * Two calls in quick succession can arrive in either order. Streamlit then cleans up after the
 * outdated one, and that is the only sign of which it was.
 * @param {{parentElement: Element, data: Manifest | Lecture | Uint8Array<ArrayBuffer>}} component
 */
export async function mount({ parentElement: parent, data }) {
  /** @type {Call} */
  const call = { page: data instanceof Uint8Array ? null : data };
  const isLatest = () => calls.get(parent)?.at(-1) === call;
  calls.set(parent, [...(calls.get(parent) ?? []).slice(-2), call]);
  [call.packet] = await Promise.all([
    data instanceof Uint8Array ? unpack(data) : null,
    (loading ??= loadPlotly()),
  ]);
  if (isLatest()) show(parent);
  return () => {
    const shown = isLatest();
    calls.set(parent, calls.get(parent)?.filter((each) => each !== call) ?? []);
    if (shown || !parent.isConnected) show(parent);
  };
}
