// A live scene: it owns the controls' positions and redraws what follows them. No statistics here.

class LiveScene {
  constructor(parent, Plotly) {
    this.Plotly = Plotly;
    this.element = make("div", "bv-scene", parent);
    this.root = new Group(this.element, this);
    this.changed = new Set();
    this.work = Promise.resolve();
  }

  // Drawing is asynchronous, and two drawings must not overlap.
  enqueue(task) {
    this.work = this.work.then(task).catch((error) => console.error(error));
    return this.work;
  }

  show(packet) {
    this.latest = packet;
    return this.enqueue(async () => {
      const description = await unpack(packet);
      if (this.latest !== packet || !this.element.isConnected) return;
      // After a server is replaced, Streamlit resends the link as it first was. Ours is newer.
      if ((window.bvlabSession ??= description.session) !== description.session) return location.reload();
      const before = this.controls?.[this.running];
      this.description = description;
      this.controls = description.controls;
      this.positions = mapTree(this.controls, startingPosition);
      for (const control of Object.values(this.controls)) this.settle(control);
      if (String(before?.values) !== String(this.controls[this.running]?.values)) this.stop();
      this.readLook();
      this.root.set(description);
      const charts = this.root.charts();
      const inView = charts.filter((chart) => chart.inView());
      for (const chart of inView) await chart.draw();
      this.publish();
      this.element.ariaBusy = true;
      this.announce("shown");
      // What is out of sight can wait until the rest is painted.
      await new Promise((painted) => setTimeout(painted, 50));
      for (const chart of charts) if (!inView.includes(chart)) await chart.draw();
      this.element.ariaBusy = false;
    });
  }

  readLook() {
    const style = getComputedStyle(this.element);
    const dark = Number(style.color.match(/[\d.]+/)[0]) > 128;
    const shades = {};
    for (const [name, [light, onDark]] of Object.entries(this.description.colours)) {
      shades[light] = dark ? onDark : light;
      this.element.style.setProperty(`--bv-${name}`, shades[light]);
    }
    const weight = Number(style.getPropertyValue("--line-weight") || 1);
    this.look = { shades, weight, scale: parseFloat(style.fontSize) / 16 };
  }

  // The visitor takes over from any animation.
  choose(name, position) {
    this.stop();
    this.paused = null;
    this.move(name, position);
  }

  move(name, position) {
    for (const control of Object.values(this.controls)) {
      if (control.name !== name && control.follows !== name) continue;
      this.positions[control.name] = position;
      this.refresh(...this.settle(control));
      remember(control, this.positions[control.name]);
    }
    // Browsers limit how often the address may change.
    clearTimeout(this.publishing);
    this.publishing = setTimeout(() => this.publish(), 150);
  }

  // Brings a control within its limit, sets the positions that derive from it, and names them all.
  settle({ name, follows, derived }) {
    if (follows) this.positions[name] = Math.min(this.positions[name], this.positions[follows]);
    for (const other in derived) this.positions[other] = derived[other][this.positions[name]];
    return [name, ...Object.keys(derived)];
  }

  refresh(...names) {
    names.forEach((name) => this.changed.add(name));
    this.enqueue(async () => {
      const changed = [...this.changed];
      this.changed.clear();
      if (!changed.length || !this.element.isConnected) return;
      this.root.update(changed);
      this.announce("updated");
    });
  }

  // Steps a control up to `target`, pausing `secondsAt(position)` on each step.
  run(name, target, secondsAt) {
    this.stop();
    [this.running, this.goal] = [name, target];
    let due = performance.now() + 1000 * secondsAt(this.positions[name]);
    const tick = (now) => {
      let position = this.positions[name];
      while (position < target && due <= now) due += 1000 * secondsAt(++position);
      if (position !== this.positions[name]) this.move(name, position);
      if (position < target) this.frame = requestAnimationFrame(tick);
      else this.choose(name, position);
    };
    this.frame = requestAnimationFrame(tick);
    this.refresh("");
  }

  stop() {
    if (!this.running) return;
    cancelAnimationFrame(this.frame);
    [this.paused, this.running] = [this.running, null];
    this.refresh("");
  }

  publish() {
    if (this.element.isConnected) writeLink({ ...this.description.link, ...this.settings() });
  }

  // What was chosen in the browser, as a link holds it.
  settings() {
    const own = mapTree(this.controls, ({ name, values }) => values[this.positions[name]]);
    return document.documentElement.matches(".bv-projector") ? { ...own, projector: 1 } : own;
  }

  // Counts finished drawings, for whoever waits on one.
  announce(what) {
    this.element.dataset[what] = Number(this.element.dataset[what] ?? 0) + 1;
  }

  remove() {
    this.stop();
    this.root.remove();
    this.element.remove();
  }
}
