// The link is a page's only state, and this is its only writer.

import { nearest } from "./dom.js";

/**
 * What the visitor last asked for. Another page, or another n, may allow less; the link then shows
 * what was allowed, and this brings the rest back when there is room again.
 * @type {Map<string, string>}
 */
const asked = new Map();
/** Browsers limit how often the address may change. */
const PAUSE = 200;

/** The value that a text names, or the nearest number, or -1. @param {unknown[]} values @param {string | undefined} text */
export function indexOf(values, text) {
  if (!text?.trim()) return -1;
  const exact = values.map(String).indexOf(text.trim().toLowerCase());
  return exact >= 0
    ? exact
    : nearest(values.map((value) => Math.abs(Number(value) - Number(text))));
}

export class Link {
  /** @param {Manifest | null} page none where Streamlit's own widgets hold the settings */
  constructor(page) {
    this.page = page;
    this.path = location.pathname;
    /** The parameters that the address has, or is about to have. @type {Query} */
    this.values = {};
    /** What the address said of a scene's controls, until a scene has claimed it. @type {Query | null} */
    this.opened = null;
    this.pause = 0;
    this.pending = false;
    this.read();
  }

  /** The navigation leads to a bare address, and settings then carry over. Any other says it all. */
  read() {
    const given = Object.fromEntries(new URLSearchParams(location.search));
    this.opened = Object.keys(given).some((name) => !name.startsWith("embed")) ? given : null;
    if (!this.opened) return;
    for (const name of ["projector", this.page?.selector ?? ""]) this.ask(name, given[name]);
    for (const { name } of this.view()?.settings ?? []) this.ask(name, given[name]);
  }

  /** @param {string} name */
  key(name) {
    if (name === this.page?.selector) return `${name} of ${this.page.key}`;
    return `${name} in ${this.view()?.settings.find((setting) => setting.name === name)?.family ?? ""}`;
  }

  /** @param {string} name @param {string | undefined} value */
  ask(name, value) {
    if (value === undefined) asked.delete(this.key(name));
    else asked.set(this.key(name), value);
  }

  /** @returns {ViewManifest | undefined} */
  view() {
    const { views = [], selector = "" } = this.page ?? {};
    return (
      views[
        indexOf(
          views.map((view) => view.key),
          asked.get(`${selector} of ${this.page?.key}`),
        )
      ] ?? views[0]
    );
  }

  /** What to ask the server for. @param {ViewManifest | undefined} view @returns {Query} */
  settings(view = this.view()) {
    const settings = view?.settings ?? [];
    return Object.fromEntries(
      settings.map((each) => [
        each.name,
        asked.get(`${each.name} in ${each.family}`) ?? each.default,
      ]),
    );
  }

  projecting() {
    return /^(1|true|yes|on)$/i.test(asked.get(this.key("projector")) ?? "");
  }

  /** @param {Control} control */
  recall(control) {
    const value = this.opened
      ? this.opened[control.name]
      : asked.get(`${control.name} at ${control.scope}`);
    const position = indexOf(control.values, value);
    this.remember(control, position < 0 ? control.values[control.start] : value);
    return position < 0 ? control.start : position;
  }

  /** @param {Control} control @param {unknown} value */
  remember({ name, scope }, value) {
    asked.set(`${name} at ${scope}`, String(value));
  }

  /** @param {Query} values */
  write(values) {
    const selector =
      this.page && this.page.views.length > 1
        ? { [this.page.selector]: this.view()?.key ?? "" }
        : {};
    this.values = { ...values, ...selector, projector: this.projecting() ? "1" : "" };
    this.pending = true;
    if (!this.pause) this.flush();
  }

  flush() {
    clearTimeout(this.pause);
    this.pause = 0;
    // Streamlit changes the address a little before it removes the old page.
    if (!this.pending || location.pathname !== this.path) return;
    const url = new URL(location.href);
    const embedding = [...url.searchParams].filter(([name]) => name.startsWith("embed"));
    url.search = String(
      new URLSearchParams([
        ...Object.entries(this.values).filter(([, value]) => value),
        ...embedding,
      ]),
    );
    if (url.href !== location.href) history.replaceState(history.state, "", url);
    this.pending = false;
    this.pause = setTimeout(() => this.flush(), PAUSE);
  }
}
