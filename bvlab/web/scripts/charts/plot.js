// The only script that reaches below Plotly's public interface, and only in the tested versions.

import { same } from "../scenes/dom.js";

/** After an upgrade, add the version here and run the browser tests. */
const TESTED = /^4\.[14]\./;

/** Whether `replaceTrace` may be used. Any other version of Plotly redraws in full. */
export function canReplaceTraces() {
  return TESTED.test(Plotly.version);
}

/**
 * This is what Plotly.animate does for a frame, less its check of the whole figure, which takes
 * four times as long as the drawing. A browser test compares the outcome with a full redraw.
 * @param {any} plot @param {number} index
 * @param {{x: Numbers, y: Numbers, text?: string[], marker?: {size: number}}} trace
 */
export function replaceTrace(plot, index, { x, y, text, marker }, draws = true) {
  const [old, full] = [plot.data[index], plot._fullData[index]];
  if (same(old.x, x) && same(old.y, y) && same(old.text, text)) return;
  Object.assign(old, { x, y, text });
  Object.assign(full, { x, y, text, _length: x.length });
  if (marker) full.marker.size = old.marker.size = marker.size;
  plot.calcdata[index] = full._module.calc(plot, full);
  Object.assign(plot.calcdata[index][0], { t: {}, trace: full });
  // One at a time, or Plotly would restack them.
  if (draws) plot._fullLayout._basePlotModules[0].plot(plot, [index], { duration: 0 });
}

/** What each trace is drawn in. @param {any} plot @returns {(Element | null)[]} */
export function traceElements(plot) {
  /** @type {{uid: string}[]} */
  const traces = (canReplaceTraces() && plot._fullData) || [];
  return traces.map(({ uid }) => plot.querySelector(`.trace${uid}`));
}

/** Where the axes lie, in pixels. It is worked out from the public layout. @param {Plot} plot */
export function pixelAxes({ layout: { width, height, margin, xaxis, yaxis } }) {
  const [left, right, top, bottom] = [margin.l, margin.r, margin.t, margin.b].map(Math.round);
  const room = [width - left - right, height - top - bottom];
  const spans = [xaxis, yaxis].map(({ range }) => Math.abs(range[1] - range[0]));
  // A square chart is centred in its room.
  const unit = Math.min(room[0] / spans[0], room[1] / spans[1]);
  const [across, up] = yaxis.scaleanchor ? spans.map((span) => span * unit) : room;
  return {
    xaxis: pixelAxis(xaxis.type, xaxis.range, left + (room[0] - across) / 2, across),
    yaxis: pixelAxis(yaxis.type, yaxis.range.toReversed(), top + (room[1] - up) / 2, up),
  };
}

/** Its pixels count from its own start. @param {string} type @param {number[]} range @param {number} start @param {number} length */
function pixelAxis(type, [first, last], start, length) {
  const [log, step] = [type === "log", (last - first) / length];
  return {
    start,
    length,
    toPixel: (/** @type {number} */ value) => ((log ? Math.log10(value) : value) - first) / step,
    toValue: (/** @type {number} */ pixel) =>
      log ? 10 ** (first + pixel * step) : first + pixel * step,
  };
}
