// A live scene: it holds the positions of its controls, and redraws what follows them.

import { Group, SliderView } from "./blocks.js";
import { ChartView } from "../charts/chart.js";
import { partsOf } from "./figure.js";
import { readLook } from "../charts/look.js";
import { Pointer } from "../charts/pointer.js";

/** What is out of sight is drawn once nothing has changed for this many milliseconds. */
const QUIET = 150;
/** The milliseconds that a beat takes to move its controls. */
const GLIDE = 800;

/** @param {BlockView} view @returns {BlockView[]} */
function descendants(view) {
  return view.children?.flatMap((child) => [child, ...descendants(child)]) ?? [];
}

export class LiveScene {
  /** @param {HTMLElement} element @param {Host} host */
  constructor(element, host) {
    this.element = element;
    this.host = host;
    this.root = new Group(element, this);
    /** @type {Packet | undefined} */
    this.packet = undefined;
    /** @type {Positions} */
    this.positions = {};
    /** @type {Look} */
    this.look = { shades: {}, weight: 1, scale: 1 };
    /** Axes by chart, while they are held still. @type {Map<string, Layout> | null} */
    this.heldAxes = null;
    /** @type {Map<string, ReturnType<ChartView["ghosts"]>> | null} */
    this.ghosts = null;
    /** The control that is playing, its last step, and one that was stopped on the way. */
    this.running = "";
    this.goal = 0;
    this.paused = "";
    this.animation = 0;
    /** Where the controls are gliding to. @type {Positions | null} */
    this.goals = null;
    this.quiet = 0;
    this.work = Promise.resolve();
    this.pointer = new Pointer(this);
    this.resizes = new ResizeObserver(() => this.fit());
  }

  charts() {
    return descendants(this.root).filter((view) => view instanceof ChartView);
  }

  /** @param {Packet} packet @param {boolean} glides whether the controls are seen to move */
  show(packet, glides = false) {
    const [first, before] = [!this.packet, this.packet?.controls[this.running]];
    const [from, earlier] = [this.positions, this.packet?.controls ?? {}];
    this.goals = null;
    if (glides) this.stop();
    this.packet = packet;
    const controls = Object.values(packet.controls);
    this.positions = Object.fromEntries(
      controls.map((control) => [control.name, this.host.recall(control)]),
    );
    controls.forEach((control) => this.settle(control));
    if (String(before?.values) !== String(packet.controls[this.running]?.values)) this.stop();
    if (glides) this.glide(earlier, from);
    if (first) this.look = readLook(this.element, packet.colours);
    this.root.fill([...packet.blocks, ...packet.below]);
    this.root.update([]);
    this.fit();
    return this.paint();
  }

  /** The main rows get what the rest of the first screen leaves of the window. */
  fit() {
    if (!this.packet) return;
    const blocks = this.root.children
      .slice(0, this.packet.blocks.length)
      .map((view) => view.element);
    const main = blocks.filter((block) => block.matches(".bv-main"));
    const rest = [
      ...this.element.querySelectorAll(":scope > .bv-top"),
      ...blocks.filter((block) => !main.includes(block)),
    ];
    /** @param {Element[]} parts */
    const heightOf = (parts) => {
      const height = parts.reduce((sum, block) => sum + block.getBoundingClientRect().height, 0);
      return `calc(${Math.ceil(height)}px + ${parts.length + main.length} * var(--gap))`;
    };
    this.element.style.setProperty("--taken", heightOf(rest));
    this.element.style.setProperty("--main-rows", String(main.length || 1));
    this.root.children.forEach(({ element }, index) =>
      element.classList.toggle("bv-below", index >= blocks.length),
    );
    // On a phone the texts come later, and only the controls share the window with the charts.
    const controls = rest.filter(
      (block) => !block.matches(".bv-text, .bv-row, :has(.bv-equation)"),
    );
    this.element.style.setProperty("--controls", heightOf(controls));
    // What sticks has to know how much sticks above it.
    const [form, sliders] = [".bv-form", ".bv-sliders"].map((name) =>
      this.element.querySelector(name)?.getBoundingClientRect(),
    );
    if (form && sliders) {
      const scrolls =
        sliders.bottom > form.bottom - 3
          ? sliders.top - form.top
          : sliders.height
            ? 0
            : form.height;
      this.element.style.setProperty("--above-sliders", `${scrolls}px`);
      this.element.style.setProperty("--sheet", `${form.height}px`);
      this.element.style.setProperty("--form", `${form.height - scrolls}px`);
    }
    rest.forEach((block) => this.resizes.observe(block));
  }

