// The buttons on every page: projector mode, and sharing or saving what is on screen.

import { backend } from "./backend.js";
import { button, copySelected, make } from "../scenes/dom.js";
import { offerSnippet } from "./embed.js";
import { saveChart, saveScene } from "./saving.js";

/** @import { Deck } from "../lecture/deck.js" */
/** @import { Stage } from "./stage.js" */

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
    this.projector = button(bar, "", () => this.toggle(!stage.link.projecting()), "bv-project");
    this.dialog = make("dialog", "bv-share", stage.element, { ariaLabel: "Share or save" });
    addEventListener(
      "keydown",
      ({ key }) => {
        if (key !== "Escape" || document.querySelector("dialog[open]")) return;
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
    if (scene.packet?.saves) button(actions, "Save as HTML", () => saveScene(scene).catch(failed));
    if ("lecture" in this.stage)
      button(actions, "Print a handout", () => (this.dialog.close(), print()));
    button(actions, "Close", () => this.dialog.close(), "bv-primary");
    for (const chart of scene.charts().filter(({ element }) => !element.matches(".bv-hidden"))) {
      const line = make("div", "bv-bar", side);
      make("span", "", line, { textContent: chart.title() });
      for (const format of ["SVG", "PNG"]) {
        button(line, format, () => saveChart(chart, format)).ariaLabel =
          `Save as ${format}: ${chart.title()}`;
      }
    }
    if ("asked" in this.stage) offerSnippet(side, this.stage, url);
    this.dialog.showModal();
  }
}
