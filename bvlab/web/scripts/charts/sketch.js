// What the viewer draws on a chart's axes, before its curves are revealed.

import { button, clamp, make } from "../scenes/dom.js";
import { pixelAxes } from "./plot.js";

/** @import { ChartView } from "./chart.js" */

export class SketchView {
  /** @param {ChartView} view */
  constructor(view) {
    this.view = view;
    this.element = make("div", "bv-sketch", view.element, { hidden: true });
    this.element.innerHTML = `<svg viewBox="0 0 1 1" preserveAspectRatio="none"><path/></svg><span></span>`;
    this.erase = button(this.element, "Erase", () => this.draw(""));
    /** An SVG path, in shares of the axes. */
    this.strokes = "";
    this.element.onpointerdown = (event) => {
      if (event.target === this.erase) return;
      this.element.setPointerCapture(event.pointerId);
      this.draw(`${this.strokes}M${this.place(event)}`);
    };
    this.element.onpointermove = (event) => {
      if (this.element.hasPointerCapture(event.pointerId))
        this.draw(`${this.strokes}L${this.place(event)}`);
    };
  }

  /** @param {PointerEvent} event */
  place({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((share) =>
      clamp(share, 0, 1).toFixed(4),
    );
  }

  /** @param {string} strokes */
  draw(strokes) {
    this.strokes = strokes;
    this.element.querySelector("path")?.setAttribute("d", strokes);
    this.show();
  }

  show() {
    const { chart, plot } = this.view;
    this.element.hidden = !chart.sketch || !plot.data;
    if (this.element.hidden) return;
    const { xaxis, yaxis } = pixelAxes(plot);
    Object.assign(this.element.style, {
      left: `${xaxis.start}px`,
      top: `${plot.offsetTop + yaxis.start}px`,
      width: `${xaxis.length}px`,
      height: `${yaxis.length}px`,
    });
    const open = chart.sketch === "open";
    this.element.classList.toggle("bv-open", open);
    this.erase.hidden = !open || !this.strokes;
    this.element.children[1].textContent = open && !this.strokes ? "Draw your guess here" : "";
  }
}
