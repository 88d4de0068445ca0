// One Plotly chart. While its styles stay as they are, a redraw only replaces coordinates and axes.

import { make, nearest, setHtml } from "./dom.js";
import { controlsOf, flat, frame, resolve } from "./frames.js";
import { HandleView } from "./handle.js";
import { styled, thinned } from "./look.js";
import { SketchView } from "./sketch.js";

/** @import { LiveScene } from "./scene.js" */
/** @typedef {ReturnType<typeof frame>} Frame */

// Plotly drops a trace with no points, and an empty label, for good. These stand in.
const NOTHING = { x: Float32Array.of(NaN), y: Float32Array.of(NaN), text: ["\u00a0"] };

/** `replace` reaches below Plotly's public interface, so any other version is redrawn in full. */
const TESTED_PLOTLY = /^4\.[14]\./;

/** @param {ArrayLike<unknown> | undefined} a @param {ArrayLike<unknown> | undefined} b */
function same(a = [], b = []) {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}

export class ChartView {
  /** @param {Element} parent @param {LiveScene} scene @param {Chart} chart */
  constructor(parent, scene, chart) {
    this.scene = scene;
    this.chart = chart;
    this.element = make("figure", "bv-chart", parent);
    this.caption = make("figcaption", "", this.element);
    this.plot = /** @type {Plot} */ (make("div", "bv-plot", this.element, { role: "img" }));
    /** The controls that moved since the last drawing; null if anything may have changed. @type {Set<string> | null} */
    this.stale = null;
    /** What only a full redraw can change, and the axes' ranges and labels. */
    this.drawnAs = "";
    /** @type {Record<string, unknown>} */
    this.drawnAxes = {};
    this.size = [0, 0];
    this.overlays = [new HandleView(this), new SketchView(this)];
    this.plot.addEventListener("click", (event) => this.point(event));
    this.plot.addEventListener("pointermove", (event) => {
      if (event.buttons && event.pointerType === "mouse") this.point(event);
    });
    this.observers = [
      new ResizeObserver(() => same(this.size, this.measure()) || scene.restyle()),
      new IntersectionObserver(() => scene.paint()),
    ];
    this.observers.forEach((observer) => observer.observe(this.plot));
  }

  /** @param {Chart} chart */
  set(chart) {
    this.chart = chart;
    this.stale = null;
    this.element.dataset.chart = chart.name;
    this.element.classList.toggle("bv-square", chart.square);
    this.element.style.flexGrow = String(chart.grow);
    const locates = chart.click?.is === "Locate" && this.scene.host.locate ? chart.click : null;
    setHtml(this.caption, chart.title + (locates?.hint ? ` <i>${locates.hint}</i>` : ""));
    this.plot.ariaLabel = this.title();
    this.plot.classList.toggle("bv-clickable", Boolean(locates || chart.click?.is === "Click"));
    this.update([]);
  }

  /** @param {string[]} changed */
  update(changed) {
    changed.forEach((name) => this.stale?.add(name));
    this.element.classList.toggle("bv-hidden", this.scene.positions[this.chart.hidden_until] === 0);
  }

  title() {
    const words = [...this.caption.childNodes].filter(
      (node) => !["SMALL", "I"].includes(node.nodeName),
    );
    return words
      .map((node) => node.textContent)
      .join("")
      .trim();
  }

  measure() {
    return [this.plot.clientWidth, this.plot.clientHeight];
  }

