// Printing a lecture gives its handout, which has every figure as a still picture.

import { asset, make, withImages } from "../scenes/dom.js";

/** @param {Lecture} lecture @param {AbortSignal} signal */
export function offerHandout({ key, colours }, signal) {
  const handout = make("div", "bv-root bv-handout", document.body);
  for (const [name, [light]] of Object.entries(colours))
    handout.style.setProperty(`--bv-${name}`, light);
  signal.addEventListener("abort", () => handout.remove());
  // The browser lays the pages out as soon as this returns, so the request has to block.
  const fetchOnce = () => {
    if (handout.dataset.whole) return;
    const request = new XMLHttpRequest();
    request.open("GET", asset(`handouts/${key}.txt`), false);
    try {
      request.send();
    } finally {
      if (request.status === 200) handout.innerHTML = withImages(request.responseText);
      else
        handout.textContent = "The handout could not be fetched. Reload the page, and print again.";
      handout.dataset.whole = request.status === 200 ? "true" : "";
    }
  };
  addEventListener("beforeprint", fetchOnce, { signal });
  const paper = matchMedia("print");
  paper.addEventListener("change", () => paper.matches && fetchOnce(), { signal });
}
