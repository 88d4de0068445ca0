// The link is a page's only state, and this is its only writer.

import { nearest } from "../scenes/dom.js";

/**
 * What the visitor last asked for. Another page, or another n, may allow less; the link then shows
 * what was allowed, and this brings the rest back when there is room again.
 * @type {Map<string, string>}
 */
const asked = new Map();
/** For each setting, those that a change of it empties, on any page. @type {Map<string, Set<string>>} */
const empties = new Map();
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

/** The address's parameters. One without any escape was typed by hand, and its + is a plus. @returns {Query} */
export function address() {
  const pairs = location.search.split("&");
  const escaped = pairs.map((pair) => (pair.includes("%") ? pair : pair.replaceAll("+", "%2B")));
  return Object.fromEntries(new URLSearchParams(escaped.join("&")));
}

/** @param {Query} values */
export function search(values) {
  return String(new URLSearchParams(values)).replaceAll("+", "%20");
}

/** @param {Query} values @returns {Query} */
export function filled(values) {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value));
}

export class Link {
  /**
   * @param {Manifest | null} page none where something else holds the settings
   * @param {Query} [given] what to start from, if not the address
   */
  constructor(page, given) {
    this.page = page;
    this.path = location.pathname;
    /** The parameters that the address has, or is about to have. @type {Query} */
    this.values = {};
    /** What the address said of a scene's controls, until a scene has claimed it. @type {Query | null} */
    this.opened = null;
    this.pause = 0;
    this.pending = false;
    for (const { name, family, emptied_by } of page?.views.flatMap((view) => view.settings) ?? [])
      for (const key of emptied_by.map((other) => `${other} in ${family}`))
        empties.set(key, (empties.get(key) ?? new Set()).add(name));
    if (given) this.open(given);
    else this.read();
  }

  /** The navigation leads to a bare address, and settings then carry over. Any other says it all. */
  read() {
    const given = address();
    this.opened = null;
    if (Object.keys(given).every((name) => name.startsWith("embed"))) return;
    this.ask("projector", given.projector);
    this.open(given);
  }

  /** @param {Query} given */
  open(given) {
    this.opened = given;
    this.ask(this.page?.selector ?? "", given[this.page?.selector ?? ""]);
    for (const { name } of this.view()?.settings ?? []) this.ask(name, given[name]);
  }

  /** @param {() => void} reread called when Back or Forward changes the address @param {AbortSignal} signal */
  follow(reread, signal) {
    addEventListener("popstate", () => location.pathname === this.path && reread(), { signal });
    // The address must be complete before any click that may leave the page.
    addEventListener("pointerdown", () => this.flush(), { signal, capture: true });
    signal.addEventListener("abort", () => (this.pending = false));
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

  /** A change, with the settings that it empties. @param {Query} change @returns {Query} */
  widened(change) {
    const names = Object.keys(change).flatMap((name) => [...(empties.get(this.key(name)) ?? [])]);
    return { ...Object.fromEntries(names.map((name) => [name, ""])), ...change };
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
    this.values = { ...values, ...selector, ...(this.projecting() && { projector: "1" }) };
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
    url.search = search(this.values);
    for (const [name, value] of embedding) url.search += `&${search({ [name]: value })}`;
    if (url.href !== location.href) history.replaceState(history.state, "", url);
    this.pending = false;
    this.pause = setTimeout(() => this.flush(), PAUSE);
  }
}
