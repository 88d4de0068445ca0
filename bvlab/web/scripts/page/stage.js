// A page's picture with its controls. It keeps the link, the controls and the picture in step.

import { backend } from "./backend.js";
import { button, make, nearest } from "../scenes/dom.js";
import { Drag } from "./drag.js";
import { captionOf, shownIn } from "../scenes/figure.js";
import { Form } from "./form.js";
import { filled, Link } from "./link.js";
import { LiveScene } from "../scenes/scene.js";
import { Source } from "./source.js";
import { Tools } from "./tools.js";

const FAILURE_MESSAGES = {
  offline: "No connection to the server. Trying again…",
  busy: "The server is busy. Trying again…",
  refused: "These settings could not be computed.",
};

export class Stage {
  /**
   * @param {Element} parent
   * @param {Manifest | null} page none if packets come by `present` alone
   * @param {Owner} [owner] it then has the header and the address
   */
  constructor(parent, page, owner) {
    this.page = page;
    this.owner = owner;
    this.listening = new AbortController();
    const { signal } = this.listening;
    this.element = make("div", "bv-root bv-scene", parent);
    this.element.classList.toggle("bv-page", Boolean(page) && !owner);
    const header = owner ? null : make("header", "bv-top bv-header", this.element);
    this.title = header && make("h1", "", header);
    const views = page && page.views.length > 1 ? page.views : [];
    const tabs =
      header &&
      views.length &&
      make("div", "bv-tabs", header, { role: "group", ariaLabel: "View" });
    this.tabs = tabs
      ? views.map(({ key, label, listed }) =>
          Object.assign(
            button(tabs, label, () => this.open(key)),
            { value: key, listed },
          ),
        )
      : [];
    this.link = new Link(page, owner?.given);
    this.form = new Form(this.element, this);
    this.status = make("div", "bv-status", this.element, { role: "status" });
    this.scene = new LiveScene(this.element, this.host());
    this.source = new Source(
      (packet, wanted) => this.present(packet, wanted),
      () => this.takeBack(),
    );
    this.drag = new Drag(this, signal);
    this.tools = header && new Tools(header, this, signal);
    /** Whether the picture is that of the settings asked for, and the view that it is of. */
    this.arrived = false;
    this.shownView = this.link.view();
    /** The settings, as the controls and the link show them. @type {Query} */
    this.values = {};
    /** The last packet that was asked for, whose controls are on screen. @type {Packet | undefined} */
    this.asked = undefined;
    /** Whether the next picture's controls glide to their places. */
    this.glides = false;
    addEventListener("online", () => this.source.next(), { signal });
    if (!owner) this.link.follow(() => this.reread(), signal);
    if (page) this.request();
  }

