// The parts of a scene. Each has an `element`, takes a new description in `set`, and follows the
// controls in `update`.

function make(tag, className, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }, properties));
}

const SCALED = new Set(["size", "width", "l", "r", "t", "b", "standoff", "xshift", "yshift"]);

// Sizes follow the page's text size, and colours its theme.
function styled(value, look, key) {
  if (key === "contours") return { ...value, labelfont: styled(value.labelfont, look) };
  if (typeof value === "number") {
    return value * (SCALED.has(key) ? look.scale : 1) * (key === "width" ? look.weight : 1);
  }
  if (typeof value === "string" && /color|^$/.test(key ?? "") && look.shades[value.slice(0, 7)]) {
    return look.shades[value.slice(0, 7)] + value.slice(7);
  }
  if (ArrayBuffer.isView(value)) return value;
  return mapTree(value, (item, name) => styled(item, look, name ?? key));
}

class ChartView {
  constructor(parent, scene) {
    this.scene = scene;
    this.element = make("figure", "bv-chart", parent);
    this.caption = make("figcaption", "", this.element);
    this.plot = make("div", "bv-plot", this.element, { role: "img" });
    this.plot.addEventListener("click", (event) => this.point(event));
    this.plot.addEventListener("pointermove", (event) => {
      if (event.buttons && event.pointerType === "mouse") this.point(event);
    });
    this.resizes = new ResizeObserver(() => {
      scene.enqueue(() => {
        if (!this.element.isConnected || this.size === this.measure().join()) return;
        scene.readLook();
        return this.draw();
      });
    });
    this.resizes.observe(this.plot);
  }

  set(chart) {
    this.chart = chart;
    this.follows = chart.traces.map((trace) => controlsOf(trace));
    this.element.dataset.chart = chart.name;
    this.element.style.flexGrow = chart.grow;
    this.caption.innerHTML = chart.title;
    this.plot.ariaLabel = this.title();
    const clickable = Boolean(chart.click?.control || (chart.click && this.scene.report));
    this.plot.classList.toggle("bv-clickable", clickable);
    if (clickable && chart.click.hint) make("i", "", this.caption, { textContent: chart.click.hint });
    this.veil();
  }

  title() {
    const words = [...this.caption.childNodes].filter((node) => !["SMALL", "I"].includes(node.nodeName));
    return words.map((node) => node.textContent).join("");
  }

  veil() {
    this.plot.classList.toggle("bv-hidden", this.scene.positions[this.chart.hidden_until] === 0);
  }

  measure() {
    return [this.plot.clientWidth, this.plot.clientHeight];
  }

  trace(index) {
    const { positions, look } = this.scene;
    return styled(joined(resolve(this.chart.traces[index], positions)), look);
  }

  inView() {
    const { top, bottom } = this.plot.getBoundingClientRect();
    return bottom > 0 && top < innerHeight - 60;
  }

  charts() {
    return [this];
  }

  figure() {
    const [width, height] = this.measure();
    const layout = { ...styled(this.chart.layout, this.scene.look), width, height };
    return { data: this.chart.traces.map((_, index) => this.trace(index)), layout };
  }

  draw() {
    this.size = this.measure().join();
    if (this.measure().includes(0)) return;
    return this.scene.Plotly.react(this.plot, { ...this.figure(), config: { staticPlot: true } });
  }

  update(changed) {
    this.veil();
    const traces = this.follows.flatMap((names, i) => (changed.some((n) => names.has(n)) ? [i] : []));
    if (!traces.length || !this.plot.data) return;
    // This is what Plotly.animate does for a frame, less its check of the whole figure, which takes
    // four times as long as the drawing. A browser test compares the outcome with a full redraw.
    const { data, calcdata, _fullData, _fullLayout } = this.plot;
    for (const index of traces) {
      const { x, y, text } = (data[index] = this.trace(index));
      const full = Object.assign(_fullData[index], { x, y, text, _length: x.length });
      calcdata[index] = full._module.calc(this.plot, full);
      Object.assign(calcdata[index][0], { t: {}, trace: full });
      // One at a time, or Plotly would restack them.
      _fullLayout._basePlotModules[0].plot(this.plot, [index], { duration: 0 });
    }
  }

  point(event) {
    const click = resolve(this.chart.click, this.scene.positions);
    if (!click || !this.plot.data) return;
    const { xaxis, yaxis } = this.plot._fullLayout;
    const box = this.plot.getBoundingClientRect();
    const left = event.clientX - box.left - xaxis._offset;
    const top = event.clientY - box.top - yaxis._offset;
    if (!click.control) {
      if (event.type === "click") this.scene.report?.("click", [xaxis.p2d(left), yaxis.p2d(top)]);
      return;
    }
    const away = (axis, values, pixel, i) => (values ? axis.d2p(flat(values)[i]) - pixel : 0);
    const distances = Array.from(flat(click.x ?? click.y), (_, i) => {
      const distance = Math.hypot(away(xaxis, click.x, left, i), away(yaxis, click.y, top, i));
      return Number.isNaN(distance) ? Infinity : distance;
    });
    const least = Math.min(...distances);
    if (least < Infinity) this.scene.choose(click.control, click.first + distances.indexOf(least));
  }

