// What Python sends (see scene/wire.py and views/base.py), and the little that we use of Plotly.

/** A value that may follow controls or the axes; see scene/frames.py. */
type Live = any;
type Numbers = Float32Array | number[];
type Positions = Record<string, number>;
type Query = Record<string, string>;

interface Control {
  name: string;
  values: (string | number)[];
  labels: string[];
  start: number;
  scope: string;
  derived: Record<string, number[]>;
  follows: string;
  lapses: boolean;
}

interface Mark {
  name: string;
  x: Live;
  y: Live;
  text: Live | null;
  spreads: boolean;
  while_held: "moves" | "ghost" | "hidden";
  only_with: string;
  pointing: { label: string; term: { name: string }; readings: string[] | null } | null;
  style: Record<string, any>;
}

interface Axis {
  type: "linear" | "log";
  range: [number, number];
  title: { text: string };
  scaleanchor?: string;
  tickvals?: number[];
  ticktext?: string[];
}

interface Layout {
  xaxis: Axis;
  yaxis: Axis;
  margin: Record<"l" | "r" | "t" | "b", number>;
  [more: string]: any;
}

interface Chart {
  is: "Chart";
  name: string;
  title: string;
  marks: Mark[];
  layout: Layout;
  grow: number;
  square: boolean;
  hidden_until: string;
  sketch: "" | "open" | "closed";
  ignores: string[];
  words: TextBlock[];
  phrases: Query;
  handle: Handle | null;
  click: Click | { is: "Locate"; x: string[]; y: string[]; hint: string; period: number } | null;
  hover: Click | null;
}
interface Click {
  is: "Click";
  control: string;
  x: Live;
  y: Live;
  first: number;
  each: number;
}
interface Handle {
  setting: string;
  label: string;
  x: Live;
  y: Live;
  row: number;
  numbers: number[] | null;
  first_added: number;
  counts: [number, number];
}

interface TextBlock {
  is: "Text";
  parts: Live[];
  ignores: string[];
  style: string;
  name: string;
}
interface SliderBlock {
  is: "Slider";
  control: Control;
  label: string;
  seconds: number[] | null;
  places: number[] | null;
  along: string;
}
interface ButtonBlock {
  is: "Button";
  control: Control;
  label: string;
  steps: number;
  seconds: number;
  multiple: number;
  to: number | null;
  toggles: boolean;
}
interface RowBlock {
  is: "Row";
  charts: Block[];
  size: string;
}
interface BarBlock {
  is: "Bar";
  widgets: Block[];
}
interface ExportBlock {
  is: "Export";
  name: string;
  csv: string;
  python: string;
}
type Block = Chart | TextBlock | SliderBlock | ButtonBlock | RowBlock | BarBlock | ExportBlock;

/** A part of a scene on screen. It takes a new description in `set`, and follows controls in `update`. */
interface BlockView {
  element: HTMLElement;
  set(block: any): void;
  update(changed: string[]): void;
  children?: BlockView[];
  remove?(): void;
}

interface FieldBase {
  name: string;
  label: string;
  hint: string;
  rare: boolean;
}
interface ChoiceField extends FieldBase {
  is: "Choice";
  options: [string, string][];
}
interface RangeField extends FieldBase {
  is: "Range";
  values: string[];
  labels: string[];
  places: number[];
  seconds: number;
  drafts: boolean;
}
interface PlainField extends FieldBase {
  is: "Switch" | "Typed";
  /** What was typed, as it was read. */
  typeset?: string;
}
interface SeedField extends FieldBase {
  is: "Seed";
  button: string;
  last: number;
}
interface ActionsField extends FieldBase {
  is: "Actions";
  actions: [string, string][];
}
interface PointsField extends FieldBase {
  is: "Points";
  /** The points that are in use, as they could be pasted. */
  text: string;
  notice: string;
}
/** The control of a setting that refits. */
type Field = ChoiceField | RangeField | PlainField | SeedField | ActionsField | PointsField;

