// A ring on one of a chart's points. Dragging it, or any of the others, changes a setting.
// Where the points have numbers, all the changes add up, and points can be added and removed.

import { button, clamp, make, nearest } from "../scenes/dom.js";
import { flat } from "./frames.js";
import { pixelAxes } from "./plot.js";

/** @import { ChartView } from "./chart.js" */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** A key moves the point by this share of an axis. */
const STEP = 0.025;
/** A press takes a point that is within this many pixels. */
const REACH = { mouse: 9, touch: 22 };
const KEYS = "Arrows move, Enter: next, + adds";

export class HandleView {
  /** @param {ChartView} view */
  constructor(view) {
    this.view = view;
    this.element = button(view.element, "", () => {}, "bv-handle");
    this.hint = make("span", "", this.element);
    // Inside the chart, since a new button among the settings would move it under the hand.
    const bar = make("div", "bv-bar bv-edits", view.element);
    // Where every point matters, a hint beside the ring would cover some.
    this.invitation = make("span", "", bar);
    this.removal = button(bar, "Remove", () => this.remove());
    this.undo = button(bar, "Put back", () => this.putBack());
    this.element.hidden = this.removal.hidden = this.undo.hidden = true;
    /** The point and the place that the visitor asked for, until the picture has caught up. @type {number[] | null} */
    this.asked = null;
    /** The point that the visitor last took, where they have numbers. */
    this.chosen = -1;
    this.held = this.moved = false;
    this.element.onpointerdown = (event) => this.grab(event, this.point());
    this.element.onpointermove = (event) => this.held && this.follow(event);
    this.element.onlostpointercapture = () => this.release();
    this.element.onkeydown = (event) => this.press(event);
    this.element.onfocus = this.element.onblur = () => this.show();
    let touched = false;
    view.plot.addEventListener("pointerdown", (event) => {
      touched = event.pointerType !== "mouse";
      if (!touched) this.grab(event, this.pointAt(event, REACH.mouse));
    });
    // A finger on the chart may mean to scroll, so a tap only brings the ring over.
    view.plot.addEventListener("click", (event) => {
      const point = this.pointAt(event, touched ? REACH.touch : REACH.mouse);
      if (point) this.take(point, false);
      else if (this.handle()?.numbers) {
        this.add(this.placeOf(event));
        // Or the point that is now under the pointer would be read out, and dim the fit.
        view.scene.pointer.clear();
      }
      if (!touched) this.element.focus({ preventScroll: true });
    });
  }

  handle() {
    return this.view.scene.host.drag && this.view.plot.data ? this.view.chart.handle : null;
  }

  /** Each point's number, x and y, less those whose removal is on its way. */
  points() {
    const handle = this.handle();
    if (!handle) return [];
    const [y, edits] = [flat(handle.y), this.edits()];
    return Array.from(flat(handle.x), (x, row) => [handle.numbers?.[row] ?? row, x, y[row]]).filter(
      ([number]) => edits.get(number)?.length !== 0,
    );
  }

  /** The ring's point. @returns {number[]} */
  point() {
    const points = this.points();
    const chosen = points.find(([number]) => number === this.chosen);
    return this.asked ?? chosen ?? points[this.handle()?.row ?? 0] ?? points[0];
  }

  /** New places by number, and an empty one for a point that was removed. */
  edits() {
    const handle = this.handle();
    const text = (handle?.numbers && this.view.scene.host.value?.(handle.setting)) || "";
    const parts = text.split("~").filter(Boolean);
    return new Map(parts.map((part) => part.split("_").map(Number)).map(([n, ...at]) => [n, at]));
  }

  /** @param {MouseEvent} event @param {number} reach @returns {number[] | undefined} */
  pointAt(event, reach) {
    const points = this.points();
    if (!points.length) return;
    const [left, top] = this.view.pixel(event);
    const { xaxis, yaxis } = pixelAxes(this.view.plot);
    const distances = points.map(([, x, y]) =>
      Math.hypot(xaxis.toPixel(x) - left, yaxis.toPixel(y) - top),
    );
    const index = nearest(distances);
    return distances[index] <= reach * this.view.scene.look.scale ? points[index] : undefined;
  }

  /** @param {MouseEvent} event */
  placeOf(event) {
    const { xaxis, yaxis } = pixelAxes(this.view.plot);
    const [left, top] = this.view.pixel(event);
    return [xaxis.toValue(left), yaxis.toValue(top)];
  }

  /** Brings the ring to a point. @param {number[]} point @param {boolean} passing */
  take(point, passing) {
    if (!this.handle()?.numbers) return this.send(point, passing);
    [this.chosen, this.asked] = [point[0], point[0] === this.asked?.[0] ? this.asked : null];
    this.show();
  }

