// A slider that refits, while it is held by a pointer, by the keyboard or by Play.

import { indexOf } from "./link.js";
import { fetchAhead } from "./source.js";

/** @import { Stage } from "./stage.js" */

/** Milliseconds after the last key until the slider counts as let go, and then until the ghost goes. */
const KEYS_PAUSE = 700;
const GHOST_STAYS = 8000;
/** A handle that rests this long gets the exact picture, which it is likely to be let go at. */
const AT_REST = 200;
/** A picture whose own axes are this many times as long has all but left the held ones. */
const OUT_OF_SIGHT = 1.7;
/** The axes never move under a moving handle. They make room once it has rested this long. */
const LONG_REST = 1000;

export class Drag {
  /** @param {Stage} stage @param {AbortSignal} signal */
  constructor(stage, signal) {
    this.stage = stage;
    /** The names of the slider that is held, that is playing, and that was paused. */
    this.held = "";
    this.playing = "";
    this.paused = "";
    /** What the ghost shows. */
    this.origin = "";
    this.byPointer = false;
    /** Counts plays, so that one can tell when it has been stopped. */
    this.plays = 0;
    this.timer = 0;
    /** The picture at the end of the track that the handle is heading for. @type {SceneRequest | null} */
    this.end = null;
    this.resting = 0;
    for (const type of ["pointerup", "pointercancel", "blur"]) {
      addEventListener(type, () => this.byPointer && this.release(), { signal });
    }
  }

  /** @param {RangeField} field */
  grab(field) {
    clearTimeout(this.timer);
    if (this.held === field.name) return;
    const { scene } = this.stage;
    this.held = field.name;
    // Until another learner's picture has come, the one on screen is nothing to compare with.
    const { link = {}, fields = [] } = scene.packet ?? {};
    if (fields.some(({ is, name }) => is === "Choice" && link[name] !== this.stage.values[name]))
      return;
    this.origin = `${field.label} = ${field.labels[indexOf(field.values, scene.packet?.link[field.name])]}`;
    scene.hold();
  }

  /** A point in a chart is held, as a slider would be. @param {string} name its setting */
  grabPoint(name) {
    if (this.held === name) return;
    this.forget();
    [this.held, this.origin] = [name, "before this move"];
    this.stage.scene.hold();
  }

  /** @param {RangeField} field @param {number} index @param {boolean} byPointer */
  move(field, index, byPointer) {
    this.stopPlaying();
    this.grab(field);
    [this.byPointer, this.paused] = [byPointer, ""];
    this.goTo(field, index, byPointer);
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.keepInSight(), LONG_REST);
    this.timer = byPointer
      ? setTimeout(() => this.stage.request(false, this.stage.source.spares, true), AT_REST)
      : setTimeout(() => this.release(), KEYS_PAUSE);
  }

  /** @param {RangeField} field @param {number} index @param {boolean} passing */
  goTo({ name, values, drafts }, index, passing) {
    const { stage } = this;
    const direction = Math.sign(index - indexOf(values, stage.link.values[name])) || 1;
    const draft = passing && drafts;
    const ahead = direction > 0 ? values.slice(index + 1) : values.slice(0, index).reverse();
    /** @param {string} value */
    const stop = (value, isDraft = draft) => stage.sceneRequest({ [name]: value }, isDraft);
    this.end = stop(ahead.at(-1) ?? values[index]);
    // A drag often ends at the end of the track.
    const spares = passing
      ? [...ahead.map((value) => stop(value)), stop(ahead.at(-1) ?? values[index], false)]
      : ahead.slice(0, 2).map((value) => stop(value));
    stage.ask(name, values[index]);
    stage.request(draft, spares, passing);
  }

  /** If the curves have left the axes, makes room for them and for all that is to come. */
  async keepInSight() {
    const { scene } = this.stage;
    const { packet } = scene;
    if (!this.byPointer || !this.end || !packet) return;
    if (!scene.outgrown({ ...packet, below: [] }, OUT_OF_SIGHT).length) return;
    const end = await fetchAhead(this.end).catch(() => null);
    [packet, end].forEach((each) => each && scene.makeRoomFor(each));
    scene.restyle();
  }

  /** Asks for the exact picture, which gets axes of its own. */
  release() {
    if (!this.held) return;
    this.stopPlaying();
    [this.held, this.byPointer] = ["", false];
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.forget(true), GHOST_STAYS);
    this.stage.request();
  }

  /** Ends it all, for a change that the ghost has nothing to say about. */
  forget(redraw = false) {
    this.stopPlaying();
    clearTimeout(this.timer);
    const { scene } = this.stage;
    const haunted = scene.ghosts !== null;
    [this.held, this.byPointer, this.origin, scene.ghosts] = ["", false, "", null];
    if (redraw && haunted) scene.restyle();
    this.stage.tell();
  }

  stopPlaying() {
    this.plays++;
    this.playing = "";
  }

  /** Steps through every stop, on axes that have room for both ends. @param {RangeField} field */
  async play(field) {
    const { stage } = this;
    const { name, values, seconds } = field;
    if (this.playing === name) {
      this.paused = name;
      return this.release();
    }
    const first = this.paused === name ? indexOf(values, stage.link.values[name]) : 0;
    this.stopPlaying();
    this.grab(field);
    [this.playing, this.paused, this.byPointer] = [name, "", false];
    const play = this.plays;
    stage.showForm();
    const ends = [values[first], values[values.length - 1]];
    const packets = await Promise.all(
      ends.map((value) =>
        fetchAhead(stage.sceneRequest({ [name]: value }, true)).catch(() => null),
      ),
    );
    if (play !== this.plays) return;
    packets.forEach((packet) => packet && stage.scene.makeRoomFor(packet));
    for (let index = first; index < values.length; index++) {
      this.goTo(field, index, true);
      do await new Promise((wake) => setTimeout(wake, (1000 * seconds) / values.length));
      while (play === this.plays && !stage.arrived);
      if (play !== this.plays) return;
    }
    this.release();
  }
}
