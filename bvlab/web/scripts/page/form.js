// The controls of the settings that refit, drawn from a view's declaration.

import { button, clamp, make, setHtml } from "../scenes/dom.js";
import { captionOf, dependsOn, shownIn } from "../scenes/figure.js";
import { indexOf } from "./link.js";
import { pointsField } from "./points.js";
import { sharesOf, Track } from "../scenes/track.js";

/** @import { Stage } from "./stage.js" */
/** @typedef {{element: HTMLElement, show(field: any, value: string): void}} FieldView */

/** Milliseconds after the last key until what was typed is tried. */
const TYPING_PAUSE = 600;

/** @type {Record<string, (parent: Element, stage: Stage, name: string) => FieldView>} */
const FIELDS = {
  Choice(parent, stage, name) {
    const element = make("label", "bv-field bv-choice", parent);
    const label = make("span", "bv-name", element);
    const select = make("select", "", element, {
      name,
      onchange: () => stage.choose(name, select.value),
    });
    const expect = () =>
      stage.expect(
        name,
        Array.from(select.options, (option) => option.value),
      );
    select.onfocus = select.onpointerenter = expect;
    let drawn = "";
    return {
      element,
      /** @param {ChoiceField} field */
      show({ label: text, options }, value) {
        if (drawn !== (drawn = text + options)) {
          select.ariaLabel = label.textContent = text;
          select.replaceChildren(...options.map(([key, words]) => new Option(words, key)));
        }
        select.value = value;
      },
    };
  },

  Typed(parent, stage, name) {
    const element = make("label", "bv-field bv-choice", parent);
    const label = make("span", "bv-name", element);
    const input = make("input", "bv-typed", element, {
      name,
      spellcheck: false,
      autocomplete: "off",
      autocapitalize: "off",
    });
    const typeset = make("output", "bv-typeset", element, { ariaLabel: "As it was read" });
    let [shown, timer] = ["", 0];
    const send = () => {
      clearTimeout(timer);
      if (input.isConnected && input.value.trim()) stage.choose(name, input.value);
    };
    input.onchange = send;
    input.oninput = () => {
      shown = input.value;
      clearTimeout(timer);
      timer = setTimeout(send, TYPING_PAUSE);
    };
    return {
      element,
      show(field, value) {
        label.textContent = field.label;
        const { refused } = stage.form;
        input.ariaInvalid = String(refused.name === name);
        setHtml(typeset, refused.name === name ? "" : (field.typeset ?? ""));
        if (document.activeElement === input) return;
        const text = refused.name === name ? refused.text : value;
        if (shown !== text || !input.value) shown = input.value = text;
      },
    };
  },

  Range(parent, stage, name) {
    /** @type {RangeField} */
    let field;
    const track = new Track(parent, {
      move: (index) => stage.drag.move(field, index, track.dragged),
      play: () => stage.drag.play(field),
    });
    track.element.classList.add("bv-field");
    track.input.name = name;
    track.input.onfocus = track.input.onpointerenter = () =>
      stage.expect(
        name,
        [field.values[track.index + 1], field.values[track.index - 1]].filter(Boolean),
        field.drafts,
      );
    return {
      element: track.element,
      show(latest, value) {
        field = latest;
        const playing = field.seconds ? stage.drag.playing === name : null;
        track.show({
          ...field,
          shares: sharesOf(field.places),
          index: Math.max(indexOf(field.values, value), 0),
          playing,
        });
      },
    };
  },

  Switch(parent, stage, name) {
    const element = make("label", "bv-switch", parent);
    const input = make("input", "", element, {
      name,
      type: "checkbox",
      onchange: () => stage.choose(name, input.checked ? "1" : ""),
    });
    const label = make("span", "", element);
    return {
      element,
      show(field, value) {
        label.textContent = field.label;
        input.checked = Boolean(value);
      },
    };
  },

  /** A seed's button. */
  Seed(parent, stage, name) {
    let next = "";
    const element = button(parent, "", () => stage.choose(name, next));
    element.onfocus = element.onpointerenter = () => stage.expect(name, [next]);
    return {
      element,
      /** @param {SeedField} field */
      show(field, value) {
        if (element.textContent !== field.button) element.textContent = field.button;
        next = String((Number(value) + 1) % (field.last + 1));
      },
    };
  },

  /** A seed's number. */
  Number(parent, stage, name) {
    const element = make("label", "bv-switch", parent);
    const label = make("span", "", element);
    const input = make("input", "", element, { name, type: "number", min: "0" });
    let shown = "";
    input.onchange = () => {
      input.value = input.value
        ? String(clamp(Math.round(Number(input.value)), 0, Number(input.max)))
        : shown;
      stage.choose(name, input.value);
    };
    return {
      element,
      /** @param {SeedField} field */
      show(field, value) {
        [label.textContent, input.max] = [field.label, String(field.last)];
        if (shown !== value) shown = input.value = value;
      },
    };
  },

  Points: pointsField,

  Actions(parent, stage, name) {
    const element = make("div", "bv-bar", parent);
    return {
      element,
      /** @param {ActionsField} field */
      show({ actions }, value) {
        while (element.children.length > actions.length) element.lastChild?.remove();
        actions.forEach(([textContent, result], index) => {
          const properties = {
            textContent,
            ariaDisabled: String(result === value),
            onclick: () => stage.choose(name, result),
          };
          Object.assign(
            element.children[index] ?? make("button", "", element, { type: "button" }),
            properties,
          );
        });
      },
    };
  },
};

