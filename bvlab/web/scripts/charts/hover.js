// Pointing at a part of a chart moves a control to it, and other marks follow that control.

import { flat, resolve } from "./frames.js";

/** @import { ChartView } from "./chart.js" */

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** @param {ChartView} view */
export function followPointing(view) {
  const { plot, scene } = view;
  /** @param {MouseEvent} event */
  const follow = (event) => {
    const { hover } = view.chart;
    const step = hover && plot.data && !event.buttons ? view.stepAt(hover, event) : -1;
    if (hover && step >= 0) scene.point(hover.control, step);
  };
  const leave = () => view.chart.hover?.first && scene.point(view.chart.hover.control, 0);
  plot.addEventListener("pointermove", follow);
  plot.addEventListener("click", follow);
  plot.addEventListener("pointerleave", (event) => event.pointerType === "touch" || leave());
  plot.addEventListener("blur", leave);
  // With the focus, it would keep a clicker's arrow keys.
  plot.addEventListener("mousedown", (event) => view.chart.hover && event.preventDefault());
  plot.addEventListener("keydown", (event) => {
    const { hover } = view.chart;
    if (!hover || !(event.key in ARROWS) || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    const [steps, now] = [stepsInView(hover, scene.positions), scene.positions[hover.control]];
    const next =
      ARROWS[event.key] > 0
        ? steps.find((step) => step > now)
        : steps.findLast((step) => step < now);
    if (next !== undefined) scene.point(hover.control, next);
  });
}

/** @param {Click} hover @param {Positions} positions */
function stepsInView({ x, y, first, each }, positions) {
  const [across, up] = [x, y].map((values) => flat(resolve(values, positions)));
  return Array.from(across ?? up, (_, i) =>
    Number.isNaN((across?.[i] ?? 0) + (up?.[i] ?? 0)) ? -1 : first + Math.floor(i / each),
  ).filter((step) => step >= 0);
}
