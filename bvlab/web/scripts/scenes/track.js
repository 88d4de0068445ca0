// A slider whose stops may lie unevenly along its track.

import { button, clamp, make, nearest } from "./dom.js";

const LENGTH = 1000;

/** @param {number[]} places */
export function sharesOf(places) {
  const [first, last] = [places[0], places[places.length - 1]];
  return places.map((place) => (last === first ? 0.5 : (place - first) / (last - first)));
}

export class Track {
  /** @param {Element} parent @param {{move(index: number): void, play(): void}} actions */
  constructor(parent, { move, play }) {
    this.element = make("div", "bv-slider", parent);
    this.head = make("div", "bv-head", this.element);
    this.button = button(this.head, "", play, "bv-play");
    this.name = make("span", "bv-name", this.head);
    this.reading = make("span", "bv-reading", this.head);
    this.input = make("input", "", this.element, { type: "range", min: "0", max: String(LENGTH) });
    /** @type {number[]} */
    this.stops = [];
    this.index = 0;
    this.dragged = false;
    this.input.addEventListener("pointerdown", () => (this.dragged = true));
    for (const type of ["pointerup", "pointercancel", "keydown"]) {
      this.input.addEventListener(type, () => (this.dragged = false));
    }
    this.input.oninput = () => {
      const value = Number(this.input.value);
      let index = nearest(this.stops.map((stop) => Math.abs(stop - value)));
      // An arrow key or a screen reader moves the handle by a hair, and means one stop.
      if (index === this.index && !this.dragged) index += Math.sign(value - this.stops[index]);
      index = clamp(index, 0, this.stops.length - 1);
      this.input.value = String(this.stops[index]);
      if (index !== this.index) move((this.index = index));
    };
  }

  /**
   * @param {object} slider
   * @param {string} slider.label
   * @param {string[]} slider.labels
   * @param {number[]} slider.shares
   * @param {number} slider.index
   * @param {boolean | null} slider.playing null if there is no Play
   */
  show({ label, labels, shares, index, playing }) {
    this.stops = shares.map((share) => Math.round(LENGTH * clamp(share, 0, 1)));
    this.index = index;
    this.input.value = String(this.stops[index]);
    if (this.name.textContent !== label) this.input.ariaLabel = this.name.textContent = label;
    if (this.reading.textContent !== labels[index])
      this.input.ariaValueText = this.reading.textContent = labels[index];
    // As wide as its longest text, so that the track holds still.
    this.reading.style.minWidth = `${0.9 * Math.max(...labels.map((text) => text.length))}ch`;
    this.button.hidden = playing === null;
    this.button.classList.toggle("bv-playing", Boolean(playing));
    this.button.title = this.button.ariaLabel = `${playing ? "Pause" : "Play"}: ${label}`;
  }
}
