// The parts of a scene, apart from charts.

import { ChartView } from "../charts/chart.js";
import { button, clamp, copySelected, download, make, setHtml } from "./dom.js";
import { resolve, shareOf } from "../charts/frames.js";
import { pixelAxes } from "../charts/plot.js";
import { sharesOf, Track } from "./track.js";

/** @import { LiveScene } from "./scene.js" */

class TextView {
  /** @param {Element} parent @param {LiveScene} scene @param {TextBlock} text */
  constructor(parent, scene, text) {
    this.scene = scene;
    this.text = text;
    this.element = make("div", "", parent);
  }

  /** @param {TextBlock} text */
  set(text) {
    this.text = text;
    this.element.className = `bv-text bv-${text.style}`;
    this.update();
  }

  update() {
    setHtml(this.element, resolve(this.text.parts, this.scene.positions).join(""));
  }
}

export class SliderView {
  /** @param {Element} parent @param {LiveScene} scene @param {SliderBlock} slider */
  constructor(parent, scene, slider) {
    this.scene = scene;
    this.slider = slider;
    const move = (/** @type {number} */ index) => scene.choose(this.slider.control.name, index);
    this.track = new Track(parent, { move, play: () => this.play() });
    this.element = this.track.element;
  }

  /** @param {SliderBlock} slider */
  set(slider) {
    this.slider = slider;
    this.element.hidden = slider.control.values.length < 2;
    this.element.classList.toggle("bv-fine", slider.places !== null);
  }

  chart() {
    return this.scene.charts().find(({ chart }) => chart.name === this.slider.along);
  }

  play() {
    const { control, seconds } = this.slider;
    if (this.scene.running === control.name) return this.scene.stop();
    // From the middle there would be little to see, unless the visitor paused there.
    if (this.scene.paused !== control.name) this.scene.move(control.name, 0);
    this.scene.run(control.name, control.values.length - 1, (position) => seconds?.[position] ?? 0);
  }

  update() {
    const { control, label, seconds } = this.slider;
    const places = this.slider.places ?? [...control.values.keys()];
    const axis = this.chart()?.axes().xaxis;
    this.track.show({
      label,
      labels: control.labels,
      shares: axis ? places.map((place) => shareOf(axis, place)) : sharesOf(places),
      index: this.scene.positions[control.name],
      playing: seconds && this.scene.running === control.name,
    });
  }

  /** Lays the track along its chart's axis, with its name on whichever side has room. */
  align() {
    const { element, track } = this;
    const plot = this.chart()?.plot;
    let side = "";
    if (plot?.data) {
      const { start, length } = pixelAxes(plot).xaxis;
      const own = element.getBoundingClientRect();
      const left = plot.getBoundingClientRect().left + start - own.left;
      const right = own.width - left - length;
      const needed =
        20 * this.scene.look.scale +
        [...track.head.children].reduce((sum, part) => sum + part.clientWidth + 10, 0);
      side = left > needed ? "left" : right > needed ? "right" : length > 450 ? "above" : "";
      element.style.setProperty("--left", `${left}px`);
      element.style.setProperty("--right", `${right}px`);
    }
    element.dataset.name = side;
  }
}

class ButtonView {
  /** @param {Element} parent @param {LiveScene} scene @param {ButtonBlock} block */
  constructor(parent, scene, block) {
    this.scene = scene;
    this.block = block;
    this.element = button(parent, "", () => {
      const { control, seconds } = this.block;
      const [position, target] = [scene.positions[control.name], this.target()];
      if (seconds && target > position)
        scene.run(control.name, target, () => seconds / (target - position));
      else scene.choose(control.name, target);
      // On a phone, what a guess reveals may lie under the window.
      const revealed = scene.charts().filter(({ chart }) => chart.hidden_until === control.name);
      const last = revealed.findLast(({ element }) => element.closest(".bv-page .bv-main"));
      if (last && last.plot.getBoundingClientRect().bottom > innerHeight)
        last.element.scrollIntoView({ behavior: "smooth", block: "center" });
    });
  }

  // Counted from where a running animation will end, so that quick clicks add up.
  target() {
    const { control, steps, multiple, to, toggles } = this.block;
    const { running, goal, positions } = this.scene;
    if (to !== null) return toggles && positions[control.name] === to ? 0 : to;
    const from = running === control.name ? goal : positions[control.name];
    return clamp(Math.floor((from + steps) / multiple) * multiple, 0, control.values.length - 1);
  }

  /** @param {ButtonBlock} block */
  set(block) {
    this.block = block;
    if (this.element.textContent !== block.label) this.element.textContent = block.label;
  }

  update() {
    const { control, to } = this.block;
    const position = this.scene.positions[control.name];
    this.element.ariaDisabled = String(to === null && this.target() === position);
    this.element.ariaPressed = to === null ? null : String(position === to);
  }
}

class ExportView {
  /** @param {Element} parent */
  constructor(parent) {
    this.element = make("details", "bv-export", parent);
    make("summary", "", this.element, {
      textContent: "The numbers, and the Python that gives them",
    });
    this.name = "";
    this.csv = "";
    const bar = make("div", "bv-bar", this.element);
    this.code = make("code", "", make("pre", "", this.element));
    const python = () => this.code.textContent ?? "";
    button(bar, "Download CSV", () => download(`${this.name}.csv`, this.csv, "text/csv"));
    button(bar, "Download Python", () =>
      download(`bvlab-${this.name}.py`, python(), "text/x-python"),
    );
    button(bar, "Copy Python", async () => {
      getSelection()?.selectAllChildren(this.code);
      this.status.textContent = await copySelected(python());
    });
    this.status = make("span", "", bar, { role: "status" });
  }

  /** @param {ExportBlock} numbers */
  set({ name, csv, python }) {
    [this.name, this.csv, this.status.textContent] = [name, csv, ""];
    this.code.textContent = python;
  }

  update() {}
}

/** Views are reused from one scene to the next, so that nothing flickers. */
export class Group {
  /** @param {Element} parent @param {LiveScene} scene */
  constructor(parent, scene) {
    this.scene = scene;
    this.element = make("div", "bv-blocks", parent);
    /** @type {BlockView[]} */
    this.children = [];
    /** @type {string[]} */
    this.kinds = [];
  }

  /** @param {RowBlock | BarBlock} block */
  set(block) {
    const items = block.is === "Row" ? block.charts : block.widgets;
    this.element.className = block.is === "Row" ? `bv-row bv-${block.size}` : "bv-bar";
    this.element.dataset.count = String(items.length);
    this.fill(items);
  }

  /** @param {Block[]} items */
  fill(items) {
    const changed = items.findIndex((item, index) => this.kinds[index] !== item.is);
    for (const view of this.children.splice(changed < 0 ? items.length : changed)) {
      view.remove?.();
      view.element.remove();
    }
    this.kinds = items.map((item) => item.is);
    items.forEach((item, index) => {
      this.children[index] ??= new VIEWS[item.is](this.element, this.scene, item);
      this.children[index].set(item);
    });
  }

  /** @param {string[]} changed */
  update(changed) {
    this.children.forEach((view) => view.update(changed));
  }

  remove() {
    this.fill([]);
  }
}

/** @type {Record<Block["is"], new (parent: Element, scene: LiveScene, block: any) => BlockView>} */
const VIEWS = {
  Chart: ChartView,
  Text: TextView,
  Slider: SliderView,
  Button: ButtonView,
  Export: ExportView,
  Row: Group,
  Bar: Group,
};
