// The control for a visitor's own points: a box to paste them in, or a file to choose.

import { button, make } from "../scenes/dom.js";
import { backend, RequestError } from "./backend.js";

/** @import { Stage } from "./stage.js" */

/** Python refuses more than this, so no more is read or sent. */
const MOST_BYTES = 900_000;

/** @param {File} file @returns {Promise<string>} */
function textOf(file) {
  const reader = new FileReader();
  // Unlike `file.text()`, this follows the byte-order mark of a spreadsheet's UTF-16.
  reader.readAsText(file.slice(0, MOST_BYTES));
  return new Promise((done, failed) => {
    reader.onload = () => done(String(reader.result));
    reader.onerror = () => failed(new RequestError("refused", "The file cannot be opened."));
  });
}

/** @param {Element} parent @param {Stage} stage @param {string} name */
export function pointsField(parent, stage, name) {
  const element = make("div", "", parent);
  const open = button(element, "", () => dialog.showModal());
  const dialog = make("dialog", "bv-share bv-points", element);
  const box = make("div", "", dialog);
  const text = make(
    "textarea",
    "",
    make("label", "", box, { textContent: "Paste two columns: x, and then y" }),
    {
      rows: 8,
      spellcheck: false,
      placeholder: "speed, distance\n4, 2\n7, 4\n8, 16",
    },
  );
  const file = make(
    "input",
    "",
    make("label", "", box, { textContent: "Or choose a CSV or text file" }),
    {
      type: "file",
    },
  );
  const problem = make("p", "bv-variance", box, { role: "alert" });
  const notice = make("p", "", box);
  const bar = make("div", "bv-bar", box);

  /** @param {string} value */
  const use = (value) => {
    problem.textContent = "";
    dialog.close();
    stage.choose(name, value);
  };
  /** The box keeps its text, and the picture its points, if the new ones are refused. @param {Promise<string> | string} source */
  const read = async (source) => {
    try {
      use(await backend.points((await source).slice(0, MOST_BYTES)));
    } catch (error) {
      const refused = error instanceof RequestError && error.kind === "refused";
      problem.textContent = refused ? error.message : "No connection to the server. Try again.";
    }
    file.value = "";
  };
  file.onchange = () => file.files?.[0] && read(textOf(file.files[0]));
  button(bar, "Fit these points", () => read(text.value), "bv-primary");
  const back = button(bar, "Back to a known truth", () => use(""));
  button(bar, "Close", () => dialog.close());
  let shown = "";
  return {
    element,
    /** @param {PointsField} field */
    show(field) {
      if (open.textContent !== field.label) dialog.ariaLabel = open.textContent = field.label;
      notice.textContent = field.notice;
      back.hidden = !field.text;
      if (field.text && field.text !== shown) text.value = field.text;
      shown = field.text;
    },
  };
}