  /** @returns {Host} */
  host() {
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
      if (!passing || this.drag.held !== name) this.drag.forget();
      this.ask(name, value);
      this.request(false, [], passing);
    };
    host.hold = (name) => this.drag.grabPoint(name);
    host.value = (name) => this.values[name] ?? "";
    host.arrived = () => this.arrived;
    return host;
  }

  /** @param {Query} changes @returns {SceneRequest} */
  sceneRequest(changes = {}, draft = false, view = this.link.view()) {
    const wanted = this.link.widened(changes);
    const settings = Object.entries(this.link.settings(view));
    return {
      path: `${this.page?.key}/${view?.key}`,
      query: Object.fromEntries(settings.map(([name, value]) => [name, wanted[name] ?? value])),
      draft,
    };
  }

  /** Changes a setting in the link and the controls. @param {string} name @param {string} value */
  ask(name, value) {
    this.link.ask(name, value);
    if (this.link.settings()[name] !== undefined) this.values = { ...this.values, [name]: value };
    this.scene.root.update(this.scene.lapse());
  }

  /** Asks for the picture of the present settings. @param {SceneRequest[]} spares */
  request(draft = false, spares = [], held = false) {
    this.arrived = false;
    this.source.want(this.sceneRequest({}, draft), spares, held);
    if (!this.arrived && !this.link.opened) this.publish();
    this.showForm();
    this.tell();
  }

  /** @param {string} name @param {string} value */
  choose(name, value) {
    this.drag.forget();
    this.form.complain();
    for (const each of Object.entries(this.link.widened({ [name]: value }))) this.ask(...each);
    this.request();
  }

  /** A typed setting that was refused is explained, and the link goes back to what made the picture. */
  takeBack() {
    const { setting, message } = this.source.failure ?? {};
    if (!setting) return this.tell();
    this.form.complain(message, setting, this.link.settings()[setting]);
    this.source.failure = null;
    this.ask(setting, this.asked?.link[setting] ?? "");
    this.request();
  }

  /** Fetches pictures that a hand on a control makes likely. @param {string} name @param {string[]} values */
  expect(name, values, draft = false) {
    if (!this.drag.held)
      this.source.expect(values.map((value) => this.sceneRequest({ [name]: value }, draft)));
  }

  /** Goes to another of the page's views. @param {string} key */
  open(key) {
    this.drag.forget();
    this.link.ask(this.page?.selector ?? "", key);
    this.values = this.link.settings();
    this.request();
  }

  /** Goes to a beat, as it is written. @param {ViewManifest} beat @param {boolean} watched whether the last one is on screen */
  play(beat, watched) {
    const before = { ...this.link.view(), values: String(Object.entries(this.link.settings())) };
    this.drag.forget();
    this.link.open({ [this.page?.selector ?? ""]: beat.key });
    this.values = this.link.settings();
    if (
      watched &&
      before.axes === beat.axes &&
      before.values !== String(Object.entries(this.values))
    ) {
      this.scene.hold();
      this.drag.origin = "before this press";
    }
    this.glides = watched;
    this.request();
  }

  restyle() {
    this.scene.restyle();
  }

  reread() {
    this.drag.forget();
    this.link.read();
    this.tools?.project(this.link.projecting());
    if (!this.page) return;
    this.values = this.link.settings();
    this.request();
  }

  /** @param {Packet} packet @param {boolean} wanted false for a stop that a drag has already passed */
  present(packet, wanted = true) {
    packet = this.owner?.cut?.(packet) ?? packet;
    if (wanted) {
      [this.asked, this.values, this.arrived, this.shownView] = [
        packet,
        packet.link,
        true,
        this.link.view(),
      ];
      if (!this.drag.held && !packet.draft) this.scene.heldAxes = null;
    }
    if (this.title && this.title.textContent !== packet.title)
      this.title.textContent = packet.title;
    this.showForm();
    this.scene.show(packet, this.glides).then(() => {
      if (this.scene.packet !== packet) return;
      // For whoever waits on a picture: the settings that made the one on screen.
      this.element.dataset.picture = String(new URLSearchParams(packet.link));
      this.tell();
    });
    [this.link.opened, this.glides] = [null, false];
    this.publish();
  }

  showForm() {
    if (this.asked) this.form.show(this.asked, this.values);
    for (const tab of this.tabs) {
      const open = tab.value === this.link.view()?.key;
      [tab.ariaPressed, tab.hidden] = [String(open), !open && !tab.listed];
    }
  }

  publish() {
    // Another view's controls mean nothing in this one's link.
    const controls = this.shownView === this.link.view() ? this.scene.link() : {};
    const link = filled({ ...(this.asked ? this.values : this.link.settings()), ...controls });
    if (this.owner) this.owner.publish(link);
    else this.link.write(link);
  }

  /** Says how the picture stands to the settings. */
  tell() {
    const { failure } = this.source;
    const { packet } = this.scene;
    const state =
      failure?.kind ?? (!this.arrived ? "computing" : packet?.draft ? "preview" : "ready");
    const stale = packet
      ? ` The picture is still for ${captionOf(packet, shownIn({ ...packet, below: [] }))}.`
      : "";
    const ghost =
      this.drag.origin && [...(this.scene.ghosts?.values() ?? [])].some((marks) => marks.size);
    const notes = [
      state === "computing" && backend.delay(),
      packet?.draft,
      ghost && `Faint: ${this.drag.origin}`,
    ]
      .filter(Boolean)
      .join(" · ");
    const text = failure ? `${FAILURE_MESSAGES[failure.kind]} ${failure.message}${stale}` : notes;
    if (this.status.textContent !== text) this.status.textContent = text;
    this.element.dataset.state = state;
    this.element.ariaBusy = String(state !== "ready");
  }

  remove() {
    this.listening.abort();
    this.drag.forget();
    this.source.close();
    this.scene.remove();
    this.element.remove();
  }
}
