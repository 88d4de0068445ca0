// A page's picture with its controls. It keeps the link, the controls and the picture in step.

import { button, make, nearest } from "./dom.js";
import { Drag } from "./drag.js";
import { Form } from "./form.js";
import { Link } from "./link.js";
import { LiveScene } from "./scene.js";
import { Source } from "./source.js";
import { Tools } from "./tools.js";

const TROUBLES = {
  offline: "No connection to the server. Trying again…",
  busy: "The server is busy. Trying again…",
  refused: "These settings could not be computed.",
};

export class Stage {
  /** @param {Element} parent @param {Manifest | null} page none if packets come by `present` alone */
  constructor(parent, page) {
    this.page = page;
    this.listening = new AbortController();
    const { signal } = this.listening;
    this.element = make("div", "bv-scene", parent);
    const header = make("header", "bv-top bv-header", this.element);
    this.title = make("h1", "", header);
    this.tabs = (page?.selector === "view" && page.views.length > 1 ? page.views : []).map(
      ({ key, label }) => {
        const group =
          header.querySelector(".bv-tabs") ??
          make("div", "bv-tabs", header, { role: "group", ariaLabel: "View" });
        return Object.assign(
          button(group, label, () => this.open(key)),
          { value: key },
        );
      },
    );
    this.link = new Link(page);
    this.form = new Form(this.element, this);
    this.status = make("div", "bv-status", this.element, { role: "status" });
    this.scene = new LiveScene(this.element, this.host());
    this.source = new Source(
      (packet, wanted) => this.present(packet, wanted),
      () => this.tell(),
    );
    this.drag = new Drag(this, signal);
    this.tools = new Tools(header, this, signal);
    /** Whether the picture is that of the settings asked for, and the view that it is of. */
    this.arrived = false;
    this.shownView = this.link.view();
    /** The settings, as the controls and the link show them. @type {Query} */
    this.values = {};
    /** The last packet that was asked for, whose controls are on screen. @type {Packet | undefined} */
    this.asked = undefined;
    addEventListener("popstate", () => location.pathname === this.link.path && this.reread(), {
      signal,
    });
    addEventListener("online", () => this.source.next(), { signal });
    // The address must be complete before any click that may leave the page.
    addEventListener("pointerdown", () => this.link.flush(), { signal, capture: true });
    if (page) this.request();
  }

  /** @returns {Host} */
  host() {
    const views = this.page?.views ?? [];
    /** @param {ViewManifest | undefined} view */
    const indexOf = (view) => views.findIndex((each) => each === view);
    /** @type {Host} */
    const host = {
      recall: (control) => this.link.recall(control),
      remember: (control, position) => {
        this.link.remember(control, control.values[position]);
        if (this.scene.ghosts && !this.drag.held) this.drag.forget(true);
        this.publish();
      },
    };
    if (!this.page) return host;
    host.locate = (names, place) => {
      const name = names[nearest(names.map((each) => Math.abs(Number(this.values[each]) - place)))];
      const field = this.asked?.fields.find((each) => each.name === name);
      if (field?.is !== "Range") return;
      const value =
        field.values[nearest(field.values.map((each) => Math.abs(Number(each) - place)))];
      if (value !== this.values[name]) this.choose(name, value);
    };
    host.drag = (name, value, passing) => {
      this.drag.forget();
      this.ask(name, value);
      this.request(false, [], passing);
    };
    host.arrived = () => this.arrived;
    host.pages = {
      count: views.length,
      number: () => indexOf(this.link.view()) + 1,
      // Quick presses add up, but not those that got no answer.
      turn: (by) => {
        const view = views[indexOf(this.source.trouble ? this.shownView : this.link.view()) + by];
        if (view) this.open(view.key);
      },
      link: () => {
        const all = {
          ...this.values,
          ...this.scene.link(),
          projector: this.link.projecting() ? "1" : "",
        };
        return Object.fromEntries(Object.entries(all).filter(([, value]) => value));
      },
    };
    return host;
  }

