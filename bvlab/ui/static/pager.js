// Moves through a lecture with buttons, the keyboard or a clicker.

import { button, make } from "./dom.js";

/** @import { LiveScene } from "./scene.js" */

/** @type {Record<string, number>} */
const FORWARD = {
  PageDown: 1,
  ArrowRight: 1,
  ArrowDown: 1,
  PageUp: -1,
  ArrowLeft: -1,
  ArrowUp: -1,
};

export class PagerView {
  /** @param {Element} parent @param {LiveScene} scene @param {PagerBlock} pager */
  constructor(parent, scene, pager) {
    this.scene = scene;
    this.pager = pager;
    this.number = 0;
    this.element = make("nav", "bv-bar bv-pager", parent, { ariaLabel: "Lecture steps" });
    this.back = button(this.element, "Previous", () => this.go(-1));
    this.count = make("span", "", this.element);
    this.next = button(this.element, "", () => this.go(1), "bv-primary");
    this.link = make("a", "", this.element, { textContent: "Open the full page" });
    this.listening = new AbortController();
    const { signal } = this.listening;
    addEventListener("keydown", (event) => this.press(event), { signal });
    // A slider that was dragged must not keep the clicker's arrow keys.
    addEventListener(
      "pointerup",
      ({ target }) =>
        target instanceof HTMLInputElement && target.type === "range" && target.blur(),
      { signal },
    );
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const inField =
      event.key.startsWith("Arrow") &&
      event.target instanceof Element &&
      event.target.matches("input, textarea, select");
    if (!(event.key in FORWARD) || modified || inField || document.querySelector("dialog[open]"))
      return;
    event.preventDefault();
    this.go(FORWARD[event.key]);
  }

  unrevealed() {
    return this.scene.positions[this.pager.reveal] === 0;
  }

  /** @param {number} by */
  go(by) {
    const { pages } = this.scene.host;
    if (by > 0 && pages?.number() === this.number && this.unrevealed())
      this.scene.choose(this.pager.reveal, 1);
    else pages?.turn(by);
  }

  /** @param {PagerBlock} pager */
  set(pager) {
    this.pager = pager;
    this.number = this.scene.host.pages?.number() ?? 1;
  }

  update() {
    const { pages } = this.scene.host;
    if (!pages) return;
    this.count.textContent = `${this.number} of ${pages.count}`;
    this.back.ariaDisabled = String(this.number === 1);
    this.next.textContent = this.unrevealed() ? "Reveal" : "Next";
    this.next.ariaDisabled = String(this.number === pages.count && !this.unrevealed());
    this.link.href = `./${this.pager.page}?${new URLSearchParams({ ...this.pager.parameters, ...pages.link() })}`;
  }

  remove() {
    this.listening.abort();
  }
}
