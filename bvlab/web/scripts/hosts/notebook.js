// A view inside a notebook's frame. Its pictures come from the kernel; see notebook/widget.py.

import { backend, pictureOf, RequestError } from "../page/backend.js";
import { button, make } from "../scenes/dom.js";
import { Stage } from "../page/stage.js";

/** The kernel is told the settings once they have stood for this many milliseconds. */
const SETTLED = 800;
const STOPPED = "You stopped it.";

/** @type {{page: Manifest, given: Query}} */
const { page, given } = JSON.parse(document.getElementById("saved")?.textContent ?? "");
let [asked, settling, stopped, latest] = [0, 0, false, ""];
/** Who waits for an answer, by the number of the request. @type {Map<number, (answer: any) => void>} */
const waiting = new Map();

/** At once, so that the kernel works while the last picture is drawn. @param {object} detail */
const send = (detail) => frameElement?.dispatchEvent(new CustomEvent("bvlab", { detail }));
addEventListener(
  "message",
  ({ source, data }) => source === parent && waiting.get(data.id)?.(data),
);

/**
 * The kernel answers within a moment, if only with its progress, and is then asked again.
 * @param {object} request @param {AbortSignal} [signal]
 */
async function finish(request, signal) {
  const id = ++asked;
  stopped = false;
  try {
    for (let begun = false; !signal?.aborted && !stopped; begun = true) {
      const answer = await new Promise((done) => {
        waiting.set(id, done);
        send({ id, ...(!begun && request) });
      });
      stopped = stopped || answer.interrupted;
      if (stopped) break;
      if (!("share" in answer)) return answer;
      [progress.value, progress.hidden, stop.hidden] = [answer.share, false, false];
    }
    send({ id, stop: true });
    return { refused: STOPPED };
  } finally {
    waiting.delete(id);
    progress.hidden = stop.hidden = true;
  }
}

/** @param {object} request @param {AbortSignal} [signal] */
async function ask(request, signal) {
  const answer = /** @type {any} */ (await finish(request, signal));
  signal?.throwIfAborted();
  [traceback.textContent, traceback.hidden] = [answer.traceback ?? "", !answer.traceback];
  if ("refused" in answer) throw new RequestError("refused", answer.refused, answer.setting);
  const { buffer, byteOffset, byteLength } = answer.bytes ?? {};
  return buffer ? new Uint8Array(buffer, byteOffset, byteLength) : null;
}

backend.packet = async (request, urgency, signal) => {
  const picture = pictureOf(request);
  // A slider that is let go asks again, which must not undo Stop.
  if (stopped && picture === latest) throw new RequestError("refused", STOPPED);
  if (stopped && urgency === "spare") return null;
  latest = picture;
  return ask({ ...request, spare: urgency === "spare" }, signal);
};
backend.takesSeveral = false;
backend.points = async (points) => new TextDecoder().decode((await ask({ points })) ?? undefined);

const holder = make("div", "", document.body);
const foot = make("div", "bv-root bv-bar bv-foot", document.body);
const unfold = button(foot, "More figures", () => {
  const whole = document.documentElement.classList.toggle("bv-whole");
  unfold.textContent = whole ? "Fewer figures" : "More figures";
});
unfold.className = "bv-unfold";
const progress = make("progress", "", foot, { hidden: true, ariaLabel: "Fitting" });
const stop = Object.assign(
  button(foot, "Stop", () => (stopped = true)),
  { hidden: true },
);
const traceback = make("pre", "bv-traceback", document.body, { hidden: true });

const stage = new Stage(holder, page, {
  given,
  publish(link) {
    clearTimeout(settling);
    settling = setTimeout(() => stage.arrived && !stage.drag.held && send({ link }), SETTLED);
  },
});
const resize = () => stage.scene.packet && send({ height: document.body.offsetHeight });
new ResizeObserver(resize).observe(document.body);
addEventListener("click", (event) => {
  if (event.target instanceof Element && event.target.closest("a")) event.preventDefault();
});
