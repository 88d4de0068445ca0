// Where pictures come from: the server, unless the static site puts its engine in its place.

import { asset, home } from "../scenes/dom.js";

const LONGEST_WAIT = 60_000;
/** Only so that the server can give each open page its turn. It lasts until a reload. */
const VISITOR = Math.random().toString(36).slice(2);

export class RequestError extends Error {
  /** @param {"offline" | "busy" | "refused"} kind */
  constructor(kind, message = "", setting = "") {
    super(message);
    this.kind = kind;
    /** The name of the setting that was refused, if it was one. */
    this.setting = setting;
  }
}

/** @param {Pick<SceneRequest, "path" | "query">} sceneRequest */
export function pictureOf({ path, query }) {
  return `${path}?${new URLSearchParams(query)}`;
}

/** @type {Backend} */
export const backend = {
  async packet(sceneRequest, urgency, signal) {
    const url = asset(`scene/${pictureOf(sceneRequest)}${sceneRequest.draft ? "&draft=1" : ""}`);
    const response = await fetch(url, {
      headers: { "Bvlab-Urgency": urgency, "Bvlab-Visitor": VISITOR },
      signal: AbortSignal.any([signal, AbortSignal.timeout(LONGEST_WAIT)]),
    });
    if (response.status === 204) return null;
    if (response.ok) return new Uint8Array(await response.arrayBuffer());
    if ([429, 503].includes(response.status)) throw new RequestError("busy");
    if (response.status > 500) throw new RequestError("offline");
    const reason = response.status < 500 ? (await response.text()).slice(0, 600) : "";
    throw new RequestError("refused", reason, response.headers.get("Bvlab-Setting") ?? "");
  },
  async points(body) {
    const response = await fetch(asset("points"), { method: "POST", body });
    if (response.ok) return response.text();
    throw new RequestError(response.status === 422 ? "refused" : "offline", await response.text());
  },
  qrCode: async (text) => asset(`qr.svg?${new URLSearchParams({ text })}`).href,
  figure: (page) => new URL(`figure/${page}`, home()),
  delay: () => "",
  takesSeveral: true,
};
