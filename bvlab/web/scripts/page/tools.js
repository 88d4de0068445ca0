// The buttons on every page: projector mode, and sharing or saving what is on screen.

import { backend } from "./backend.js";
import { asset, button, copySelected, download, home, make } from "../scenes/dom.js";
import { offerSnippet } from "./embed.js";

/** @import { ChartView } from "../charts/chart.js" */
/** @import { Deck } from "../lecture/deck.js" */
/** @import { Stage } from "./stage.js" */

const SAVED_SCENE = "SAVED_SCENE";
/** A saved figure is at least this many pixels wide, so that its words have room. */
const MIN_WIDTH = 760;

/** Lines of at most about `length` characters, as Plotly takes them. @param {string} text @param {number} length */
function wrapped(text, length) {
  const lines = text.match(new RegExp(`\\S.{0,${Math.floor(length)}}(?=\\s|$)|\\S+`, "g")) ?? [];
  return lines.map((line) => line.replaceAll("<", "&lt;"));
}

export class Tools {
  /** @param {Element} parent @param {Stage | Deck} stage @param {AbortSignal} signal */
  constructor(parent, stage, signal) {
    this.stage = stage;
    const bar = make("div", "bv-bar bv-tools", parent);
    // A saved file has no server to draw a QR code, and no link that anyone could follow.
    if (import.meta.url.startsWith("http")) button(bar, "Share", () => this.share());
    const { classList } = document.documentElement;
    classList.remove("bv-navigating");
    if (document.querySelector("[data-testid=stHeader], .bv-nav"))
      button(bar, "Pages", () => classList.toggle("bv-navigating"), "bv-pages");
    this.projector = button(bar, "", () => this.toggle(!stage.link.projecting()));
    this.dialog = make("dialog", "bv-share", stage.element, { ariaLabel: "Share or save" });
    addEventListener(
      "keydown",
      ({ key }) => {
        if (key !== "Escape" || this.dialog.open) return;
        if (stage.form.more.ariaExpanded === "true") stage.form.open(false);
        else if (stage.link.projecting()) this.toggle(false);
      },
      { signal },
    );
    this.project(stage.link.projecting());
  }

  /** @param {boolean} on */
  project(on) {
    document.documentElement.classList.toggle("bv-projector", on);
    this.projector.textContent = on ? "Leave projector" : "Projector";
    this.stage.restyle();
  }

  /** @param {boolean} on */
  toggle(on) {
    this.stage.link.ask("projector", on ? "1" : "");
    this.project(on);
    this.stage.publish();
  }

  share() {
    const { scene, link, drag } = this.stage;
    scene.stop();
    drag.release();
    drag.forget(true);
    link.flush();
    // Those who follow the link are mostly on phones.
    const url = new URL(location.href);
    url.search = url.search.replace("&projector=1", "");
    this.dialog.replaceChildren();
    const code = make("img", "", this.dialog, {
      alt: "A QR code of the link",
      onerror: () => code.remove(),
    });
    code.style.visibility = "hidden";
    code.onload = () => (code.style.visibility = "");
    backend.qrCode(url.href).then(
      (src) => (code.src = src),
      () => code.remove(),
    );
    const side = make("div", "", this.dialog);
    const field = make("input", "", side, { value: url.href, readOnly: true, ariaLabel: "Link" });
    if (scene.packet?.notice) make("p", "", side, { textContent: scene.packet.notice });
    const actions = make("div", "bv-bar", side);
    const message = make("p", "", side, { role: "status" });
    if (["127.0.0.1", "localhost"].includes(url.hostname))
      message.textContent = "This address works on this computer only.";
    button(actions, "Copy link", async () => {
      field.select();
      message.textContent = await copySelected(url.href);
    });
    const failed = () =>
      (message.textContent =
        "The file could not be saved, because the server cannot be reached. Try again.");
    if (scene.packet?.saves) button(actions, "Save as HTML", () => this.saveScene().catch(failed));
    button(actions, "Close", () => this.dialog.close(), "bv-primary");
    for (const chart of scene.charts().filter(({ element }) => !element.matches(".bv-hidden"))) {
      const line = make("div", "bv-bar", side);
      make("span", "", line, { textContent: chart.title() });
      for (const format of ["SVG", "PNG"]) {
        button(line, format, () => this.saveChart(chart, format)).ariaLabel =
          `Save as ${format}: ${chart.title()}`;
      }
    }
    if ("asked" in this.stage) offerSnippet(side, this.stage, url);
    this.dialog.showModal();
  }

  /** With its title and settings, so that it stands alone. @param {ChartView} view @param {string} format */
  saveChart(view, format) {
    const { packet, positions } = this.stage.scene;
    const [across, up] = view.measure();
    const width = Math.max(across, MIN_WIDTH);
    const { data, layout } = view.figure([width, Math.max(up, 0.55 * MIN_WIDTH)]);
    const { size } = layout.font;
    const steps = Object.values(packet?.controls ?? {}).map(
      ({ name, labels }) => labels[positions[name]] ?? "",
    );
    const caption = [packet?.caption, ...steps.filter((label) => label.includes("="))]
      .filter(Boolean)
      .join("; ");
    const length = width / (0.5 * size);
    const lines = [
      ...wrapped(view.title(), length).map((line) => `<b>${line}</b>`),
      ...wrapped(caption, length),
    ];
    const room = 1.3 * size * (lines.length + 0.5);
    const height = layout.height + room;
    const title = {
      text: lines.join("<br>"),
      x: 0.02,
      y: 1 - (1.3 * size) / height,
      yanchor: "top",
      font: { size },
    };
    const figure = {
      data,
      layout: { ...layout, title, height, margin: { ...layout.margin, t: layout.margin.t + room } },
    };
    const options = {
      width,
      height,
      scale: format === "PNG" ? 3 : 1,
      format: format.toLowerCase(),
    };
    return Plotly.downloadImage(figure, { ...options, filename: `bvlab-${view.chart.name}` });
  }

  async saveScene() {
    const page = await (await fetch(asset("saved.txt"))).text();
    // A proxy may have answered with a page of its own.
    if (!page.includes(SAVED_SCENE)) throw new Error("Not the page to save.");
    const { scene } = this.stage;
    const packet = btoa(
      Array.from(scene.packet?.bytes ?? [], (byte) => String.fromCharCode(byte)).join(""),
    );
    const saved = JSON.stringify({ packet, controls: scene.link(), home: home().href });
    download(
      "bvlab.html",
      page.replace(SAVED_SCENE, () => saved),
      "text/html",
    );
  }
}