  /** @param {Query} changes @returns {Order} */
  order(changes = {}, draft = false, view = this.link.view()) {
    return {
      path: `${this.page?.key}/${view?.key}`,
      query: { ...this.link.settings(view), ...changes },
      draft,
    };
  }

  /** Changes a setting in the link and the controls. @param {string} name @param {string} value */
  ask(name, value) {
    this.link.ask(name, value);
    this.values = { ...this.values, [name]: value };
  }

  /** Asks for the picture of the present settings. @param {Order[]} spares */
  request(draft = false, spares = [], held = false) {
    this.arrived = false;
    this.source.want(this.order({}, draft), spares, held);
    if (!this.arrived && !this.link.opened) this.publish();
    this.showForm();
    this.tell();
  }

  /** @param {string} name @param {string} value */
  choose(name, value) {
    this.drag.forget();
    this.ask(name, value);
    this.request();
  }

  /** Fetches pictures that a hand on a control makes likely. @param {string} name @param {string[]} values */
  expect(name, values, draft = false) {
    if (!this.drag.held)
      this.source.expect(values.map((value) => this.order({ [name]: value }, draft)));
  }

  /** Goes to another of the page's views. @param {string} key */
  open(key) {
    this.drag.forget();
    this.link.ask(this.page?.selector ?? "", key);
    this.values = this.link.settings();
    this.request();
  }

  reread() {
    this.drag.forget();
    this.link.read();
    this.tools.project(this.link.projecting());
    if (!this.page) return;
    this.values = this.link.settings();
    this.request();
  }

  /** @param {Packet} packet @param {boolean} wanted false for a stop that a drag has already passed */
  present(packet, wanted = true) {
    if (wanted) {
      [this.asked, this.values, this.arrived, this.shownView] = [
        packet,
        packet.link,
        true,
        this.link.view(),
      ];
      if (!this.drag.held && !packet.draft) this.scene.heldAxes = null;
    }
    if (this.title.textContent !== packet.title) this.title.textContent = packet.title;
    this.showForm();
    this.scene.show(packet).then(() => {
      if (this.scene.packet !== packet) return;
      // For whoever waits on a picture: the settings that made the one on screen.
      this.element.dataset.picture = String(new URLSearchParams(packet.link));
      this.tell();
    });
    this.link.opened = null;
    this.publish();
    // A lecture's next step should be there at once.
    const next = this.page?.views[this.page.views.findIndex((view) => view === this.shownView) + 1];
    if (wanted && next && !this.tabs.length && !this.drag.held)
      this.source.expect([this.order({}, false, next)]);
  }

  showForm() {
    if (this.asked) this.form.show(this.asked, this.values);
    for (const tab of this.tabs) tab.ariaPressed = String(tab.value === this.link.view()?.key);
  }

  publish() {
    // Another view's controls mean nothing in this one's link.
    const controls = this.shownView === this.link.view() ? this.scene.link() : {};
    this.link.write({ ...(this.asked ? this.values : this.link.settings()), ...controls });
  }

  /** Says how the picture stands to the settings. */
  tell() {
    const { trouble } = this.source;
    const { packet } = this.scene;
    const state =
      trouble?.kind ?? (!this.arrived ? "computing" : packet?.draft ? "preview" : "ready");
    const stale = packet ? ` The picture is still for ${packet.caption}.` : "";
    const ghost =
      this.drag.origin && [...(this.scene.ghosts?.values() ?? [])].some((marks) => marks.size);
    const notes = [packet?.draft, ghost && `Faint: ${this.drag.origin}`]
      .filter(Boolean)
      .join(" · ");
    const text = trouble ? `${TROUBLES[trouble.kind]} ${trouble.message}${stale}` : notes;
    if (this.status.textContent !== text) this.status.textContent = text;
    this.element.dataset.state = state;
    this.element.ariaBusy = String(state !== "ready");
  }

  remove() {
    this.listening.abort();
    this.drag.forget();
    this.source.close();
    this.link.pending = false;
    this.scene.remove();
    this.element.remove();
  }
}
