// One figure with chosen controls, in a frame on another page; and the snippet that puts it there.

import { backend } from "./backend.js";
import { make } from "../scenes/dom.js";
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

/** Among the controls, it stands for the sum and the sentence. */
const WORDS = "words";

/** @param {Packet} packet @param {string[]} names of charts @param {string[]} controls @returns {Packet} */
function cut(packet, names, controls) {
  const all = parts(packet).filter((part) => part.is === "Chart");
  const named = all.filter((each) => names.includes(each.name));
  const charts = named.length ? named : all.slice(0, 1);
  /** @param {Block} part */
  const chosen = (part) => "control" in part && controls.includes(part.control.name);
  /** @param {Block} part */
  const worded = (part) =>
    part.is === "Text" && controls.includes(WORDS) && ["equation", "sentence"].includes(part.style);
  const rest = [...packet.blocks, ...packet.below].flatMap((block, index) => {
    const first = index < packet.blocks.length;
    if (block.is !== "Bar") return first && worded(block) ? [block] : [];
    // A question stays with the buttons that answer it.
    const asks = (/** @type {Block} */ part) =>
      part.is === "Text" && part.style !== "equation" && block.widgets.some(chosen);
    const widgets = block.widgets
      .filter((part) => chosen(part) || asks(part) || (first && worded(part)))
      .map((part) =>
        part.is === "Slider" && !names.includes(part.along) ? { ...part, along: "" } : part,
      );
    return widgets.length ? [/** @type {Block} */ ({ ...block, widgets })] : [];
  });
  const fields = packet.fields.filter((field) => controls.includes(field.name));
  // Such as the formula's box, which comes with the choice of problem.
  const typed = packet.fields.filter(({ name }) =>
    fields.some((each) => each.is === "Choice" && each.empties === name),
  );
  return {
    ...packet,
    blocks: [{ is: "Row", charts, size: "main" }, ...rest],
    below: [],
    fields: [...new Set([...fields, ...typed])].map((field) => ({ ...field, rare: false })),
  };
}

export function isEmbedded() {
  return "embed_chart" in address();
}

/** What a stage needs to show only the figure that the address names. @param {string} page its full page @returns {Owner} */
export function figureOnly(page) {
  const { embed_chart: chart = "", embed_controls: controls = "", ...given } = address();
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
    cut: (packet) => cut(packet, chart.split("~"), controls.split("~")),
  };
}

/** The choice of a figure and its controls, with the HTML to paste. @param {Element} parent @param {Stage} stage @param {URL} link */
export function offerSnippet(parent, { page, asked }, link) {
  if (!page || !asked) return;
  const box = make("details", "bv-embed", parent);
  make("summary", "", box, { textContent: "Embed a figure in your own page" });
  /** @param {string} ariaLabel @param {{name: string, label: string}[]} options */
  const checkboxes = (ariaLabel, options) => {
    const group = make("div", "bv-bar", box, { role: "group", ariaLabel });
    const inputs = options.map(({ name, label }, index) => {
      const line = make("label", "bv-switch", group);
      const input = make("input", "", line, {
        type: "checkbox",
        value: name,
        checked: !index || name === WORDS,
      });
      line.append(label);
      return input;
    });
    return () => inputs.filter((input) => input.checked).map((input) => input.value);
  };
  /** @param {string} html */
  const plain = (html) =>
    new DOMParser().parseFromString(html.split("<small")[0], "text/html").body.textContent;
  const figures = parts(asked).filter((part) => part.is === "Chart");
  const charts = checkboxes(
    "Figures",
    figures.map(({ name, title }) => ({ name, label: plain(title) || name })),
  );
  const own = [...new Set(widgets(asked).map(({ control }) => control.name))].map((name) => {
    const [first, ...more] = widgets(asked).filter(({ control }) => control.name === name);
    return {
      name,
      label: first.is === "Button" && more.length ? `Buttons: ${first.label}, …` : first.label,
    };
  });
  // A switch could ask for charts that are not in the frame.
  const fields = asked.fields.filter(({ is }) => ["Choice", "Range", "Seed"].includes(is));
  const controls = checkboxes("Controls", [
    ...own,
    ...fields,
    { name: WORDS, label: "The sum and the sentence" },
  ]);
  const code = make("textarea", "", box, { readOnly: true, rows: 4, ariaLabel: "HTML to paste" });
  code.onfocus = () => code.select();
  box.onchange = () => {
    const url = backend.figure(page.key);
    url.search = `${link.search}&${search({ embed_chart: charts().join("~"), embed_controls: controls().join("~") })}`;
    const frame = Object.assign(document.createElement("iframe"), {
      src: url.href,
      title: asked.title,
      width: "100%",
      height: String(460 + 30 * controls().length + 80 * Number(controls().includes(WORDS))),
      loading: "lazy",
    });
    frame.setAttribute("style", "border: 0; color-scheme: light");
    code.value = frame.outerHTML;
  };
  box.dispatchEvent(new Event("change"));
}
