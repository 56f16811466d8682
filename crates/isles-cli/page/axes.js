// Going through the files, and the sliders for the plane, the page and the frame.

import { clamp, find, make, offer } from "./dom.js";
import { change, move, textsOf } from "./settings.js";
import { on, setup, state, tell } from "./state.js";

const files = find("select", "file");
const [previous, next] = [find("button", "previous"), find("button", "next")];

/** The other settings stay, so that one choice can be checked on a whole folder. @param {number} step */
export function stepFile(step) {
  const file = clamp(state.settings.file + step, 0, setup.files.length - 1);
  if (file !== state.settings.file) move({ file, grid: 0 });
}

offer(
  files,
  setup.files.map((name, index) => [String(index), name]),
);
files.addEventListener("change", () => move({ file: files.selectedIndex, grid: 0 }));
previous.addEventListener("click", () => stepFile(-1));
next.addEventListener("click", () => stepFile(1));
previous.hidden = next.hidden = setup.files.length === 1;

/** @typedef {{name: string, count: () => number, get: () => number, set: (index: number) => void}} Axis */
/** @type {Axis[]} */
const AXES = [
  {
    name: "Plane",
    count: () => state.scene?.shape.at(-3) ?? 1,
    get: () => state.plane,
    set(plane) {
      state.plane = plane;
      tell("display", "plane");
    },
  },
  {
    name: "Page",
    count: () => state.scene?.grids ?? 1,
    get: () => state.settings.grid,
    set: (grid) => move({ grid }),
  },
  {
    name: "Frame",
    // Without a number, the frames are taken in turn as pages are.
    count: () => (Number(textsOf("frame")[0]) >= 0 ? (state.scene?.frames ?? 1) : 1),
    get: () => Number(textsOf("frame")[0]),
    set: (frame) => change({ frame: [String(frame)] }),
  },
];

/** Moves along the first axis that the input has. @param {number} step */
export function stepAxis(step) {
  const axis = AXES.find(({ count }) => count() > 1);
  axis?.set(clamp(axis.get() + step, 0, axis.count() - 1));
}

const sliders = AXES.map((axis) => {
  const input = make("input", { type: "range", min: "0", id: axis.name.toLowerCase() });
  const output = make("output");
  input.addEventListener("input", () => axis.set(input.valueAsNumber));
  return { axis, input, output, label: make("label", {}, axis.name, input, output) };
});

on(["settings", "scene", "display"], (names) => {
  if (names === "threshold") return;
  const { file } = state.settings;
  files.selectedIndex = file;
  [previous.disabled, next.disabled] = [file === 0, file === setup.files.length - 1];
  document.title = `${setup.files[file]} · isles`;
  const bar = find("div", "axes");
  for (const { axis, input, output, label } of sliders) {
    if (axis.count() < 2) {
      label.remove();
      continue;
    }
    Object.assign(input, { max: axis.count() - 1, value: axis.get() });
    output.textContent = `${input.value} (0–${input.max})`;
    if (!label.isConnected) bar.append(label);
  }
});
