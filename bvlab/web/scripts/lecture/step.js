// One step of a lecture: its words, its live figure, and the buttons that move on from it.

import { button, make, withImages } from "../scenes/dom.js";
import { filled, indexOf, search } from "../page/link.js";
import { Stage } from "../page/stage.js";

/** @import { Deck } from "./deck.js" */

const SLIDE_SIZES = ["2rem", "1.8rem", "1.6rem", "1.45rem", "1.3rem"];

export class StepView {
  /** @param {Deck} deck @param {Step} step @param {number} index */
  constructor(deck, step, index) {
    this.deck = deck;
    this.step = step;
    this.index = index;
    this.beats = step.page.views;
    this.element = make("section", "bv-step", deck.element, { ariaLabel: step.headline });
    this.element.classList.toggle("bv-wordy", step.wordy);
    const words = (this.words = make("div", "bv-words", this.element));
    words.addEventListener("load", () => this.fitWords(), true);
    make("h2", "", words, { innerHTML: withImages(step.heading) });
    make("div", "", words, { innerHTML: withImages(step.text) });
    const notes = make("details", "", words, { hidden: !step.notes });
    make("summary", "", notes, { textContent: "Notes for the speaker" });
    make("div", "", notes, { innerHTML: withImages(step.notes) });
    const side = make("div", "bv-side", this.element);
    this.figure = make("div", "bv-figure", side);
    if (step.wordy) new ResizeObserver(() => this.fitWords()).observe(this.figure);
    this.pager = make("nav", "bv-bar bv-pager", side, { ariaLabel: `Step ${index + 1}` });
    this.back = button(this.pager, "Previous", () => deck.go(-1, this));
    this.count = make("span", "", this.pager);
    this.next = button(this.pager, "", () => deck.go(1, this), "bv-primary");
    this.full = make("a", "", this.pager, {
      textContent: "Open the full page",
      hidden: !this.beats[0].full,
    });
    /** @type {Stage | null} */
    this.stage = null;
    /** Whether it has been the present step, and so has a state to come back to. */
    this.visited = false;
    for (const type of ["pointerdown", "focusin"])
      this.element.addEventListener(type, () => deck.activate(this));
    this.update();
  }

  /** Gives it a figure, unless it has one. @param {Query} given */
  mount(given = {}) {
    const publish = () => {
      this.update();
      if (this.deck.active === this) this.deck.publish();
    };
    return (this.stage ??= new Stage(this.figure, this.step.page, { given, publish }));
  }

  /** A slide of text alone gets the largest size at which it fits, down to one that can be read. */
  fitWords() {
    const { words } = this;
    for (const size of this.step.wordy && this.deck.projecting ? SLIDE_SIZES : [""]) {
      words.style.fontSize = size;
      if (words.scrollHeight <= words.clientHeight + 1) return;
    }
  }

  unmount() {
    this.stage?.remove();
    this.stage = null;
  }

  beat() {
    return Math.max(
      indexOf(
        this.beats.map(({ key }) => key),
        this.stage?.link.view()?.key,
      ),
      0,
    );
  }

  /** A beat's picture as it is written. @param {number} beat @returns {SceneRequest} */
  sceneRequest(beat) {
    const { key, settings } = this.beats[beat];
    const query = Object.fromEntries(settings.map((each) => [each.name, each.default]));
    return { path: `${this.step.page.key}/${key}`, query, draft: false };
  }

  /** Only what the visitor changed, so that after an edit of the file its link shows the edit. @returns {Query} */
  link() {
    const { values = {}, scene } = this.stage ?? {};
    const { query } = this.sceneRequest(this.beat());
    const starts = Object.values(scene?.packet?.controls ?? {}).map(({ name, values, start }) => [
      name,
      String(values[start]),
    ]);
    const written = { ...query, ...Object.fromEntries(starts) };
    const now = {
      ...this.stage?.link.settings(),
      ...values,
      ...scene?.link(),
    };
    const changed = this.stage?.asked
      ? Object.entries(now).filter(([name, value]) => value !== written[name])
      : [];
    return {
      step: String(this.index + 1),
      beat: String(this.beat()),
      ...Object.fromEntries(changed),
    };
  }

  update() {
    const [beat, { steps }] = [this.beat(), this.deck.lecture];
    const dots =
      this.beats.length > 1 ? this.beats.map((_, each) => (each > beat ? "○" : "●")) : [];
    this.count.textContent = `${this.index + 1} of ${steps.length} ${dots.join("")}`;
    this.back.ariaDisabled = String(!this.index && !beat);
    this.next.textContent = this.beats[beat + 1]?.label ?? "Next";
    this.next.ariaDisabled = String(this.index === steps.length - 1 && !this.beats[beat + 1]);
    const { full } = this.beats[beat];
    if (!full || !this.stage) return;
    const own = Object.entries(this.stage.scene.link());
    const controls = Object.fromEntries(own.filter(([name]) => !/^(hidden$|beside )/.test(name)));
    const projector = this.deck.link.projecting() ? "1" : "";
    this.full.href = `./${full.address}?${search(filled({ ...full.link, ...this.stage.values, ...controls, projector }))}`;
  }
}
