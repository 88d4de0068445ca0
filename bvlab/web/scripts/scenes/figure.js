// What goes with a chart when it is saved, embedded or shown in a lecture: see `Part` in model.py.

import { controlsOf } from "../charts/frames.js";

/** All of a scene's charts, texts, sliders and buttons. @param {Pick<Packet, "blocks" | "below">} packet */
export function partsOf({ blocks, below }) {
  return [...blocks, ...below].flatMap((block) =>
    block.is === "Row" ? block.charts : block.is === "Bar" ? block.widgets : [block],
  );
}

/** Whether a setting changes any of the parts. @param {(Chart | TextBlock)[]} parts @param {string} name */
export function dependsOn(parts, name) {
  return parts.some(({ ignores }) => !ignores.includes(name));
}

/** Whether any of the parts follows a control. @param {(Chart | TextBlock)[]} parts @param {Control} control */
export function follows(parts, { name, derived }) {
  const followed = parts.flatMap((part) =>
    part.is === "Text"
      ? controlsOf(part.parts)
      : [
          part.hidden_until,
          ...part.marks.flatMap(({ x, y, text, only_with }) => [
            only_with,
            ...controlsOf([x, y, text]),
          ]),
        ],
  );
  return [name, ...Object.keys(derived)].some((each) => followed.includes(each));
}

/** The settings behind the parts, in a few words. @param {Packet} packet @param {(Chart | TextBlock)[]} parts */
export function captionOf({ phrases }, parts) {
  const charts = parts.filter((part) => part.is === "Chart");
  const said = Object.keys(phrases).flatMap((name) =>
    (charts.length ? charts : parts).map((part) => {
      const own = part.is === "Chart" ? part.phrases[name] : undefined;
      return own ?? (dependsOn([part], name) ? phrases[name] : "");
    }),
  );
  return [...new Set(said)].filter(Boolean).join(", ");
}

/** The charts and texts that a scene shows. A lecture's written lines are not among them. @param {Packet} packet */
export function shownIn(packet) {
  const parts = partsOf(packet).filter((part) => part.is === "Chart" || part.is === "Text");
  return parts.filter(
    (part) => part.is === "Chart" || !["lines", "lead", "aside"].includes(part.style),
  );
}