  /** For a new size, theme, ghost or set of axes. */
  restyle() {
    if (!this.packet || !this.element.isConnected) return;
    this.look = readLook(this.element, this.packet.colours);
    this.charts().forEach((chart) => (chart.stale = null));
    this.root.update([]);
    this.paint();
  }

  /** Draws what is in view now, and the rest when there is time. */
  paint(everything = false) {
    clearTimeout(this.quiet);
    this.element.dataset.drawn = "false";
    // Drawing is asynchronous, and two drawings must not overlap.
    this.work = this.work
      .then(async () => {
        if (!this.element.isConnected) return;
        const stale = this.charts().filter((chart) => chart.stale?.size !== 0);
        const due = everything ? stale.slice(0, 1) : stale.filter((chart) => chart.inView());
        const before = due.map((chart) => chart.drawnAs);
        for (const chart of due) await chart.draw();
        due.forEach((chart) => chart.overlays.forEach((overlay) => overlay.show()));
        this.pointer.show();
        if (due.some((chart, index) => chart.drawnAs !== before[index])) {
          for (const view of descendants(this.root)) if (view instanceof SliderView) view.align();
        }
        if (due.length && !everything)
          this.element.dataset.paints = String(Number(this.element.dataset.paints ?? 0) + 1);
        clearTimeout(this.quiet);
        if (due.length === stale.length) this.element.dataset.drawn = String(!this.goals);
        else if (!this.heldAxes)
          this.quiet = setTimeout(() => this.paint(true), everything ? 0 : QUIET);
      })
      .catch((error) => console.error(error));
    return this.work;
  }

  /** Keeps the axes as they are, and leaves a ghost of the present picture. */
  hold() {
    const charts = this.charts();
    this.heldAxes = new Map(charts.map(({ chart }) => [chart.name, chart.layout]));
    this.ghosts = new Map(charts.map((view) => [view.chart.name, view.ghosts()]));
  }

  /** The held axes that another picture's are over `factor` times as long as. @param {Packet} packet */
  outgrown(packet, factor = 1) {
    /** @param {Axis} axis */
    const length = ({ range }) => Math.abs(range[1] - range[0]);
    return partsOf(packet).flatMap((chart) => {
      const held = chart.is === "Chart" && this.heldAxes?.get(chart.name);
      if (!held) return [];
      return /** @type {const} */ (["xaxis", "yaxis"])
        .filter((axis) => length(chart.layout[axis]) > factor * length(held[axis]))
        .map((axis) => ({ chart, held, axis }));
    });
  }

  /** Widens the held axes to those of another picture. @param {Packet} packet */
  makeRoomFor(packet) {
    for (const { chart, held, axis } of this.outgrown(packet))
      this.heldAxes?.set(chart.name, {
        ...(this.heldAxes.get(chart.name) ?? held),
        [axis]: chart.layout[axis],
      });
  }

  /** The visitor takes over from any animation. @param {string} name @param {number} position */
  choose(name, position) {
    this.stop();
    this.paused = "";
    this.move(name, position);
  }

  /** Pointing at a part stops no animation, and withdraws no guess. @param {string} name @param {number} position */
  point(name, position) {
    if (this.positions[name] !== position) this.move(name, position, false);
  }

