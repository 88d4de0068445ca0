// A scene that was saved as one file. Its frames work, and nothing can refit it.

import { resolveLinksFrom } from "../scenes/dom.js";
import { unpack } from "../scenes/packet.js";
import { Stage } from "../page/stage.js";

const saved = JSON.parse(document.getElementById("saved")?.textContent ?? "");
const packet = await unpack(
  Uint8Array.from(atob(saved.packet), (character) => character.charCodeAt(0)),
);
// Its links lead back to where it came from.
resolveLinksFrom(saved.home);
const stage = new Stage(document.body, null);
document.title = packet.title;
stage.link.opened = { ...saved.controls, ...stage.link.opened };
stage.present({ ...packet, link: {}, fields: [] });
matchMedia("(prefers-color-scheme: dark)").onchange = () => stage.scene.restyle();
