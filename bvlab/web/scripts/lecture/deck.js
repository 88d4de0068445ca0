// A lecture: an article to scroll through, or on a projector, one step at a time.

import { RequestError } from "../page/backend.js";
import { make, setHtml, withImages } from "../scenes/dom.js";
import { indexOf, Link } from "../page/link.js";
import { readLook } from "../charts/look.js";
import { fetchAhead } from "../page/source.js";
import { offerHandout } from "./handout.js";
import { StepView } from "./step.js";
import { Tools } from "../page/tools.js";

/** @typedef {{step: StepView, beat: number}} Place */

/** @type {Record<string, number>} */
const FORWARD = {
  PageDown: 1,
  ArrowRight: 1,
  ArrowDown: 1,
  PageUp: -1,
  ArrowLeft: -1,
  ArrowUp: -1,
};
/** Presses add up for this many milliseconds while a picture is on its way. Later ones are impatience. */
const PATIENCE = 500;
const FAILURE_MESSAGES = {
  offline: "No connection to the server. Press again when it is back.",
  busy: "The server is busy. Press again in a moment.",
  refused: "",
};

export class Deck {
  /** @param {Element} parent @param {Lecture} lecture */
  constructor(parent, lecture) {
    this.lecture = this.page = lecture;
    this.listening = new AbortController();
    const { signal } = this.listening;
    this.link = new Link(null);
    this.element = make("article", "bv-root bv-deck", parent);
    this.header = make("header", "bv-header", this.element);
    this.title = make("h1", "", this.header);
    this.status = make("div", "bv-status", this.element, { role: "status" });
    make("div", "bv-words bv-introduction", this.element, {
      innerHTML: withImages(lecture.introduction),
    });
    this.element.classList.toggle("bv-one-figure", lecture.one_figure);
    if (lecture.remarks.length) {
      const remarks = make("details", "bv-remarks", this.element);
      make("summary", "", remarks, {
        textContent: "Some of this file is not shown as it was written",
      });
      for (const textContent of lecture.remarks) make("p", "", remarks, { textContent });
    }
    this.steps = lecture.steps.map((step, index) => new StepView(this, step, index));
    this.active = this.steps[0];
    /** Where the presses so far lead, until its picture has come. @type {(Place & {since: number}) | null} */
    this.heading = null;
    this.projecting = this.link.projecting();
    this.tools = new Tools(this.header, this, signal);
    offerHandout(lecture, signal);
    this.link.follow(
      () => (this.link.read(), this.tools.project(this.link.projecting()), this.open()),
      signal,
    );
    addEventListener("keydown", (event) => this.press(event), { signal });
    addEventListener("scroll", () => this.followScroll(), { signal, capture: true });
    addEventListener("resize", () => this.measure(), { signal });
    // A slider that was dragged, or a list that was chosen from, must not keep the clicker's arrow keys.
    addEventListener(
      "pointerup",
      ({ target }) =>
        target instanceof HTMLInputElement && target.type === "range" && target.blur(),
      { signal },
    );
    addEventListener(
      "change",
      ({ target }) => this.projecting && target instanceof HTMLSelectElement && target.blur(),
      { signal },
    );
    /** The step that was last scrolled to. It stays put while the figures above it arrive. @type {StepView | null} */
    this.landed = null;
    for (const type of ["wheel", "touchstart", "pointerdown", "keydown"])
      addEventListener(type, () => (this.landed = null), { signal, capture: true, passive: true });
    this.growth = new ResizeObserver(
      () => this.landed === this.active && this.scrollTo(this.active),
    );
    this.growth.observe(this.element);
    this.open();
  }

  get scene() {
    return this.active.mount().scene;
  }

  get drag() {
    return this.active.mount().drag;
  }

  get form() {
    return this.active.mount().form;
  }

  /** Goes to the place that the address names. */
  open() {
    const given = this.link.opened ?? {};
    const numbers = this.steps.map(({ index }) => index + 1);
    const step = this.steps[indexOf(numbers, given.step)] ?? this.steps[0];
    // Links from 0.1.0 have no beat, but say whether the answer was out.
    const beat = given.beat ?? String(given.reveal === "1" ? step.step.answer : 0);
    step.unmount();
    step.mount({ ...given, beat });
    this.activate(step, true);
    if (step.index) this.scrollTo(step);
  }

  /** @param {StepView} step */
  activate(step, anew = false) {
    if (step === this.active && !anew) return;
    const before = step === this.active ? undefined : this.active.stage?.scene;
    if (before && this.lecture.one_figure) step.stage?.scene.glideFrom(before);
    [this.active, step.visited] = [step, true];
    for (const each of this.steps) {
      const ahead = each.index - step.index;
      each.element.classList.toggle("bv-present", ahead === 0);
      each.element.classList.toggle("bv-coming", ahead === 1);
      if (ahead >= 0 ? ahead <= 1 + Number(!this.projecting) : ahead === -1 && !this.projecting)
        each.mount();
    }
    this.measure();
    this.publish();
    this.lookAhead();
  }

