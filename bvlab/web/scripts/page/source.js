// Gets packets, one at a time. The latest wish wins, and idle time goes to the likely next ones.

import { backend, pictureOf, Trouble } from "./backend.js";
import { unpack } from "../scenes/packet.js";

const KEPT_BYTES = 100e6;

/** Packets by picture, with the last used at the end. They outlive a page. @type {Map<string, Packet>} */
const cache = new Map();

/** @param {Order} order */
function cached(order) {
  const packet = cache.get(pictureOf(order));
  return packet && (order.draft || !packet.draft) ? packet : undefined;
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

/** @param {Order} order @param {Urgency} urgency @param {AbortSignal} signal */
async function request(order, urgency, signal) {
  const bytes = await backend.packet(order, urgency, signal);
  return bytes && unpack(bytes);
}

/** @type {Map<string, Promise<Packet | null>>} */
const fetching = new Map();

/** A picture that is not to be shown yet. It fails with a `Trouble`. @param {Order} order */
export async function fetchAhead(order) {
  const picture = pictureOf(order);
  if (cached(order)) return cached(order);
  try {
    if (!fetching.has(picture))
      fetching.set(picture, request(order, "needed", new AbortController().signal));
    const packet = await fetching.get(picture);
    if (packet && !cached(order)) keep(picture, packet);
    return packet;
  } catch (error) {
    throw error instanceof Trouble ? error : new Trouble("offline");
  } finally {
    fetching.delete(picture);
  }
}

export class Source {
  /**
   * @param {(packet: Packet, wanted: boolean) => void} onPacket `wanted` is false for a stop already passed
   * @param {() => void} onChange called when `trouble` changes
   */
  constructor(onPacket, onChange) {
    this.onPacket = onPacket;
    this.onChange = onChange;
    /** @type {Order | null} */
    this.wanted = null;
    /** Whether a slider is held, and the stops that it has passed since the last picture. */
    this.held = false;
    /** @type {string[]} */
    this.passed = [];
    /** @type {Order[]} */
    this.spares = [];
    /** @type {{order: Order, abort: AbortController} | null} */
    this.flight = null;
    /** @type {Trouble | null} */
    this.trouble = null;
    this.failures = 0;
    this.retry = 0;
  }

  /** @param {Order} order @param {Order[]} spares */
  want(order, spares = [], held = false) {
    Object.assign(this, { wanted: order, spares, held });
    const picture = pictureOf(order);
    this.passed = held ? [...this.passed, picture] : [];
    const packet = cache.get(picture);
    if (packet) this.deliver(picture, packet);
    if (cached(order)) this.report(null);
    else if (this.flight && !this.worthWaitingFor(this.flight.order, order))
      this.flight.abort.abort();
    this.next();
  }

  /** @param {Order} order @param {Order} wanted */
  worthWaitingFor(order, wanted) {
    if (pictureOf(order) === pictureOf(wanted)) return true;
    // A drag that gave up on each stop for the next would never show one.
    return this.passed.includes(pictureOf(order)) && order.draft === wanted.draft;
  }

  /** @param {Order[]} spares */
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

  /** @param {Trouble | null} trouble */
  report(trouble) {
    this.failures = trouble ? this.failures + 1 : 0;
    this.trouble = trouble;
    this.onChange();
  }

  async next() {
    clearTimeout(this.retry);
    this.retry = 0;
    const order = this.wanted && [this.wanted, ...this.spares].find((each) => !cached(each));
    if (this.flight || !order) return;
    const spare = order !== this.wanted;
    const { abort } = (this.flight = { order, abort: new AbortController() });
    /** @type {number | null} */
    let pause = 0;
    try {
      const packet = await request(
        order,
        spare ? "spare" : this.held ? "passing" : "needed",
        abort.signal,
      );
      if (packet) {
        // Or it would be fetched for ever, if it does not fit in the cache beside the others.
        this.spares = this.spares.filter((each) => each !== order);
        this.deliver(pictureOf(order), packet);
        this.report(null);
      } else if (spare) this.spares = [];
      else if (this.held) pause = 120;
    } catch (error) {
      if (spare && !abort.signal.aborted) this.spares = [];
      else if (!abort.signal.aborted && order === this.wanted) {
        this.report(error instanceof Trouble ? error : new Trouble("offline"));
        // At random, so that a whole class does not come back in step.
        pause =
          order !== this.wanted
            ? 0
            : this.trouble?.kind === "refused"
              ? null
              : Math.min(400 * this.failures, 2000) * (1 + Math.random() / 2);
      }
    }
    this.flight = null;
    if (pause) this.retry = setTimeout(() => this.next(), pause);
    else if (pause === 0) this.next();
  }

  close() {
    this.wanted = null;
    clearTimeout(this.retry);
    this.flight?.abort.abort();
  }
}
