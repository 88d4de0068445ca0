// A figure that the server gives for another site's frame.

import { home, resolveLinksFrom } from "../scenes/dom.js";
import { figureOnly } from "../page/embed.js";
import { Stage } from "../page/stage.js";

/** @type {{page: Manifest, address: string}} */
const { page, address } = JSON.parse(document.getElementById("data")?.textContent ?? "");
resolveLinksFrom(home());
const stage = new Stage(document.querySelector("main") ?? document.body, page, figureOnly(address));
matchMedia("(prefers-color-scheme: dark)").onchange = () => stage.restyle();
