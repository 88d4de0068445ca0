// Sizes follow the page's text size, and colours its theme.

const SCALED = new Set(["size", "width", "l", "r", "t", "b", "standoff"]);

/** @param {HTMLElement} element @param {Packet["colours"]} colours @returns {Look} */
export function readLook(element, colours) {
  const style = getComputedStyle(element);
  const dark = parseFloat(style.color.replace(/^\D+/, "")) > 128;
  const weight = Number(style.getPropertyValue("--line-weight") || 1);
  const scale = parseFloat(style.fontSize) / 16;
  /** @type {Look["shades"]} */
  const shades = {};
  for (const [name, [light, onDark]] of Object.entries(colours)) {
    shades[light] = dark ? onDark : light;
    element.style.setProperty(`--bv-${name}`, shades[light]);
  }
  return { shades, weight, scale };
}

/** A trace's style or a layout, in a look. @param {any} value @param {Look} look @returns {any} */
export function styled(value, look, key = "") {
  if (key === "contours") return { ...value, labelfont: styled(value.labelfont, look) };
  if (typeof value === "number") {
    return value * (SCALED.has(key) ? look.scale : 1) * (key === "width" ? look.weight : 1);
  }
  if (typeof value === "string") {
    const shade = key.includes("color") && look.shades[value.slice(0, 7)];
    return shade ? shade + value.slice(7) : value;
  }
  if (Array.isArray(value)) return value.map((item) => styled(item, look, key));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, styled(item, look, name)]),
  );
}

/** The axis without the labels that would overprint. @param {Axis} axis @param {number} length in text heights */
export function thinned(axis, length) {
  const { tickvals, ticktext, range } = axis;
  if (!tickvals || !ticktext) return axis;
  /** @type {number[]} */
  const kept = [];
  for (let i = tickvals.length - 1; i >= 0; i--) {
    const [next] = kept;
    const room = (length * Math.abs(tickvals[next] - tickvals[i])) / Math.abs(range[1] - range[0]);
    if (next === undefined || room > 0.25 * (ticktext[i].length + ticktext[next].length) + 0.35)
      kept.unshift(i);
  }
  return {
    ...axis,
    tickvals: kept.map((i) => tickvals[i]),
    ticktext: kept.map((i) => ticktext[i]),
  };
}
