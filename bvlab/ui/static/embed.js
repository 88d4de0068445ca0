// One figure with chosen controls, in a frame on another page; and the snippet that puts it there.

import { backend } from "./backend.js";
import { make } from "./dom.js";
import { address, search } from "./link.js";

/** @import { Stage } from "./stage.js" */

/** @param {Packet} packet */
function parts({ blocks, below }) {
  return [...blocks, ...below].flatMap((block) =>
    block.is === "Row" ? block.charts : block.is === "Bar" ? block.widgets : [block],
  );
}

/** A scene's sliders and buttons. @param {Packet} packet */
function widgets(packet) {
  return parts(packet).filter((part) => part.is === "Slider" || part.is === "Button");
}

/** @param {Packet} packet @param {string} name @param {string[]} controls @returns {Packet} */
function cut(packet, name, controls) {
  const charts = parts(packet).filter((part) => part.is === "Chart");
  const chart = charts.find((each) => each.name === name) ?? charts[0];
  const shown = widgets(packet)
    .filter(({ control }) => controls.includes(control.name))
    .map((each) =>
      each.is === "Slider" && each.along !== chart.name ? { ...each, along: "" } : each,
    );
  const fields = packet.fields.filter((field) => controls.includes(field.name));
  return {
    ...packet,
    blocks: [
      { is: "Row", charts: [chart], size: "main" },
      { is: "Bar", widgets: shown },
    ],
    below: [],
    fields: fields.map((field) => ({ ...field, rare: false })),
  };
}

export function isEmbedded() {
  return "embed_chart" in address();
}

/** What a stage needs to show only the figure that the address names. @param {string} page its full page @returns {Owner} */
export function figureOnly(page) {
  const { embed_chart: chart, embed_controls: controls = "", ...given } = address();
  document.documentElement.classList.add("bv-embedded");
  return {
    given,
    publish() {
      const scene = document.querySelector(".bv-scene");
      if (!scene || scene.querySelector(".bv-origin")) return;
      const line = make("div", "bv-top bv-origin", scene);
      line.style.order = "1";
      make("a", "", line, {
        textContent: "Open in bvlab",
        href: `${page}?${search(given)}`,
        target: "_blank",
      });
    },
    cut: (packet) => cut(packet, chart, controls.split("~")),
  };
}

/** The choice of a figure and its controls, with the HTML to paste. @param {Element} parent @param {Stage} stage @param {URL} link */
export function offerSnippet(parent, { page, asked }, link) {
  if (!page || !asked) return;
  const box = make("details", "bv-embed", parent);
  make("summary", "", box, { textContent: "Embed a figure in your own page" });
  const charts = parts(asked).filter((part) => part.is === "Chart");
  const select = make("select", "", box, { ariaLabel: "Figure" });
  for (const { name, title } of charts) {
    const words = new DOMParser().parseFromString(title.split("<small")[0], "text/html");
    select.add(new Option(words.body.textContent || name, name));
  }
  const own = widgets(asked).map(({ control, label }) => ({ name: control.name, label }));
  const all = [...own, ...asked.fields].filter(
    ({ name }, index, list) => list.findIndex((each) => each.name === name) === index,
  );
  const choices = make("div", "bv-bar", box);
  const boxes = all.map(({ name, label }, index) => {
    const line = make("label", "bv-switch", choices);
    const input = make("input", "", line, { type: "checkbox", value: name, checked: !index });
    line.append(label);
    return input;
  });
  const code = make("textarea", "", box, { readOnly: true, rows: 4, ariaLabel: "HTML to paste" });
  code.onfocus = () => code.select();
  box.onchange = () => {
    const url = backend.figure(page.key);
    const controls = boxes.filter((input) => input.checked).map((input) => input.value);
    url.search = `${link.search}&${search({ embed_chart: select.value, embed_controls: controls.join("~") })}`;
    const frame = Object.assign(document.createElement("iframe"), {
      src: url.href,
      title: select.selectedOptions[0].text,
      width: "100%",
      height: String(460 + 30 * controls.length),
    });
    frame.style.border = "0";
    code.value = frame.outerHTML;
  };
  box.dispatchEvent(new Event("change"));
}
