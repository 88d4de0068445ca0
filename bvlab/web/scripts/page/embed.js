// One figure with chosen controls, in a frame on another page; and the snippet that puts it there.

import { backend } from "./backend.js";
import { make } from "../scenes/dom.js";
import { dependsOn, follows, partsOf } from "../scenes/figure.js";
import { address, filled, search } from "./link.js";

/** @import { Stage } from "./stage.js" */

/** Among the controls, it stands for the figures' own numbers and sentences. */
const WORDS = "words";

/** @param {Packet} packet */
function chartsOf(packet) {
  return partsOf(packet).filter((part) => part.is === "Chart");
}

/** The charts, and with `worded` their words, each once. @param {Chart[]} charts @param {boolean} worded */
function withWords(charts, worded) {
  const words = worded ? charts.flatMap((chart) => chart.words) : [];
  return [...charts, ...new Map(words.map((text) => [text.name, text])).values()];
}

/** @param {Packet} packet @param {Chart[]} charts @param {string[]} controls @returns {Packet} */
function cut(packet, charts, controls) {
  const parts = withWords(charts, controls.includes(WORDS));
  const words = parts.filter((part) => part.is === "Text");
  /** @param {Block} part */
  const chosen = (part) =>
    "control" in part &&
    // A page may repeat a button further down.
    part === partsOf(packet).find((each) => "label" in each && each.label === part.label) &&
    controls.includes(part.control.name) &&
    follows(parts, part.control);
  const bars = [...packet.blocks, ...packet.below].flatMap((block) => {
    if (block.is !== "Bar" || !block.widgets.some(chosen)) return [];
    const widgets = block.widgets
      // A question stays with the buttons that answer it.
      .filter((part) => chosen(part) || (part.is === "Text" && part.style !== "equation"))
      .map((part) =>
        part.is === "Slider" && !charts.some(({ name }) => name === part.along)
          ? { ...part, along: "" }
          : part,
      );
    return [{ ...block, widgets }];
  });
  // The formula's box comes with the choice of problem.
  const fields = packet.fields.filter(
    ({ name, is }) =>
      controls.includes(is === "Typed" ? "problem" : name) && dependsOn(parts, name),
  );
  const panels = words.filter(({ style }) => style === "panel");
  return {
    ...packet,
    blocks: [
      { is: "Row", charts: [...charts, ...panels], size: "main" },
      ...bars,
      ...words.filter((text) => !panels.includes(text)),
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
  const { embed_chart: chart = "", embed_controls: controls = "", ...given } = address();
  document.documentElement.dataset.theme = given.embed_theme ?? "";
  document.documentElement.classList.add("bv-embedded");
  /** Where the charts stood at first. Compare names them after learners, which can change. @type {number[]} */
  let places;
  return {
    given,
    publish(link) {
      const scene = document.querySelector(".bv-scene");
      if (!scene) return;
      const line = scene.querySelector(".bv-origin") ?? make("div", "bv-top bv-origin", scene);
      const anchor =
        line.querySelector("a") ?? make("a", "", line, { textContent: "Open in bvlab" });
      Object.assign(anchor, {
        href: `${page}?${search(filled({ ...link, view: given.view }))}`,
        target: "_blank",
      });
    },
    cut(packet) {
      const all = chartsOf(packet);
      places ??= all.flatMap(({ name }, place) => (chart.split("~").includes(name) ? [place] : []));
      const named = all.filter((_, place) => places.includes(place));
      return cut(packet, named.length ? named : all.slice(0, 1), controls.split("~"));
    },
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
    return inputs;
  };
  /** @param {HTMLInputElement[]} inputs */
  const ticked = (inputs) =>
    inputs.filter((input) => input.checked && !input.disabled).map((input) => input.value);
  /** @param {string} html */
  const plain = (html) =>
    new DOMParser().parseFromString(html.split("<small")[0], "text/html").body.textContent;
  const figures = chartsOf(asked);
  const widgets = partsOf(asked).filter((part) => part.is === "Slider" || part.is === "Button");
  const charts = checkboxes(
    "Figures",
    figures.map(({ name, title }) => ({ name, label: plain(title) || name })),
  );
  const own = [...new Set(widgets.map(({ control }) => control.name))].map((name) => {
    const [first, ...more] = widgets.filter(({ control }) => control.name === name);
    return {
      name,
      label: first.is === "Button" && more.length ? `Buttons: ${first.label}, …` : first.label,
    };
  });
  // A switch could ask for charts that are not in the frame.
  const fields = asked.fields.filter(({ is }) =>
    ["Choice", "Range", "Seed", "Points"].includes(is),
  );
  const controls = checkboxes("Controls", [
    ...own,
    ...fields,
    { name: WORDS, label: "Its numbers and its sentence" },
  ]);
  const code = make("textarea", "", box, { readOnly: true, rows: 4, ariaLabel: "HTML to paste" });
  code.onfocus = () => code.select();
  box.onchange = () => {
    const shown = figures.filter(({ name }) => ticked(charts).includes(name));
    const parts = withWords(shown, controls.at(-1)?.checked ?? false);
    for (const input of controls) {
      const control = asked.controls[input.value];
      const matters = control ? follows(parts, control) : dependsOn(parts, input.value);
      input.disabled = input.value === WORDS ? !shown.some(({ words }) => words.length) : !matters;
    }
    const chosen = ticked(controls);
    const url = backend.figure(page.key);
    url.search = `${link.search}&${search({ embed_chart: ticked(charts).join("~"), embed_controls: chosen.join("~"), embed_theme: "light" })}`;
    const frame = Object.assign(document.createElement("iframe"), {
      src: url.href,
      title: asked.title,
      width: "100%",
      height: String(460 + 40 * chosen.length + (chosen.includes(WORDS) ? 80 : 0)),
      loading: "lazy",
    });
    frame.setAttribute("style", "border: 0");
    code.value = frame.outerHTML;
  };
  box.dispatchEvent(new Event("change"));
}