  remove() {
    this.resizes.disconnect();
    this.scene.Plotly.purge(this.plot);
    this.element.remove();
  }
}

class TextView {
  constructor(parent, scene) {
    this.scene = scene;
    this.element = make("div", "", parent);
  }

  set(text) {
    this.text = text;
    this.follows = controlsOf(text.parts);
    this.element.className = `bv-text bv-${text.style}`;
    this.update();
  }

  update(changed) {
    if (changed && !changed.some((name) => this.follows.has(name))) return;
    this.element.innerHTML = resolve(this.text.parts, this.scene.positions).join("");
  }

  remove() {
    this.element.remove();
  }
}

class SliderView {
  constructor(parent, scene) {
    this.scene = scene;
    this.element = make("div", "bv-slider", parent);
    this.button = make("button", "bv-play", this.element, { type: "button" });
    const label = make("label", "", this.element);
    this.name = make("span", "", label);
    this.input = make("input", "", label, { type: "range", min: 0, step: 1 });
    this.reading = make("span", "bv-reading", this.element);
    this.input.oninput = () => scene.choose(this.slider.control.name, Number(this.input.value));
    this.button.onclick = () => this.play();
  }

  set(slider) {
    this.slider = slider;
    this.name.textContent = slider.label;
    this.input.ariaLabel = slider.label;
    this.input.max = slider.control.values.length - 1;
    this.button.hidden = !slider.seconds;
    // As wide as its longest text, so that the track holds still.
    this.reading.style.minWidth = `${Math.max(...slider.control.labels.map((l) => l.length))}ch`;
    this.update();
  }

  play() {
    const { control, seconds } = this.slider;
    const last = control.values.length - 1;
    if (this.scene.running === control.name) return this.scene.stop();
    // From the middle there would be little to see, unless the visitor paused there.
    if (this.scene.paused !== control.name) this.scene.move(control.name, 0);
    this.scene.run(control.name, last, (position) => seconds[position]);
  }

  update() {
    const { name, labels } = this.slider.control;
    const position = this.scene.positions[name];
    this.input.value = position;
    this.input.ariaValueText = this.reading.textContent = labels[position];
    this.button.textContent = this.scene.running === name ? "Pause" : "Play";
  }

  remove() {
    this.element.remove();
  }
}

class ButtonView {
  constructor(parent, scene) {
    this.scene = scene;
    this.element = make("button", "", parent, { type: "button" });
    this.element.onclick = () => {
      const { control, seconds } = this.button;
      const [position, target] = [scene.positions[control.name], this.target()];
      if (seconds && target > position) scene.run(control.name, target, () => seconds / (target - position));
      else scene.choose(control.name, target);
    };
  }

  // Counted from where a running animation will end, so that quick clicks add up.
  target() {
    const { control, steps, unit, to } = this.button;
    const { running, goal, positions } = this.scene;
    if (to !== null) return positions[control.name] === to ? 0 : to;
    const from = running === control.name ? goal : positions[control.name];
    return Math.max(0, Math.min(control.values.length - 1, Math.floor((from + steps) / unit) * unit));
  }

  set(button) {
    this.button = button;
    this.element.textContent = button.label;
    this.update();
  }

  update() {
    const position = this.scene.positions[this.button.control.name];
    this.element.ariaDisabled = this.target() === position;
    this.element.ariaPressed = this.button.to === null ? null : position === this.button.to;
  }

  remove() {
    this.element.remove();
  }
}

// Views that are reused from one scene to the next, so that nothing flickers.
class Group {
  constructor(parent, scene) {
    this.scene = scene;
    this.element = make("div", "", parent);
    this.views = [];
  }

  set(block) {
    const items = block.blocks ?? block.charts ?? block.widgets;
    this.element.className = block.charts ? `bv-row bv-${block.size}` : block.widgets ? "bv-bar" : "bv-blocks";
    const kept = items.findIndex((item, index) => this.kinds?.[index] !== item.is);
    this.views.splice(kept < 0 ? items.length : kept).forEach((view) => view.remove());
    this.kinds = items.map((item) => item.is);
    items.forEach((item, index) => {
      this.views[index] ??= new VIEWS[item.is](this.element, this.scene);
      this.views[index].set(item);
    });
  }

  charts() {
    return this.views.flatMap((view) => view.charts?.() ?? []);
  }

  update(changed) {
    this.views.forEach((view) => view.update(changed));
  }

  remove() {
    this.views.forEach((view) => view.remove());
    this.element.remove();
  }
}

const VIEWS = { Chart: ChartView, Text: TextView, Slider: SliderView, Button: ButtonView, Row: Group, Bar: Group };