export class Form {
  /** @param {HTMLElement} parent @param {Stage} stage */
  constructor(parent, stage) {
    this.stage = stage;
    // Choices come apart from the sliders, so that in a narrow window the sliders alone stay in view.
    this.element = make("div", "bv-top bv-form", parent, { role: "group", ariaLabel: "Settings" });
    this.groups = {
      choices: make("div", "bv-choices", this.element),
      sliders: make("div", "bv-sliders", this.element),
      buttons: make("div", "bv-buttons", this.element),
      rare: make("div", "bv-rare", this.element, { hidden: true }),
    };
    // On a phone's page the settings are a sheet at the foot of the window.
    const sheet = button(
      this.element,
      "Settings",
      () => {
        sheet.ariaExpanded = String(this.element.classList.toggle("bv-raised"));
      },
      "bv-sheet",
    );
    this.summary = make("span", "bv-summary", this.groups.buttons);
    this.more = button(
      this.groups.buttons,
      "",
      () => this.open(this.groups.rare.hidden === true),
      "bv-more",
    );
    /** @type {Map<string, FieldView>} */
    this.views = new Map();
    this.complaint = make("p", "bv-complaint", this.element, { role: "alert" });
    this.refused = { name: "", text: "" };
    this.open(false);
    this.element.hidden = true;
  }

  /** Says why a setting's text was refused, or with no reason, stops saying so. */
  complain(reason = "", name = "", text = "") {
    this.complaint.textContent = reason;
    this.refused = { name, text };
  }

  /** @param {boolean} open */
  open(open) {
    this.groups.rare.hidden = !open;
    this.more.ariaExpanded = String(open);
  }

  /** @param {Packet} packet @param {Query} values */
  show(packet, values) {
    const parts = shownIn(packet);
    const caption = captionOf(packet, shownIn({ ...packet, below: [] }));
    // A lecture's step shows only some figures. What its file asks for is offered all the same.
    const fields = packet.fields.filter(({ name, rare }) => !rare || dependsOn(parts, name));
    /** @type {Map<string, FieldView>} */
    const views = new Map();
    /** @type {Map<Element, Element>} */
    const last = new Map();
    for (const field of fields) {
      const usual = {
        Choice: this.groups.choices,
        Typed: this.groups.choices,
        Range: this.groups.sliders,
      }[/** @type {string} */ (field.is)];
      /** @type {[string, Element][]} */
      const places = [[field.is, field.rare ? this.groups.rare : (usual ?? this.groups.buttons)]];
      if (field.is === "Seed") places.unshift(["Number", this.groups.rare]);
      for (const [kind, group] of places) {
        const key = `${kind} ${field.name} ${field.rare}`;
        const view = this.views.get(key) ?? FIELDS[kind](group, this.stage, field.name);
        // Only a new one is moved, since moving an element takes its focus.
        const previous = last.get(group);
        if (!this.views.has(key))
          group.insertBefore(view.element, previous ? previous.nextSibling : group.firstChild);
        last.set(group, view.element);
        view.element.title = field.hint;
        view.show(field, values[field.name] ?? "");
        views.set(key, view);
      }
    }
    for (const [key, view] of this.views) if (!views.has(key)) view.element.remove();
    this.views = views;
    const allRare = fields.every((field) => field.rare);
    this.element.hidden = !fields.length && !caption;
    this.more.hidden = !this.groups.rare.children.length;
    // A lecture's step says what it is of, since most of its controls are out of sight.
    const [more, summary] = this.stage.owner || allRare ? ["Settings", caption] : ["More", ""];
    if (this.more.textContent !== more) this.more.textContent = more;
    if (this.summary.textContent !== summary) this.summary.textContent = summary;
  }
}