  /** @param {PointerEvent} event @param {number[] | undefined} point */
  grab(event, point) {
    if (!point || event.button) return;
    event.preventDefault();
    this.element.setPointerCapture(event.pointerId);
    this.element.focus({ preventScroll: true });
    [this.held, this.moved] = [true, false];
    // The ring is larger than a point, and may cover another.
    const pressed = this.pointAt(event, REACH.mouse) ?? point;
    this.take(pressed[0] === this.point()[0] ? this.point() : pressed, true);
  }

  /** @param {PointerEvent} event */
  follow(event) {
    const handle = this.handle();
    if (handle?.numbers) this.view.scene.host.hold?.(handle.setting);
    this.moved = true;
    this.send([this.point()[0], ...this.placeOf(event)], true);
  }

  release() {
    this.held = false;
    if (this.moved || !this.handle()?.numbers) this.send(this.point(), false);
  }

  putBack() {
    [this.asked, this.chosen] = [null, -1];
    this.view.scene.host.drag?.(this.handle()?.setting ?? "", "", false);
  }

  /** @param {number[]} place */
  add(place) {
    const handle = this.handle();
    const inside = this.ranges().every(([low, high], i) => low <= place[i] && place[i] <= high);
    if (!handle || !inside || this.points().length >= handle.counts[1]) return;
    this.send([Math.max(handle.first_added - 1, ...this.edits().keys()) + 1, ...place], false);
  }

  remove() {
    const [handle, [number], edits] = [this.handle(), this.point(), this.edits()];
    if (!handle || this.points().length <= handle.counts[0]) return;
    this.next();
    if (number >= handle.first_added) edits.delete(number);
    else edits.set(number, []);
    this.write(edits, false);
  }

  /** Takes the next point to the right, or else the first. */
  next() {
    const points = this.points().sort((a, b) => a[1] - b[1]);
    const index = points.findIndex(([number]) => number === this.point()[0]);
    this.take(points[(index + 1) % points.length], false);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [number, ...place] = this.point();
    const stepped = (/** @type {number[]} */ steps) =>
      this.ranges().map(([low, high], i) =>
        clamp(place[i] + STEP * (high - low) * steps[i], low, high),
      );
    const { key } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (key in ARROWS) this.send([number, ...stepped(ARROWS[key])], event.repeat);
    else if (!this.handle()?.numbers) return;
    else if (["Delete", "Backspace", "-"].includes(key)) this.remove();
    else if (["Insert", "+", "="].includes(key)) this.add(stepped([2, 2]));
    else if (["Enter", " "].includes(key)) this.next();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  ranges() {
    const { xaxis, yaxis } = this.view.axes();
    return [xaxis.range, yaxis.range];
  }

  /** @param {number[]} point @param {boolean} passing */
  send([number, ...place], passing) {
    const rounded = this.ranges().map(([low, high], i) => {
      const decimals = clamp(Math.ceil(-Math.log10((high - low) / 500)), 0, 20);
      return Number(clamp(place[i], low, high).toFixed(decimals));
    });
    this.asked = [number, ...rounded];
    const handle = this.handle();
    if (handle?.numbers) {
      this.chosen = number;
      return this.write(this.edits().set(number, rounded), passing);
    }
    this.view.scene.host.drag?.(handle?.setting ?? "", this.asked.join("~"), passing);
    this.show();
  }

  /** @param {Map<number, number[]>} edits @param {boolean} passing */
  write(edits, passing) {
    const text = Array.from(edits, ([number, place]) => [number, ...place].join("_")).join("~");
    this.view.scene.host.drag?.(this.handle()?.setting ?? "", text, passing);
    this.show();
  }

  show() {
    const handle = this.handle();
    const byKeys = Boolean(handle?.numbers) && !this.held && this.element.matches(":focus-visible");
    this.element.hidden = !handle;
    this.undo.hidden = !handle || !this.view.scene.packet?.link[handle.setting];
    this.removal.hidden = !handle?.numbers || (this.chosen < 0 && !byKeys);
    this.invitation.hidden = !handle;
    if (!handle) return;
    this.removal.ariaDisabled = String(this.points().length <= handle.counts[0]);
    if (!this.held && this.view.scene.host.arrived?.()) this.asked = null;
    const { plot } = this.view;
    const { xaxis, yaxis } = pixelAxes(plot);
    const [, x, y] = this.point();
    this.view.element.style.setProperty("--plot-top", `${plot.offsetTop}px`);
    this.element.style.left = `${xaxis.start + xaxis.toPixel(x)}px`;
    this.element.style.top = `${plot.offsetTop + yaxis.start + clamp(yaxis.toPixel(y), 0, yaxis.length)}px`;
    this.element.ariaLabel = handle.numbers
      ? `${handle.label}. ${KEYS}, Delete removes`
      : `${handle.label}, or move it with the arrow keys`;
    const untouched = !this.asked && this.chosen < 0 && this.undo.hidden;
    const [shown, unused] = handle.numbers
      ? [this.invitation, this.hint]
      : [this.hint, this.invitation];
    shown.textContent = byKeys && this.undo.hidden ? KEYS : untouched ? handle.label : "";
    unused.textContent = "";
  }
}
