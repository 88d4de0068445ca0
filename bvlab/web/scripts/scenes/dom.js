/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Element} parent
 * @param {Partial<Record<keyof HTMLElementTagNameMap[Tag], unknown>>} [properties]
 */
export function make(tag, className, parent, properties = {}) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  if (className) element.className = className;
  return parent.appendChild(element);
}

/** @param {Element} parent @param {string} textContent @param {() => unknown} onclick */
export function button(parent, textContent, onclick, className = "") {
  return make("button", className, parent, { type: "button", textContent, onclick });
}

/** Writing the same text again would cost a layout. @param {Element} element @param {string} html */
export function setHtml(element, html) {
  if (written.get(element) !== html) element.innerHTML = withImages(html);
  written.set(element, html);
}

/** A lecture's images are served beside the scripts. @param {string} html */
export function withImages(html) {
  return html.replaceAll('<img src="images/', () => `<img src="${asset("images/")}`);
}

/** @type {WeakMap<Element, string>} */
const written = new WeakMap();

/** @param {string} name @param {string} content @param {string} type */
export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { download: name, href }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Copies a text that is selected, and says how that went. @param {string} text */
export async function copySelected(text) {
  try {
    await navigator.clipboard.writeText(text);
    return "Copied.";
  } catch {
    // Browsers offer the clipboard only on HTTPS and on this machine, and not in every frame.
    return "It is selected: press Ctrl+C or ⌘C to copy it.";
  }
}

/** The index of the smallest distance, or -1 if none is a number. @param {number[]} distances */
export function nearest(distances) {
  const least = Math.min(...distances.filter(Number.isFinite));
  return least < Infinity ? distances.indexOf(least) : -1;
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** @param {ArrayLike<unknown> | undefined} a @param {ArrayLike<unknown> | undefined} b */
export function same(a = [], b = []) {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}

/** The address of a file that is served beside the scripts' folders. @param {string} name */
export function asset(name) {
  return new URL(`../${name}`, import.meta.url);
}

/** The top of the app or the site, which is two folders above those files. */
export function home() {
  return asset("../../");
}

/**
 * Makes links such as ./darts start from `top`, just before they are used. A base element would
 * do that too, but Plotly then stops clipping its curves once the address changes.
 * @param {URL | string} top
 */
export function resolveLinksFrom(top) {
  /** @param {Event} event */
  const resolve = ({ target }) => {
    const link = target instanceof Element && target.closest("a[href^='./']");
    if (link) link.setAttribute("href", new URL(link.getAttribute("href") ?? "", top).href);
  };
  for (const type of ["pointerover", "focusin", "click"]) addEventListener(type, resolve, true);
}
