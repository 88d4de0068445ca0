// Pointing at a curve, or tapping it, gives its value and lights up its term all over the scene.

import { make } from "../scenes/dom.js";
import { pixelAxes, traceElements } from "./plot.js";

/** @import { ChartView } from "./chart.js" */
/** @import { LiveScene } from "../scenes/scene.js" */
/** @typedef {{distance: number, index: number, value: number}} Hit */

/** In pixels. A finger hides what it points at, and so gets more. */
const REACH = { mouse: 12, touch: 24 };

/** The nearest point of a line, or of dots. @param {number[]} x @param {number[]} y @param {boolean} joined */
function nearestPoint(x, y, joined) {
  let [distance, index] = [Infinity, -1];
  for (let i = 0; i < x.length; i++) {
    const [dx, dy] = [x[i + 1] - x[i], y[i + 1] - y[i]];
    const along = -(x[i] * dx + y[i] * dy) / (dx * dx + dy * dy);
    const between = joined && along > 0 && along < 1;
    const away = between
      ? Math.hypot(x[i] + along * dx, y[i] + along * dy)
      : Math.hypot(x[i], y[i]);
    if (away < distance) [distance, index] = [away, between ? i + Math.round(along) : i];
  }
  return { distance, index };
}

/**
 * How near a trace is to a pixel. A band, which runs there and back, yields to any line in reach.
 * @param {any} trace @param {Plot} plot @param {number[]} pixel @param {number} reach
 * @returns {Hit}
 */
function hit(trace, plot, [left, top], reach) {
  const { xaxis, yaxis } = pixelAxes(plot);
  const x = Array.from(trace.x, (value) => xaxis.toPixel(value) - left);
  const y = Array.from(trace.y, (value) => yaxis.toPixel(value) - top);
  if (!trace.fill) {
    const { distance, index } = nearestPoint(x, y, trace.mode === "lines");
    // Of many faint lines, one is always nearer than the bold one that was meant.
    return { distance: distance + (trace.line?.width < 2 ? 4 : 0), index, value: trace.y[index] };
  }
  const half = x.slice(0, x.length / 2);
  const { index } = nearestPoint(
    half,
    half.map(() => 0),
    false,
  );
  const back = x.length - 1 - index;
  const inside = half[0] <= 0 && half[half.length - 1] >= 0 && y[index] * y[back] <= 0;
  const whole = Math.min(y[index], y[back]) + top >= 0;
  const value = whole ? Math.abs(trace.y[index] - trace.y[back]) : NaN;
  return { distance: inside ? 0.7 * reach : Infinity, index, value };
}

/** To the digits that the axis can show. @param {number} value @param {Axis} axis */
function reading(value, { type, range }) {
  if (Number.isNaN(value)) return "";
  const decimals = Math.ceil(-Math.log10(Math.abs(range[1] - range[0]) / 100));
  const text =
    type === "log" ? value.toPrecision(3) : value.toFixed(Math.min(Math.max(decimals, 0), 20));
  return text.replace(/^-(?=[0.]*$)/, "").replace("-", "−");
}

export class Pointer {
  /** @param {LiveScene} scene */
  constructor(scene) {
    this.scene = scene;
    this.label = make("output", "bv-pointed", scene.element, { hidden: true });
    /** @type {PointerEvent | null} */
    this.event = null;
    this.term = "";
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const dragged = event.type === "pointermove" && event.buttons > 0;
      this.event = dragged ? null : event;
      this.show();
    };
    scene.element.addEventListener("pointermove", follow);
    scene.element.addEventListener("pointerdown", follow);
    scene.element.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "touch" || this.clear(),
    );
    scene.element.addEventListener("pointercancel", () => this.clear());
  }

  clear() {
    this.event = null;
    this.show();
  }

  /** Also after a drawing, which may have moved the curves under the pointer. */
  show() {
    const target = this.event?.target instanceof Element ? this.event.target : null;
    const view = this.scene.charts().find(({ plot }) => plot.data && plot.contains(target));
    const found = view && this.event && this.find(view, this.event);
    this.label.hidden = !found;
    if (found) {
      const frame = this.scene.element.getBoundingClientRect();
      this.label.textContent = found.text;
      this.label.style.color = `var(--bv-${found.term})`;
      const [x, y] = [found.x - frame.left, found.y - frame.top];
      this.label.style.left = `${x}px`;
      this.label.style.top = `${y}px`;
      this.label.style.setProperty("--along", String(x / frame.width));
    }
    const printed = target
      ?.closest(".bv-equation [data-term]")
      ?.className.match(/bv-(?!term)(\w+)/);
    this.light(found?.term ?? printed?.[1] ?? "");
  }

  /** @param {ChartView} view @param {PointerEvent} event */
  find(view, event) {
    const { clientX, clientY, pointerType } = event;
    const { plot, chart } = view;
    const { yaxis } = pixelAxes(plot);
    const pixel = view.pixel(event);
    const reach = this.scene.look.scale * (pointerType === "touch" ? REACH.touch : REACH.mouse);
    const traces = plot.data?.slice(-chart.marks.length) ?? [];
    if (view.stale === null || pixel[1] < 0 || pixel[1] > yaxis.length) return null;
    const [nearest] = chart.marks
      .flatMap(({ pointing }, i) =>
        pointing ? [{ pointing, trace: traces[i], ...hit(traces[i], plot, pixel, reach) }] : [],
      )
      .filter(({ distance }) => distance <= reach)
      .sort((a, b) => a.distance - b.distance);
    if (!nearest) return null;
    const { pointing, trace, index, value } = nearest;
    const axes = view.axes();
    const place = axes.xaxis.tickvals ? "" : ` at ${reading(trace.x[index], axes.xaxis)}`;
    const text = pointing.readings?.[index] ?? reading(value, axes.yaxis) + place;
    return { text: `${pointing.label} ${text}`, term: pointing.term.name, x: clientX, y: clientY };
  }

  /** @param {string} term */
  light(term) {
    if (!term && !this.term) return;
    this.term = term;
    for (const element of this.scene.element.querySelectorAll(".bv-text [data-term]"))
      element.classList.toggle("bv-lit", element.closest(`.bv-${term}`) !== null);
    for (const { chart, plot } of this.scene.charts()) {
      const terms = chart.marks.map(({ pointing }) => pointing?.term.name);
      traceElements(plot)
        .slice(-terms.length)
        .forEach((element, index) => {
          const other = terms.includes(term) && ![term, "truth", undefined].includes(terms[index]);
          element?.classList.toggle("bv-dimmed", other);
        });
    }
  }
}