interface Packet {
  title: string;
  controls: Record<string, Control>;
  blocks: Block[];
  below: Block[];
  colours: Record<string, [string, string]>;
  /** The settings as they were understood, their controls, and a few words on them. */
  link: Query;
  fields: Field[];
  phrases: Query;
  /** What the picture lacks, if it is a preview. */
  draft: string;
  saves: boolean;
  /** What whoever shares the link should know. */
  notice: string;
  bytes: Uint8Array<ArrayBuffer>;
  /** Roughly the bytes that it keeps alive. */
  weight: number;
}

interface ViewManifest {
  key: string;
  label: string;
  listed: boolean;
  settings: { name: string; family: string; default: string; emptied_by: string[] }[];
  /** Beats that have the same can be drawn over each other. */
  axes?: string;
  /** The page behind a beat's figure. */
  full?: { address: string; link: Query } | null;
}
interface Manifest {
  key: string;
  selector: string;
  views: ViewManifest[];
}

/** Texts but for the headline are HTML, in which the file's own text has been escaped. */
interface Step {
  headline: string;
  heading: string;
  text: string;
  notes: string;
  /** The beat that answers its question. */
  answer: number;
  /** It has no figure, so its text is what the projector shows. */
  wordy: boolean;
  /** Its beats, as views. */
  page: Manifest;
}
interface Lecture {
  key: string;
  heading: string;
  introduction: string;
  /** One figure stands still beside the text, and moves on from step to step. */
  one_figure: boolean;
  /** Plain text: what is not shown as it was written. */
  remarks: string[];
  steps: Step[];
  colours: Packet["colours"];
}

/** A picture to ask for. With `draft`, a preview will do. */
interface SceneRequest {
  path: string;
  query: Query;
  draft: boolean;
}
type Urgency = "needed" | "passing" | "spare";

interface Backend {
  /** Null if there are better things to do. It fails with a `RequestError`. */
  packet(
    sceneRequest: SceneRequest,
    urgency: Urgency,
    signal: AbortSignal,
  ): Promise<Uint8Array<ArrayBuffer> | null>;
  /** From pasted text to the link's value. It fails with a `RequestError` that gives the reason. */
  points(text: string): Promise<string>;
  /** The address of the image. */
  qrCode(text: string): Promise<string>;
  /** Where a page's figures can be embedded from. */
  figure(page: string): URL;
  /** Why a picture will take longer than usual, if it will. */
  delay(): string;
  /** Whether it works on several requests at once. */
  takesSeveral: boolean;
}

/** What the static site knows of a page; see export/site.py. */
interface SitePage {
  title: string;
  manifest: Manifest | Lecture | null;
  /** HTML: how to read it, or what stands in its place. */
  guide: string;
  archives: string[];
  stored: { path: string; query: Query; file: string }[];
}

/** What a stage is part of, if it does not fill a page. */
interface Owner {
  given: Query;
  /** Called with what the link would hold. */
  publish(link: Query): void;
  /** The part of a packet to show. */
  cut?(packet: Packet): Packet;
}

interface Look {
  shades: Record<string, string>;
  weight: number;
  scale: number;
}

/** What a scene needs from the page around it. */
interface Host {
  /** The step that the visitor last asked of a control. */
  recall(control: Control): number;
  remember(control: Control, position: number): void;
  /** Moves the nearest of the named settings to a place. */
  locate?(names: string[], place: number): void;
  /** Changes a setting from inside a chart; `passing` while the hand is still on it. */
  drag?(name: string, value: string, passing: boolean): void;
  /** Keeps the axes still until the hand lets go of that setting. */
  hold?(name: string): void;
  /** A setting as it was last asked for. */
  value?(name: string): string;
  /** Whether the picture is that of the settings. */
  arrived?(): boolean;
}

interface Plot extends HTMLDivElement {
  data?: any[];
  layout: Layout;
}

declare var Plotly: {
  version: string;
  react(plot: Plot, figure: object): Promise<unknown>;
  relayout(plot: Plot, changes: object): Promise<unknown>;
  purge(plot: Plot): void;
  downloadImage(figure: object, options: object): Promise<unknown>;
};
