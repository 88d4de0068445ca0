// Gets packets, one at a time. The latest wish wins, and idle time goes to the likely next ones.

import { backend, pictureOf, RequestError } from "./backend.js";
import { unpack } from "../scenes/packet.js";

const KEPT_BYTES = 100e6;
/** Milliseconds until a preview is asked for beside the exact picture. */
const PATIENCE = 300;

/** Packets by picture, with the last used at the end. They outlive a page. @type {Map<string, Packet>} */
const cache = new Map();

/** @param {SceneRequest} sceneRequest */
function cached(sceneRequest) {
  const packet = cache.get(pictureOf(sceneRequest));
  return packet && (sceneRequest.draft || !packet.draft) ? packet : undefined;
}

/** @param {string} picture @param {Packet} packet */
function keep(picture, packet) {
  cache.delete(picture);
  cache.set(picture, packet);
  let weight = [...cache.values()].reduce((sum, each) => sum + each.weight, 0);
  for (const [oldest, each] of cache) {
    if (weight <= KEPT_BYTES || oldest === picture) return;
    weight -= each.weight;
    cache.delete(oldest);
  }
}

/** @param {SceneRequest} sceneRequest @param {Urgency} urgency @param {AbortSignal} signal */
async function request(sceneRequest, urgency, signal) {
  const bytes = await backend.packet(sceneRequest, urgency, signal);
  return bytes && unpack(bytes);
}

/** @type {Map<string, Promise<Packet | null>>} */
const fetching = new Map();

/** A picture that is not to be shown yet. It fails with a `RequestError`. @param {SceneRequest} sceneRequest */
export async function fetchAhead(sceneRequest) {
  const picture = pictureOf(sceneRequest);
  if (cached(sceneRequest)) return cached(sceneRequest);
  try {
    if (!fetching.has(picture))
      fetching.set(picture, request(sceneRequest, "needed", new AbortController().signal));
    const packet = await fetching.get(picture);
    if (packet && !cached(sceneRequest)) keep(picture, packet);
    return packet;
  } catch (error) {
    throw error instanceof RequestError ? error : new RequestError("offline");
  } finally {
    fetching.delete(picture);
  }
}

export class Source {
  /**
   * @param {(packet: Packet, wanted: boolean) => void} onPacket `wanted` is false for a stop already passed
   * @param {() => void} onChange called when `failure` changes
   */
  constructor(onPacket, onChange) {
    this.onPacket = onPacket;
    this.onChange = onChange;
    /** @type {SceneRequest | null} */
    this.wanted = null;
    /** Whether a slider is held, and the stops that it has passed since the last picture. */
    this.held = false;
    /** @type {string[]} */
    this.passed = [];
    /** @type {SceneRequest[]} */
    this.spares = [];
    /** @type {{sceneRequest: SceneRequest, abort: AbortController} | null} */
    this.flight = null;
    /** @type {RequestError | null} */
    this.failure = null;
    this.failures = 0;
    this.retry = 0;
  }

  /** @param {SceneRequest} sceneRequest @param {SceneRequest[]} spares */
  want(sceneRequest, spares = [], held = false) {
    Object.assign(this, { wanted: sceneRequest, spares, held });
    const picture = pictureOf(sceneRequest);
    this.passed = held ? [...this.passed, picture] : [];
    const packet = cache.get(picture);
    if (packet) this.deliver(picture, packet);
    if (cached(sceneRequest)) this.report(null);
    else if (this.flight && !this.worthWaitingFor(this.flight.sceneRequest, sceneRequest))
      this.flight.abort.abort();
    this.next();
  }

  /** @param {SceneRequest} sceneRequest @param {SceneRequest} wanted */
  worthWaitingFor(sceneRequest, wanted) {
    if (pictureOf(sceneRequest) === pictureOf(wanted)) return true;
    // A drag that gave up on each stop for the next would never show one.
    return this.passed.includes(pictureOf(sceneRequest)) && sceneRequest.draft === wanted.draft;
  }

  /** @param {SceneRequest[]} spares */
  expect(spares) {
    this.spares = spares;
    if (!this.retry) this.next();
  }

  /** @param {string} picture @param {Packet} packet */
  deliver(picture, packet) {
    keep(picture, packet);
    const wanted = this.wanted !== null && picture === pictureOf(this.wanted);
    const place = this.passed.lastIndexOf(picture);
    this.passed.splice(0, place + 1);
    if (wanted || place >= 0) this.onPacket(packet, wanted);
  }

  /** @param {RequestError | null} failure */
  report(failure) {
    this.failures = failure ? this.failures + 1 : 0;
    this.failure = failure;
    this.onChange();
  }

  async next() {
    clearTimeout(this.retry);
    this.retry = 0;
    const sceneRequest = this.wanted && [this.wanted, ...this.spares].find((each) => !cached(each));
    if (this.flight || !sceneRequest) return;
    const spare = sceneRequest !== this.wanted;
    const { abort } = (this.flight = { sceneRequest, abort: new AbortController() });
    /** @type {number | null} */
    let pause = 0;
    const late = setTimeout(() => this.preview(sceneRequest, abort.signal), PATIENCE);
    try {
      const packet = await request(
        sceneRequest,
        spare ? "spare" : this.held ? "passing" : "needed",
        abort.signal,
      );
      if (packet) {
        // Or it would be fetched for ever, if it does not fit in the cache beside the others.
        this.spares = this.spares.filter((each) => each !== sceneRequest);
        this.deliver(pictureOf(sceneRequest), packet);
        this.report(null);
      } else if (spare) this.spares = [];
      else if (this.held) pause = 120;
    } catch (error) {
      if (spare && !abort.signal.aborted) this.spares = [];
      else if (!abort.signal.aborted && sceneRequest === this.wanted) {
        this.report(error instanceof RequestError ? error : new RequestError("offline"));
        // At random, so that a whole class does not come back in step.
        pause =
          sceneRequest !== this.wanted
            ? 0
            : this.failure?.kind === "refused"
              ? null
              : Math.min(400 * this.failures, 2000) * (1 + Math.random() / 2);
      }
    }
    clearTimeout(late);
    this.flight = null;
    if (pause) this.retry = setTimeout(() => this.next(), pause);
    else if (pause === 0) this.next();
  }

  /** While an exact picture keeps the visitor waiting, asks for a rough one. @param {SceneRequest} exact @param {AbortSignal} signal */
  async preview(exact, signal) {
    const picture = pictureOf(exact);
    const isDue = () => this.wanted && pictureOf(this.wanted) === picture && !cache.has(picture);
    if (!backend.takesSeveral || exact.draft || !isDue()) return;
    const packet = await request({ ...exact, draft: true }, "needed", signal).catch(() => null);
    if (packet?.draft && isDue()) this.deliver(picture, packet);
  }

  close() {
    this.wanted = null;
    clearTimeout(this.retry);
    this.flight?.abort.abort();
  }
}