  lookAhead() {
    const next = this.beside({ step: this.active, beat: this.active.beat() }, 1);
    for (const place of [next, next && this.beside(next, 1)])
      if (place) fetchAhead(place.step.sceneRequest(place.beat)).catch(() => {});
  }

  /** @param {Place} place @param {number} by @returns {Place | undefined} */
  beside({ step, beat }, by) {
    if (step.beats[beat + by]) return { step, beat: beat + by };
    const other = this.steps[step.index + by];
    return (
      other && {
        step: other,
        beat: by > 0 ? 0 : other.visited ? other.beat() : other.beats.length - 1,
      }
    );
  }

  /** One press. Nothing moves until its picture is here, so one that gets no answer is dropped. @param {number} by */
  async go(by, from = this.active) {
    const since = this.heading?.since ?? performance.now();
    const place = this.beside(this.heading ?? { step: from, beat: from.beat() }, by);
    if (!place || performance.now() - since > PATIENCE) return;
    const heading = (this.heading = { ...place, since });
    const { step, beat } = place;
    const asLeft = step.visited && step.index < from.index && beat === step.beat();
    this.tell("computing");
    const failure = asLeft || (await fetchAhead(step.sceneRequest(beat)).catch((error) => error));
    if (this.heading !== heading) return;
    this.heading = null;
    if (failure instanceof RequestError)
      return this.tell(failure.kind, FAILURE_MESSAGES[failure.kind] || failure.message);
    this.tell("ready");
    if (!asLeft) step.mount().play(step.beats[beat], step === this.active);
    const focused = from.element.contains(document.activeElement);
    this.activate(step, true);
    if (step === from) return;
    this.scrollTo(step);
    if (focused) (by > 0 ? step.next : step.back).focus({ preventScroll: true });
  }

  /** @param {string} state */
  tell(state, text = "") {
    [this.element.dataset.state, this.status.textContent] = [state, text];
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, target } = event;
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const inField =
      key.startsWith("Arrow") && target instanceof Element && target.matches("input, select");
    const scrolls = !this.projecting && ["ArrowUp", "ArrowDown"].includes(key);
    if (
      !(key in FORWARD) ||
      modified ||
      inField ||
      scrolls ||
      document.querySelector("dialog[open]")
    )
      return;
    event.preventDefault();
    // A click on a chart gives the page's scroller the focus, and a key would then outline it.
    if (target instanceof HTMLElement && target.contains(this.element)) target.blur();
    if (!this.scrollWithin(FORWARD[key])) this.go(FORWARD[key]);
  }

  /** On a projector, a step that is too long even in smaller text is scrolled through. @param {number} by */
  scrollWithin(by) {
    const { words, step } = this.active;
    if (!this.projecting || !step.wordy) return false;
    const before = words.scrollTop;
    words.scrollBy(0, 0.8 * by * words.clientHeight);
    return Math.abs(words.scrollTop - before) > 2;
  }

  /** @param {StepView} step */
  scrollTo(step) {
    this.landed = step;
    (this.projecting ? this.element : step.element).scrollIntoView();
  }

  followScroll() {
    const { top, bottom } = this.active.element.getBoundingClientRect();
    const line = 0.4 * innerHeight;
    if (this.projecting || (top <= line && bottom > line)) return;
    this.activate(
      this.steps.findLast(({ element }) => element.getBoundingClientRect().top <= line) ??
        this.steps[0],
    );
  }

  /** On a projector, the figure gets what the headline and the buttons leave of the window. */
  measure() {
    setHtml(this.title, this.projecting ? this.active.step.heading : this.lecture.heading);
    const around = this.header.offsetHeight + this.active.pager.offsetHeight;
    this.element.style.setProperty("--deck-header", `${this.header.offsetHeight}px`);
    this.element.style.setProperty("--around", `calc(${around}px + 1.2rem)`);
    this.active.fitWords();
  }

  publish() {
    if (!this.active.stage?.link.opened) this.link.write(this.active.link());
  }

  restyle() {
    readLook(this.element, this.lecture.colours);
    this.steps.forEach((step) => (step.stage?.restyle(), step.update()));
    if (this.projecting === this.link.projecting()) return;
    this.projecting = this.link.projecting();
    this.activate(this.active, true);
    this.scrollTo(this.active);
  }

  remove() {
    this.listening.abort();
    this.growth.disconnect();
    this.heading = null;
    this.steps.forEach((step) => step.unmount());
    this.element.remove();
  }
}
