// Files that stand alone: one chart as a picture, or a whole scene as a page.

import { resolve } from "../charts/frames.js";
import { asset, download, home } from "../scenes/dom.js";
import { captionOf, follows, partsOf } from "../scenes/figure.js";

/** @import { ChartView } from "../charts/chart.js" */
/** @import { LiveScene } from "../scenes/scene.js" */

const SAVED_SCENE = "SAVED_SCENE";
/** A saved figure is at least this many pixels wide, so that its words have room. */
const MIN_WIDTH = 760;
/** A file lacks the page's font, and the one that stands in is wider. */
const WIDER_FONT = 1.2;

/** @param {string} text */
function escaped(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

/**
 * HTML as lines of at most about `length` characters in Plotly's own markup, with its colours.
 * @param {string} html @param {number} length @param {CSSStyleDeclaration} style
 */
function plotlyLines(html, length, style) {
  const broken = html
    .replace(/(<\/t[dh]>)(?=<t[dh])/g, " | $1")
    .replace(/(?<=<th>[^<]*)<br>|(?<=<th>[^<]*)<small>/g, (tag) => (tag === "<br>" ? " " : ", "))
    .replace(/<br>|<\/tr>/g, "\n$&");
  const { body } = new DOMParser().parseFromString(broken, "text/html");
  const walker = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  const lines = [""];
  let used = 0;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = node.parentElement;
    const name = parent?.closest("[class*='bv-']")?.className.match(/bv-(\w+)$/)?.[1];
    const colour = style.getPropertyValue(`--bv-${name}`);
    const css = `${parent?.closest("b") ? "font-weight:700;" : ""}${colour && `color:${colour}`}`;
    for (const word of node.textContent?.match(/\n| +|[^ \n]+/g) ?? []) {
      if (word === "\n" || (/^\w/.test(word) && used + word.length > length)) {
        lines.push("");
        used = 0;
      }
      if (word === "\n") continue;
      lines[lines.length - 1] += css
        ? `<span style="${css}">${escaped(word)}</span>`
        : escaped(word);
      used += word.length;
    }
  }
  return lines.filter((line) => line.trim());
}

/** Its title, numbers, sentence and settings, each as HTML. @param {ChartView} view @param {Packet} packet */
function wordsOf({ chart, scene: { positions } }, packet) {
  const parts = [chart, ...chart.words];
  const sliders = partsOf(packet).filter((part) => part.is === "Slider");
  const steps = Object.values(packet.controls)
    .filter((control) => control.labels.length && follows(parts, control))
    .map(({ name, labels }) => {
      const [step, slider] = [
        labels[positions[name]],
        sliders.find((s) => s.control.name === name),
      ];
      return step.includes("=") || !slider ? step : `${slider.label}: ${step}`;
    });
  const caption = [captionOf(packet, [chart]), ...steps].filter(Boolean).join("; ");
  return [
    ...chart.title.split(/(?=<small)/).map((part, index) => (index ? part : `<b>${part}</b>`)),
    ...chart.words.map((text) => resolve(text.parts, positions).join("")),
    `<span class="bv-noise">${escaped(caption)}</span>`,
  ];
}

/** @param {ChartView} view @param {string} format */
export function saveChart(view, format) {
  const { packet, element } = view.scene;
  if (!packet) return;
  const [across, up] = view.measure();
  const width = Math.max(across, MIN_WIDTH);
  const { data, layout } = view.figure([width, Math.max(up, 0.55 * MIN_WIDTH)]);
  const { size } = layout.font;
  const lines = wordsOf(view, packet).flatMap((html) =>
    plotlyLines(html, width / (0.56 * size), element.style),
  );
  const room = 1.3 * size * (lines.length + 0.5);
  const height = layout.height + room;
  const place = { x: 0.02, y: 1 - (1.3 * size) / height, yanchor: "top" };
  const title = { text: lines.join("<br>"), font: { size }, ...place };
  const margin = { ...layout.margin, t: layout.margin.t + room, r: WIDER_FONT * layout.margin.r };
  const options = { width, height, scale: format === "PNG" ? 3 : 1, format: format.toLowerCase() };
  return Plotly.downloadImage(
    { data, layout: { ...layout, title, height, margin } },
    { ...options, filename: `bvlab-${view.chart.name}` },
  );
}

/** @param {LiveScene} scene */
export async function saveScene(scene) {
  const page = await (await fetch(asset("saved.txt"))).text();
  // A proxy may have answered with a page of its own.
  if (!page.includes(SAVED_SCENE)) throw new Error("Not the page to save.");
  const bytes = Array.from(scene.packet?.bytes ?? [], (byte) => String.fromCharCode(byte));
  const saved = JSON.stringify({
    packet: btoa(bytes.join("")),
    controls: scene.link(),
    home: home(),
  });
  download(
    "bvlab.html",
    page.replace(SAVED_SCENE, () => saved),
    "text/html",
  );
}
