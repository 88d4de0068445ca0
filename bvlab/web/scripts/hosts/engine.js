// The static site's pictures: those stored at export, and the rest from Python in a worker.

import { backend, pictureOf, RequestError } from "../page/backend.js";
import { asset } from "../scenes/dom.js";

/** A worker cannot be interrupted. One that spends this long on a picture nobody wants is replaced. */
const PATIENCE = 2500;

/** @typedef {{message: object, signal?: AbortSignal, done(answer: any): void}} Task */

/** Files by picture. @type {Map<string, string>} */
const stored = new Map();
/** @type {Task[]} */
let waiting = [];
/** @type {Task | null} */
let running = null;
/** @type {Worker | null} */
let worker = null;
/** @type {string[]} */
let archives = [];
let ready = false;
let watchdog = 0;

export function start() {
  if (worker || !archives.length) return;
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.postMessage(archives);
  worker.onerror = () => fail();
  worker.onmessage = ({ data }) => {
    if (data.broken) return fail(data.broken);
    const warmsUp = !ready && !waiting.length;
    ready = true;
    if (warmsUp) return ask({}).catch(() => {});
    document.documentElement.dataset.engine = "ready";
    running?.done(data);
    running = null;
    next();
  };
}

function stop() {
  worker?.terminate();
  [worker, running, ready] = [null, null, false];
  delete document.documentElement.dataset.engine;
}

/** The next request starts it afresh. @param {unknown} broken 404 if one of its files has gone */
function fail(broken = true) {
  for (const task of [running, ...waiting.splice(0)]) task?.done({ broken });
  stop();
}

function next() {
  clearTimeout(watchdog);
  waiting = waiting.filter(({ signal }) => !signal?.aborted);
  if (!waiting.length) return;
  start();
  if (running?.signal?.aborted) watchdog = setTimeout(() => (stop(), next()), PATIENCE);
  if (running || !ready) return;
  running = waiting.shift() ?? null;
  worker?.postMessage(running?.message);
}

/** @param {unknown} status */
function errorOf(status) {
  return status === 404
    ? new RequestError("refused", "The site has been updated: reload the page.")
    : new RequestError("offline");
}

/** @param {object} message @param {AbortSignal} [signal] @returns {Promise<Uint8Array<ArrayBuffer> | null>} */
async function ask(message, signal) {
  const answer = await new Promise((done, abandoned) => {
    signal?.addEventListener("abort", () => abandoned(signal.reason));
    waiting.push({ message, signal, done });
    next();
  });
  if (answer.broken) throw errorOf(answer.broken);
  if ("refused" in answer) throw new RequestError("refused", answer.refused, answer.setting);
  return answer.bytes ?? null;
}

/** @param {SitePage} page */
export function store(page) {
  if (String(archives) !== String(page.archives)) fail();
  archives = page.archives;
  for (const picture of page.stored) stored.set(pictureOf(picture), picture.file);
}

/** @param {(page: string) => URL} figure */
export function takeOver(figure) {
  /** @type {Backend} */
  const engine = {
    async packet(sceneRequest, urgency, signal) {
      const file = stored.get(pictureOf(sceneRequest));
      const spare = urgency === "spare";
      if (!file)
        return spare && (running || !ready) ? null : ask({ ...sceneRequest, spare }, signal);
      const response = await fetch(asset(file), { signal });
      if (!response.ok) throw errorOf(response.status);
      return new Uint8Array(await response.arrayBuffer());
    },
    points: async (points) => new TextDecoder().decode((await ask({ points })) ?? undefined),
    async qrCode(text) {
      const svg = new TextDecoder().decode((await ask({ text })) ?? undefined);
      return `data:image/svg+xml,${encodeURIComponent(svg)}`;
    },
    figure,
    delay: () => (ready ? "" : "Python is starting in your browser."),
    takesSeveral: false,
  };
  Object.assign(backend, engine);
}
