// One Plotly chart. While its styles stay as they are, a redraw only replaces coordinates and axes.

import { make, nearest, same, setHtml } from "../scenes/dom.js";
import { controlsOf, flat, frame, resolve } from "./frames.js";
import { HandleView } from "./handle.js";
import { followPointing } from "./hover.js";
import { styled, thinned } from "./look.js";
import { canReplaceTraces, pixelAxes, replaceTrace } from "./plot.js";
import { SketchView } from "./sketch.js";

/** @import { LiveScene } from "../scenes/scene.js" */
/** @typedef {ReturnType<typeof frame>} Frame */

// Plotly drops a trace with no points, and an empty label, for good. These stand in.
const NOTHING = { x: Float32Array.of(NaN), y: Float32Array.of(NaN), text: ["\u00a0"] };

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
    followPointing(this);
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
    const title = chart.title + (locates?.hint ? ` <i>${locates.hint}</i>` : "");
    const byTouch = matchMedia("(hover: none)").matches;
    setHtml(this.caption, byTouch ? title.replace(/<i>(Click|Point at)/, "<i>Tap") : title);
    this.plot.ariaLabel = this.title();
    if (chart.hover) this.plot.tabIndex = 0;
    else this.plot.removeAttribute("tabindex");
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
    const tested = canReplaceTraces();
    if (tested && stale && plot.data) {
      const [layout, first] = [this.layout(this.size), plot.data.length - chart.marks.length];
      chart.marks.forEach((mark, index) => {
        const follows = [mark.only_with, ...controlsOf([mark.x, mark.y, mark.text])];
        if (follows.some((name) => stale.has(name)))
          replaceTrace(plot, first + index, this.frameOf(mark, layout));
      });
      return;
    }
    this.size = this.measure();
    if (this.size.includes(0)) return;
    const figure = this.figure(this.size);
    // Whatever `replaceTrace` cannot change.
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
    figure.data.forEach((trace, index) => replaceTrace(plot, index, trace, !rescaled));
    if (moved.length) await Plotly.relayout(plot, Object.fromEntries(moved));
  }

  /** Where an event is, from the top left corner of the axes. @param {MouseEvent} event */
  pixel({ clientX, clientY }) {
    const { xaxis, yaxis } = pixelAxes(this.plot);
    const { left, top } = this.plot.getBoundingClientRect();
    return [clientX - left - xaxis.start, clientY - top - yaxis.start];
  }

  /** @param {MouseEvent} event */
  point(event) {
    const { click } = this.chart;
    if (!click || !this.plot.data) return;
    const { xaxis, yaxis } = pixelAxes(this.plot);
    const [left, top] = this.pixel(event);
    if (click.is === "Locate") {
      /** @param {number} place */
      const folded = (place) =>
        click.period ? place - click.period * Math.round(place / click.period) : place;
      this.scene.host.locate?.(click.x, folded(xaxis.toValue(left)));
      this.scene.host.locate?.(click.y, folded(yaxis.toValue(top)));
      return;
    }
    const step = this.stepAt(click, event);
    if (step >= 0) this.scene.choose(click.control, step);
  }

  /** The step whose point is nearest, or -1. @param {Click} click @param {MouseEvent} event */
  stepAt(click, event) {
    const { xaxis, yaxis } = pixelAxes(this.plot);
    const [left, top] = this.pixel(event);
    const [x, y] = [click.x, click.y].map((values) => flat(resolve(values, this.scene.positions)));
    const index = nearest(
      Array.from(x ?? y, (_, i) =>
        Math.hypot(x ? xaxis.toPixel(x[i]) - left : 0, y ? yaxis.toPixel(y[i]) - top : 0),
      ),
    );
    return index < 0 ? -1 : click.first + Math.floor(index / click.each);
  }

  remove() {
    this.observers.forEach((observer) => observer.disconnect());
    Plotly.purge(this.plot);
  }
}
