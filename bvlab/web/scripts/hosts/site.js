// The static site. It changes pages in place, so that the engine and the settings carry over.

import { Deck } from "../lecture/deck.js";
import { asset, home, make, resolveLinksFrom } from "../scenes/dom.js";
import { figureOnly, isEmbedded } from "../page/embed.js";
import * as engine from "./engine.js";
import { Stage } from "../page/stage.js";

/** @type {{keys: string[], homeKey: string}} */
const { keys, homeKey } = JSON.parse(document.getElementById("data")?.textContent ?? "");
const root = home();
resolveLinksFrom(root);
// They are relative, and the address is about to change.
for (const link of document.links) link.setAttribute("href", link.href);
const main = document.querySelector("main") ?? document.body;
/** @type {Stage | Deck | null} */
let stage = null;
/** @type {string | undefined} */
let shown;

/** @param {string} key */
function addressOf(key) {
  return new URL(key === homeKey ? "" : `${key}/`, root);
}

/** The page that an address names, if it is one of this site's. @param {URL | Location} url */
function keyOf({ origin, pathname }) {
  const bare = (/** @type {string} */ path) => path.replace(/\/(index\.html)?$/, "");
  return keys.find(
    (key) => origin === root.origin && bare(addressOf(key).pathname) === bare(pathname),
  );
}

async function show() {
  const key = (shown = keyOf(location) ?? homeKey);
  stage?.remove();
  stage = null;
  /** @type {SitePage | null} */
  const page = await fetch(asset(`pages/${key}.json`), { cache: "no-cache" })
    .then((response) => response.json())
    .catch(() => null);
  if (key !== shown || stage) return;
  main.replaceChildren();
  if (!page)
    return make("p", "bv-note", main, {
      textContent: "This page could not be fetched. Please reload it.",
    });
  document.title = page.title;
  for (const link of document.querySelectorAll(".bv-nav a"))
    if (link instanceof HTMLAnchorElement)
      link.ariaCurrent = keyOf(new URL(link.href)) === key ? "page" : null;
  const { manifest, guide } = page;
  if (!manifest) return make("div", "bv-note", main, { innerHTML: guide });
  engine.store(page);
  const owner = isEmbedded() ? figureOnly(addressOf(key).href) : undefined;
  stage = "steps" in manifest ? new Deck(main, manifest) : new Stage(main, manifest, owner);
  main.insertAdjacentHTML("beforeend", guide);
  const href = new URL("licences.txt", root).href;
  make("a", "", make("p", "bv-credits", main), { textContent: "Licences", href });
}

addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target : null;
  for (const menu of document.querySelectorAll(".bv-nav details[open]"))
    if (menu !== target?.closest("summary")?.parentElement) menu.removeAttribute("open");
  const link = target?.closest("a");
  const key = link?.href && !link.target && keyOf(new URL(link.href));
  if (!key || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", addressOf(key) + link.search);
  scrollTo(0, 0);
  show();
});
addEventListener("popstate", () => keyOf(location) !== shown && show());
matchMedia("(prefers-color-scheme: dark)").onchange = () => stage?.restyle();

engine.takeOver(addressOf);
// The engine is five times the size of all the rest, so it waits for the first picture. A frame
// on another page may never need it, so there it waits for a hand.
if (isEmbedded())
  for (const type of ["pointerover", "focusin"]) addEventListener(type, engine.start);
else
  new MutationObserver(
    (_, observer) => (observer.disconnect(), setTimeout(engine.start, 100)),
  ).observe(main, {
    subtree: true,
    attributeFilter: ["data-picture"],
  });
show();
