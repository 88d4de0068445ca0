// The buttons on every page: projector mode, and sharing or saving what is on screen.

function isProjecting() {
  return document.documentElement.classList.contains("bv-projector");
}

function project(on) {
  document.documentElement.classList.toggle("bv-projector", on);
  chosen.set("projector", { value: on ? "1" : "" });
  writeLink({ projector: on ? "1" : null });
}

function download(name, content) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(content) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

class Tools {
  constructor(scene) {
    this.scene = scene;
    this.element = make("div", "bv-bar bv-tools", scene.element);
    make("button", "", this.element, { textContent: "Share", onclick: () => this.share() });
    this.projector = make("button", "", this.element, { onclick: () => this.toggle(!isProjecting()) });
    this.dialog = make("dialog", "bv-share", scene.element, { ariaLabel: "Share or save" });
    this.listening = new AbortController();
    const leave = ({ key }) => key === "Escape" && !this.dialog.open && isProjecting() && this.toggle(false);
    addEventListener("keydown", leave, { signal: this.listening.signal });
    project(/^(1|true|yes|on)$/i.test(chosen.get("projector")?.value));
    this.label();
  }

  label() {
    this.projector.textContent = isProjecting() ? "Leave projector" : "Projector";
  }

  toggle(on) {
    project(on);
    this.label();
    this.scene.show(this.scene.latest);
  }

  share() {
    this.scene.stop();
    this.scene.publish();
    // Those who follow the link are mostly on phones.
    const url = new URL(location.href);
    url.searchParams.delete("projector");
    this.dialog.replaceChildren();
    const src = `${ASSETS}qr.svg?${new URLSearchParams({ text: url.href })}`;
    make("img", "", this.dialog, { src, alt: "A QR code of the link" });
    const side = make("div", "", this.dialog);
    const field = make("input", "", side, { value: url.href, readOnly: true, ariaLabel: "Link" });
    const actions = make("div", "bv-bar", side);
    const copy = make("button", "", actions, { textContent: "Copy link" });
    copy.onclick = async () => {
      field.select();
      // Browsers offer the clipboard only on HTTPS and on this machine.
      await navigator.clipboard?.writeText(url.href);
      copy.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
    };
    if (this.scene.description.offline) {
      make("button", "", actions, { textContent: "Save as HTML", onclick: () => this.saveScene() });
    }
    make("button", "bv-play", actions, { textContent: "Close", onclick: () => this.dialog.close() });
    if (["127.0.0.1", "localhost"].includes(url.hostname)) {
      make("p", "", side, { textContent: "This address works on this computer only." });
    }
    for (const chart of this.scene.root.charts()) {
      const line = make("div", "bv-bar", side);
      const title = make("span", "", line, { textContent: chart.title() });
      for (const format of ["SVG", "PNG"]) {
        const ariaLabel = `Save as ${format}: ${title.textContent}`;
        make("button", "", line, { textContent: format, ariaLabel, onclick: () => this.saveChart(chart, format) });
      }
    }
    this.dialog.showModal();
  }

  saveChart(view, format) {
    const { data, layout } = view.figure();
    const room = 2.2 * layout.font.size;
    layout.title = { text: view.title().replaceAll("<", "&lt;"), x: 0.02, font: { size: layout.font.size } };
    layout.margin.t += room;
    const size = { width: layout.width, height: layout.height + room, scale: format === "PNG" ? 3 : 1 };
    const options = { ...size, format: format.toLowerCase(), filename: `bvlab-${view.chart.name}` };
    return this.scene.Plotly.downloadImage({ data, layout }, options);
  }

  async saveScene() {
    const page = await (await fetch(`${ASSETS}offline.html`)).text();
    const packet = btoa(Array.from(this.scene.latest, (byte) => String.fromCharCode(byte)).join(""));
    const { offline: title } = this.scene.description;
    const saved = JSON.stringify({ title, packet, settings: this.scene.settings() });
    download("bvlab.html", new Blob([page.replace("SAVED_SCENE", () => saved)], { type: "text/html" }));
  }

  remove() {
    this.listening.abort();
  }
}
