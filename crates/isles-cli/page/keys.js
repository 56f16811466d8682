// The keys that work anywhere on the page, and their list.

import { stepAxis, stepFile } from "./axes.js";
import { fit, pan, zoomBy } from "./camera.js";
import { toggle, toggleFills } from "./display.js";
import { find, make } from "./dom.js";
import { canvas } from "./picture.js";
import { select } from "./state.js";
import { stepSelection } from "./table.js";
import { copy } from "./takeaway.js";

const STRIDE = 80;

/** @type {[help: string, actions: Record<string, () => unknown>][]} */
const KEYS = [
  ["Hide or show the regions", { h: () => toggle("hide") }],
  ["Outlines or fills", { f: toggleFills }],
  ["Ids", { i: () => toggle("ids") }],
  ["What was dropped", { d: () => toggle("dropped") }],
  ["Zoom in, out, and to the whole", { "+": () => zoomBy(1.5), "-": () => zoomBy(1 / 1.5), 0: fit }],
  ["The previous and the next plane, page or frame", { ",": () => stepAxis(-1), ".": () => stepAxis(1) }],
  ["The previous and the next file", { p: () => stepFile(-1), n: () => stepFile(1) }],
  ["The previous and the next region", { k: () => stepSelection(-1), j: () => stepSelection(1) }],
  ["Go to the threshold, which the arrows move", { t: () => find("canvas", "histogram").focus() }],
  ["Go to the picture, which the arrows pan", { v: () => canvas.focus() }],
  ["Copy the command", { c: copy }],
  ["Choose no region", { escape: () => select(-1, "picture") }],
  ["This list", { "?": () => find("dl", "keys").togglePopover() }],
];

const actions = Object.assign({ "=": () => zoomBy(1.5) }, ...KEYS.map(([, actions]) => actions));

for (const [help, keys] of KEYS) {
  const names = Object.keys(keys).sort((one, other) => Number(one === "0") - Number(other === "0"));
  find("dl", "keys").append(make("dt", {}, names.join(" ").toUpperCase()), make("dd", {}, help));
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement && event.target.type === "text";
  const action = actions[event.key.toLowerCase()];
  if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  // A list would take the letter as the start of an entry.
  if (event.key !== "Escape") event.preventDefault();
  action();
});

canvas.addEventListener("keydown", (event) => {
  const way = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, 1], ArrowRight: [0, -1] }[event.key];
  if (!way) return;
  event.preventDefault();
  pan([way[0] * STRIDE, way[1] * STRIDE]);
});
