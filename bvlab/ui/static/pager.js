// Moves through the lecture with buttons, the keyboard or a clicker.

const FORWARD = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };

class PagerView {
  constructor(parent, scene) {
    this.scene = scene;
    this.element = make("nav", "bv-bar bv-pager", parent, { ariaLabel: "Lecture steps" });
    this.back = make("button", "", this.element, { textContent: "Previous", onclick: () => this.go(-1) });
    this.count = make("span", "", this.element);
    this.next = make("button", "bv-play", this.element, { onclick: () => this.go(1) });
    this.link = make("a", "", this.element, { textContent: "Open the full page" });
    this.listening = new AbortController();
    const { signal } = this.listening;
    addEventListener("keydown", (event) => this.press(event), { signal });
    // A slider that was dragged must not keep the clicker's arrow keys.
    addEventListener("pointerup", ({ target }) => target.type === "range" && target.blur(), { signal });
  }

  press(event) {
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const inField = event.key.startsWith("Arrow") && event.target.matches("input, textarea");
    if (!(event.key in FORWARD) || modified || inField || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    this.go(FORWARD[event.key]);
  }

  unrevealed() {
    return this.scene.positions[this.pager.reveal] === 0;
  }

  go(direction) {
    const { scene, pager } = this;
    // Counted from the step last asked for, so that quick presses add up.
    const from = scene.wantedPage ?? pager.number;
    if (direction > 0 && from === pager.number && this.unrevealed()) return scene.choose(pager.reveal, 1);
    if (from + direction < 1 || from + direction > pager.count) return;
    scene.wantedPage = from + direction;
    scene.report?.("page", scene.wantedPage);
  }

  set(pager) {
    this.pager = pager;
    if (this.scene.wantedPage === pager.number) this.scene.wantedPage = null;
    this.count.textContent = `${pager.number} of ${pager.count}`;
    this.back.ariaDisabled = pager.number === 1;
    this.update();
  }

  update() {
    const { number, count, page, parameters } = this.pager;
    this.next.textContent = this.unrevealed() ? "Reveal" : "Next";
    this.next.ariaDisabled = number === count && !this.unrevealed();
    this.link.href = `./${page}?${new URLSearchParams({ ...parameters, ...this.scene.settings() })}`;
  }

  remove() {
    this.listening.abort();
    this.element.remove();
  }
}

VIEWS.Pager = PagerView;
