// A ring on one of a chart's points. Dragging it, or any of the others, changes a setting.

import { button, clamp, make, nearest } from "../scenes/dom.js";
import { flat } from "./frames.js";
import { pixelAxes } from "./plot.js";

/** @import { ChartView } from "./chart.js" */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** A key moves the point by this share of an axis. */
const STEP = 0.025;
/** A press takes a point that is within this many pixels. */
const REACH = 9;

export class HandleView {
  /** @param {ChartView} view */
  constructor(view) {
    this.view = view;
    this.element = button(view.element, "", () => {}, "bv-handle");
    this.hint = make("span", "", this.element);
    // Inside the chart, since a new button among the settings would move it under the hand.
    this.undo = button(view.element, "Put back", () => this.putBack(), "bv-undo");
    this.element.hidden = this.undo.hidden = true;
    /** The row and the place that the visitor asked for, until the picture has caught up. @type {number[] | null} */
    this.asked = null;
    this.held = false;
    this.element.onpointerdown = (event) => this.grab(event, this.point()[0]);
    this.element.onpointermove = (event) => this.held && this.follow(event);
    this.element.onlostpointercapture = () => this.release();
    this.element.onkeydown = (event) => this.press(event);
    view.plot.addEventListener(
      "pointerdown",
      (event) => event.pointerType === "mouse" && this.grab(event, this.rowAt(event)),
    );
    // A finger on the chart may mean to scroll, so a tap only brings the ring over.
    view.plot.addEventListener("click", (event) => {
      const row = this.rowAt(event);
      if (row >= 0) this.send(this.point(row), false);
    });
  }

  handle() {
    return this.view.scene.host.drag && this.view.plot.data ? this.view.chart.handle : null;
  }

  /** A row, with its x and y; by default the ring's. @param {number} [row] */
  point(row) {
    const handle = this.handle();
    if (row === undefined && this.asked) return this.asked;
    const index = row ?? handle?.row ?? 0;
    return [index, flat(handle?.x)[index], flat(handle?.y)[index]];
  }

  /** @param {MouseEvent} event */
  rowAt(event) {
    const handle = this.handle();
    if (!handle) return -1;
    const [left, top] = this.view.pixel(event);
    const { xaxis, yaxis } = pixelAxes(this.view.plot);
    const y = flat(handle.y);
    const distances = Array.from(flat(handle.x), (x, i) =>
      Math.hypot(xaxis.toPixel(x) - left, yaxis.toPixel(y[i]) - top),
    );
    const row = nearest(distances);
    return distances[row] <= REACH * this.view.scene.look.scale ? row : -1;
  }

  /** @param {PointerEvent} event @param {number} row */
  grab(event, row) {
    if (row < 0 || event.button) return;
    event.preventDefault();
    this.element.setPointerCapture(event.pointerId);
    this.element.focus({ preventScroll: true });
    this.held = true;
    this.send(row === this.point()[0] ? this.point() : this.point(row), true);
  }

  /** @param {PointerEvent} event */
  follow(event) {
    const { xaxis, yaxis } = pixelAxes(this.view.plot);
    const [left, top] = this.view.pixel(event);
    this.send([this.point()[0], xaxis.toValue(left), yaxis.toValue(top)], true);
  }

  putBack() {
    this.asked = null;
    this.view.scene.host.drag?.(this.handle()?.setting ?? "", "", false);
  }

  release() {
    this.held = false;
    this.send(this.point(), false);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!(event.key in ARROWS) || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    const [row, ...place] = this.point();
    const moved = this.ranges().map(
      ([low, high], i) => place[i] + STEP * (high - low) * ARROWS[event.key][i],
    );
    this.send([row, ...moved], event.repeat);
  }

  ranges() {
    const { xaxis, yaxis } = this.view.axes();
    return [xaxis.range, yaxis.range];
  }

  /** @param {number[]} point @param {boolean} passing */
  send([row, ...place], passing) {
    const rounded = this.ranges().map(([low, high], i) => {
      const decimals = clamp(Math.ceil(-Math.log10((high - low) / 500)), 0, 20);
      return Number(clamp(place[i], low, high).toFixed(decimals));
    });
    this.asked = [row, ...rounded];
    this.view.scene.host.drag?.(this.handle()?.setting ?? "", this.asked.join("~"), passing);
    this.show();
  }

  show() {
    const handle = this.handle();
    this.element.hidden = !handle;
    this.undo.hidden = !handle || !this.view.scene.packet?.link[handle.setting];
    if (!handle) return;
    if (!this.held && this.view.scene.host.arrived?.()) this.asked = null;
    const { plot } = this.view;
    const { xaxis, yaxis } = pixelAxes(plot);
    const [, x, y] = this.point();
    this.element.style.left = `${xaxis.start + xaxis.toPixel(x)}px`;
    this.element.style.top = `${plot.offsetTop + yaxis.start + clamp(yaxis.toPixel(y), 0, yaxis.length)}px`;
    this.element.ariaLabel = `${handle.label}, or move it with the arrow keys`;
    this.hint.textContent = this.asked || !this.undo.hidden ? "" : handle.label;
  }
}