  /** @param {string} name @param {number} position */
  move(name, position, lapses = true) {
    const moved = Object.values(this.packet?.controls ?? {}).filter(
      (each) => each.name === name || each.follows === name,
    );
    const changed = moved.flatMap((control) => {
      this.positions[control.name] = position;
      return this.settle(control);
    });
    moved.forEach((control) => this.host.remember(control, this.positions[control.name]));
    this.root.update([...changed, ...(lapses ? this.lapse(name) : [])]);
    this.paint();
  }

  /** A guess was about the picture as it stood. Gives the names of those that are withdrawn. */
  lapse(moved = "") {
    const guesses = Object.values(this.packet?.controls ?? {}).filter(
      ({ name, lapses }) => lapses && name !== moved && this.positions[name] > 0,
    );
    for (const control of guesses)
      this.host.remember(control, (this.positions[control.name] = control.values.length - 1));
    return guesses.map(({ name }) => name);
  }

  /** Brings a control within its limit, sets the positions that derive from it, and names them all. @param {Control} control */
  settle({ name, follows, derived }) {
    if (follows) this.positions[name] = Math.min(this.positions[name], this.positions[follows]);
    for (const other in derived) this.positions[other] = derived[other][this.positions[name]];
    return [name, ...Object.keys(derived)];
  }

  /**
   * Steps a control up to `target`, pausing `secondsAt(position)` on each step.
   * @param {string} name @param {number} target @param {(position: number) => number} secondsAt
   */
  run(name, target, secondsAt) {
    this.stop();
    [this.running, this.goal] = [name, target];
    let due = performance.now() + 1000 * secondsAt(this.positions[name]);
    /** @param {number} now */
    const tick = (now) => {
      let position = this.positions[name];
      while (position < target && due <= now) due += 1000 * secondsAt(++position);
      if (position >= target) return this.choose(name, position);
      if (position !== this.positions[name]) this.move(name, position);
      this.animation = requestAnimationFrame(tick);
    };
    this.animation = requestAnimationFrame(tick);
    this.root.update([]);
  }

  /** Takes over from another scene, as if it were the same picture moving on. @param {LiveScene} other */
  glideFrom({ packet, positions }) {
    this.stop();
    this.glide(packet?.controls ?? {}, { ...positions });
    this.root.update(Object.keys(this.positions));
    this.paint();
  }

  /** Shows controls on their way from where they were. @param {Packet["controls"]} earlier @param {Positions} from */
  glide(earlier, from) {
    const controls = Object.values(this.packet?.controls ?? {}).filter(
      ({ name, values }) =>
        String(values) === String(earlier[name]?.values) &&
        values.length > 2 &&
        from[name] !== this.positions[name],
    );
    if (!controls.length || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const [goals, start] = [(this.goals = { ...this.positions }), performance.now()];
    /** @param {number} share */
    const place = (share) =>
      controls.flatMap((control) => {
        const [first, last] = [from[control.name], goals[control.name]];
        this.positions[control.name] =
          first + Math.sign(last - first) * Math.ceil(share * Math.abs(last - first));
        return this.settle(control);
      });
    const tick = () => {
      if (this.goals !== goals) return;
      const share = (performance.now() - start) / GLIDE;
      if (share >= 1) return this.stop();
      this.root.update(place(share));
      this.paint();
      requestAnimationFrame(tick);
    };
    place(0.01);
    requestAnimationFrame(tick);
  }

  stop() {
    if (this.goals) {
      [this.positions, this.goals] = [this.goals, null];
      this.root.update(Object.keys(this.positions));
      this.paint();
    }
    if (!this.running) return;
    cancelAnimationFrame(this.animation);
    [this.paused, this.running] = [this.running, ""];
    this.root.update([]);
  }

  /** The controls' values, as a link holds them. @returns {Query} */
  link() {
    const controls = Object.values(this.packet?.controls ?? {});
    const positions = this.goals ?? this.positions;
    return Object.fromEntries(
      controls.map(({ name, values }) => [name, String(values[positions[name]])]),
    );
  }

  remove() {
    this.goals = null;
    this.stop();
    clearTimeout(this.quiet);
    this.resizes.disconnect();
    this.root.remove();
  }
}