  inView() {
    const { top, bottom } = this.plot.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  /** The axes on screen. */
  axes() {
    return this.scene.heldAxes?.get(this.chart.name) ?? this.chart.layout;
  }

  /** @param {number[]} size @returns {Layout} */
  layout([width, height]) {
    const { margin, xaxis, font, ...rest } = styled(this.axes(), this.scene.look);
    return {
      ...rest,
      margin,
      font,
      width,
      height,
      xaxis: thinned(xaxis, (width - margin.l - margin.r) / font.size),
    };
  }

  /** @param {Mark} mark @param {Layout} layout @returns {Frame} */
  frameOf(mark, layout) {
    if (this.scene.heldAxes && mark.while_held === "hidden") return NOTHING;
    const lineHeight =
      (1.12 * layout.font.size) / (layout.height - layout.margin.t - layout.margin.b);
    const { x, y, text } = frame(mark, this.scene.positions, layout, lineHeight);
    return x.length ? { x, y, text: text?.map((label) => label || "\u00a0") } : NOTHING;
  }

  /** Where the marks that leave a ghost are now. */
  ghosts() {
    const marks = this.chart.marks.filter((mark) => mark.while_held === "ghost");
    return new Map(
      marks.map((mark) => [mark.name, frame(mark, this.scene.positions, this.chart.layout, 0)]),
    );
  }

  /** @param {number[]} size */
  figure(size) {
    const { look } = this.scene;
    const layout = this.layout(size);
    const before = this.scene.ghosts?.get(this.chart.name);
    const ghosts = this.chart.marks
      .filter((mark) => mark.while_held === "ghost")
      .map(({ name, style }) => ({
        ...styled(style, look),
        ...(before?.get(name) ?? NOTHING),
        name: `${name} before`,
        opacity: 0.3,
      }));
    const marks = this.chart.marks.map((mark) => ({
      ...styled(mark.style, look),
      ...this.frameOf(mark, layout),
      name: mark.name,
    }));
    return { data: [...ghosts, ...marks], layout };
  }

  async draw() {
    const { stale, plot, chart } = this;
    this.stale = new Set();
    const tested = TESTED_PLOTLY.test(Plotly.version);
    if (tested && stale && plot.data) {
      const [layout, first] = [this.layout(this.size), plot.data.length - chart.marks.length];
      chart.marks.forEach((mark, index) => {
        const follows = [mark.only_with, ...controlsOf([mark.x, mark.y, mark.text])];
        if (follows.some((name) => stale.has(name)))
          this.replace(first + index, this.frameOf(mark, layout));
      });
      return;
    }
    this.size = this.measure();
    if (this.size.includes(0)) return;
    const figure = this.figure(this.size);
    // Whatever `replace` cannot change.
    const styles = figure.data.map(({ x, y, text, marker, ...style }) => ({
      ...style,
      ...(style.type === "contour" && { x, y }),
      marker: marker && { ...marker, size: marker.size.length ? marker.size : 0 },
    }));
    const { xaxis, yaxis, ...surround } = figure.layout;
    const moving = Object.fromEntries(
      Object.entries({ xaxis, yaxis }).flatMap(([name, axis]) => [
        [`${name}.range`, axis.range],
        [`${name}.tickvals`, axis.tickvals ?? null],
        [`${name}.ticktext`, axis.ticktext ?? null],
        [`${name}.title.text`, axis.title.text],
      ]),
    );
    const fixed = [xaxis, yaxis].map(({ range, tickvals, ticktext, title, ...rest }) => rest);
    const before = { drawnAs: this.drawnAs, axes: this.drawnAxes };
    this.drawnAs = JSON.stringify([styles, surround, fixed]);
    this.drawnAxes = structuredClone(moving);
    if (!tested || this.drawnAs !== before.drawnAs) {
      await Plotly.react(plot, { ...figure, config: { staticPlot: true } });
      return;
    }
    const moved = Object.entries(moving).filter(
      ([name, value]) => String(value) !== String(before.axes[name]),
    );
    const rescaled = moved.some(([name]) => name.endsWith("range"));
    figure.data.forEach((trace, index) => this.replace(index, trace, !rescaled));
    if (moved.length) await Plotly.relayout(plot, Object.fromEntries(moved));
  }

  /**
   * This is what Plotly.animate does for a frame, less its check of the whole figure, which takes
   * four times as long as the drawing. A browser test compares the outcome with a full redraw.
   * @param {number} index
   * @param {Frame & {marker?: {size: number}}} trace
   */
  replace(index, { x, y, text, marker }, draws = true) {
    const { data = [], calcdata, _fullData, _fullLayout } = this.plot;
    const [old, full] = [data[index], _fullData[index]];
    if (same(old.x, x) && same(old.y, y) && same(old.text, text)) return;
    Object.assign(old, { x, y, text });
    Object.assign(full, { x, y, text, _length: x.length });
    if (marker) full.marker.size = old.marker.size = marker.size;
    calcdata[index] = full._module.calc(this.plot, full);
    Object.assign(calcdata[index][0], { t: {}, trace: full });
    // One at a time, or Plotly would restack them.
    if (draws) _fullLayout._basePlotModules[0].plot(this.plot, [index], { duration: 0 });
  }

  /** Where an event is, from the top left corner of the axes. @param {MouseEvent} event */
  pixel({ clientX, clientY }) {
    const { xaxis, yaxis } = this.plot._fullLayout;
    const { left, top } = this.plot.getBoundingClientRect();
    return [clientX - left - xaxis._offset, clientY - top - yaxis._offset];
  }

  /** @param {MouseEvent} event */
  point(event) {
    const { click } = this.chart;
    if (!click || !this.plot.data) return;
    const { xaxis, yaxis } = this.plot._fullLayout;
    const [left, top] = this.pixel(event);
    if (click.is === "Locate") {
      /** @param {number} place */
      const folded = (place) =>
        click.period ? place - click.period * Math.round(place / click.period) : place;
      this.scene.host.locate?.(click.x, folded(xaxis.p2d(left)));
      this.scene.host.locate?.(click.y, folded(yaxis.p2d(top)));
      return;
    }
    const [x, y] = [click.x, click.y].map((values) => flat(resolve(values, this.scene.positions)));
    const index = nearest(
      Array.from(x ?? y, (_, i) =>
        Math.hypot(x ? xaxis.d2p(x[i]) - left : 0, y ? yaxis.d2p(y[i]) - top : 0),
      ),
    );
    if (index >= 0) this.scene.choose(click.control, click.first + index);
  }

  remove() {
    this.observers.forEach((observer) => observer.disconnect());
    Plotly.purge(this.plot);
  }
}
