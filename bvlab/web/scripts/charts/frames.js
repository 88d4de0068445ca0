// Looks up a scene's live values, as scene/frames.py and scene/drawing.py do for a still figure.

import { clamp } from "../scenes/dom.js";

export class Table {
  /** @param {Float32Array} numbers @param {number[]} shape @param {string[]} [texts] what they index */
  constructor(numbers, shape, texts) {
    this.numbers = numbers;
    this.shape = shape;
    this.texts = texts;
  }

  /** @param {number} index @returns {Table | number | string} */
  at(index) {
    const shape = this.shape.slice(1);
    if (!shape.length) return this.texts ? this.texts[this.numbers[index]] : this.numbers[index];
    const size = shape.reduce((a, b) => a * b);
    return new Table(this.numbers.subarray(index * size, (index + 1) * size), shape, this.texts);
  }
}

/** The value at a share of an axis's length. @param {Axis} axis @param {number} share */
function valueAt({ type, range: [low, high] }, share) {
  const place = low + share * (high - low);
  return type === "log" ? 10 ** place : place;
}

/** @param {Axis} axis @param {number} value */
export function shareOf({ type, range: [low, high] }, value) {
  return ((type === "log" ? Math.log10(Math.max(value, 1e-300)) : value) - low) / (high - low);
}

/** @param {Live} values @returns {any} */
export function flat(values) {
  if (!(values instanceof Table)) return values;
  const { numbers, texts } = values;
  return texts ? Array.from(numbers, (index) => texts[index]) : numbers;
}

/** @param {Live} value @param {Positions} positions @param {Axis} [axis] @returns {Live} */
export function resolve(value, positions, axis) {
  /** @param {Live} part */
  const fixed = (part) => resolve(part, positions, axis);
  /** @param {Live} part @param {(number: number, index: number) => number} change */
  const mapped = (part, change) => {
    const numbers = fixed(part);
    return new Table(Float32Array.from(flat(numbers), change), numbers.shape ?? [numbers.length]);
  };
  switch (value?.is) {
    case "Pick": {
      let table = value.table;
      for (const name of value.by) table = table.at(positions[name]);
      return table;
    }
    case "FirstN":
      return mapped(value.numbers, (number, index) =>
        index < positions[value.control] ? number : NaN,
      );
    case "Placed": {
      const [scale, shift] = [fixed(value.scale), fixed(value.shift)];
      return mapped(value.shape, (number) => number * scale + shift);
    }
    case "Share":
      return mapped(value.shares, (share) => (axis ? valueAt(axis, share) : NaN));
  }
  return Array.isArray(value) ? value.map(fixed) : value;
}

/** The names of the controls that a value follows. @param {Live} value @returns {string[]} */
export function controlsOf(value) {
  if (value?.is === "Pick") return value.by;
  if (value?.is === "FirstN") return [value.control, ...controlsOf(value.numbers)];
  return value?.is || Array.isArray(value) ? Object.values(value).flatMap(controlsOf) : [];
}

/** Coordinates with a row for each line become one line with breaks. @param {Live[]} coordinates */
function joined(coordinates) {
  const shape = coordinates.find((values) => values.shape?.length === 2)?.shape;
  return coordinates.map((values) => {
    if (!shape) return Float32Array.from(flat(values));
    const [rows, length] = shape;
    const line = new Float32Array(rows * (length + 1)).fill(NaN);
    for (let row = 0; row < rows; row++) {
      line.set(flat(values.shape?.length === 2 ? values.at(row) : values), row * (length + 1));
    }
    return line;
  });
}

/** Shares in the same order, near those wanted, and `spacing` apart. @param {number[]} wanted @param {number} spacing */
function spread(wanted, spacing) {
  const order = [...wanted.keys()]
    .filter((i) => !Number.isNaN(wanted[i]))
    .sort((a, b) => wanted[a] - wanted[b]);
  const step = Math.min(spacing, 0.96 / wanted.length);
  const slack = order.map((index, rank) => clamp(wanted[index], 0, 1) - rank * step);
  const placed = [...wanted];
  order.forEach((index, rank) => {
    const middle = (Math.max(...slack.slice(0, rank + 1)) + Math.min(...slack.slice(rank))) / 2;
    placed[index] = clamp(middle, 0.02, 0.98 - (order.length - 1) * step) + rank * step;
  });
  return placed;
}

/**
 * One mark's coordinates and texts.
 * @param {Mark} mark
 * @param {Positions} positions
 * @param {Layout} layout
 * @param {number} lineHeight as a share of the chart's height
 * @returns {{x: Float32Array, y: Float32Array, text?: string[]}}
 */
export function frame(mark, positions, { xaxis, yaxis }, lineHeight) {
  const [x, y] = joined([resolve(mark.x, positions, xaxis), resolve(mark.y, positions, yaxis)]);
  if (positions[mark.only_with] === 0) y.fill(NaN);
  if (mark.text === null) return { x, y };
  /** @type {string[]} */
  const text = flat(resolve(mark.text, positions));
  if (!mark.spreads) return { x, y, text };
  const shares = Array.from(y, (height) => shareOf(yaxis, height));
  return {
    x,
    y: Float32Array.from(spread(shares, lineHeight), (share) => valueAt(yaxis, share)),
    text: text.map(
      (name, i) => `\u00a0\u00a0${name}${shares[i] > 1 ? " ↑" : shares[i] < 0 ? " ↓" : ""}`,
    ),
  };
}
