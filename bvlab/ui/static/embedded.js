// A figure that the server gives for another site's frame.

import { home, resolveLinksFrom } from "./dom.js";
import { figureOnly } from "./embed.js";
import { Stage } from "./stage.js";

/** @type {{page: Manifest, address: string}} */
const { page, address } = JSON.parse(document.getElementById("data")?.textContent ?? "");
resolveLinksFrom(home());
const stage = new Stage(document.querySelector("main") ?? document.body, page, figureOnly(address));
matchMedia("(prefers-color-scheme: dark)").onchange = () => stage.restyle();
