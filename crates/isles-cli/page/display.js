// The bar above the picture: how regions are drawn, which pixels are shown, and their contrast.

/** @import {Histogram, Pair} from "./api.js" */
import { ask, PARTIAL } from "./api.js";
import { fit } from "./camera.js";
import { find, offer, pause } from "./dom.js";
import { current, on, setup, state, tell } from "./state.js";

/** The intensities that are shown as black and as white. @type {Pair} */
export const contrast = [0, 255];

const style = find("select", "style");
const shown = find("select", "shown");
const sliders = [find("input", "black"), find("input", "white")];
const switches = /** @type {const} */ (["ids", "dropped", "hide"]);
const intensities = setup.options.find((option) => option.name === "intensity")?.given ?? [];

if (intensities.length > 0) state.display.shown = "intensity 0";

/** Unless the user has chosen, regions are filled only where that hides no picture. */
export function isFilled() {
  return state.display.style ? state.display.style === "fills" : current()?.isOverPicture === false;
}

export function toggleFills() {
  state.display.style = isFilled() ? "outlines" : "fills";
  tell("display");
}

/** @param {typeof switches[number]} name */
export function toggle(name) {
  state.display[name] = !state.display[name];
  tell("display");
}

style.addEventListener("change", toggleFills);
for (const name of switches) find("input", name).addEventListener("change", () => toggle(name));
find("button", "fit").addEventListener("click", fit);
shown.addEventListener("change", () => {
  state.display.shown = shown.value;
  tell("display", "shown");
});

let isOwnContrast = false;
for (const [end, slider] of sliders.entries()) {
  slider.addEventListener("input", () => {
    contrast[end] = slider.valueAsNumber;
    isOwnContrast = true;
    tell("display");
  });
}

on(["display", "result", "scene"], () => {
  style.value = isFilled() ? "fills" : "outlines";
  for (const name of switches) find("input", name).checked = state.display[name];
  for (const [end, slider] of sliders.entries()) slider.title = String(Number(contrast[end].toPrecision(4)));
});

on(["scene"], () => {
  const { channels = 1, channelNames = [] } = state.scene ?? {};
  /** @type {[string, string][]} */
  const entries = [["", "The input"]];
  for (let channel = 0; channels > 1 && channel < channels; channel++) {
    entries.push([`channel ${channel}`, `Channel ${channel} ${channelNames[channel] ?? ""}`]);
  }
  for (const [index, name] of intensities.entries()) entries.push([`intensity ${index}`, name]);
  offer(shown, entries);
  shown.hidden = entries.length === 1 && !state.display.shown;
  shown.value = state.display.shown;
});

let [backdrop, source] = [0, ""];
on(["scene"], async () => {
  const { scene, settings, display } = state;
  if (!scene || scene.shown === backdrop) return;
  backdrop = scene.shown;
  // A contrast that was set by hand lasts over the pages and frames of one channel.
  const next = JSON.stringify([
    settings.file,
    display.shown,
    settings.options.find(([name]) => name === "channel"),
  ]);
  isOwnContrast &&= source === next;
  source = next;
  while (backdrop === scene.shown && !isOwnContrast) {
    const response = await ask("contrast", { backdrop });
    /** @type {Histogram} */
    const { range, contrast: usual } = await response.json();
    if (backdrop !== scene.shown || isOwnContrast) return;
    for (const [end, slider] of sliders.entries()) {
      contrast[end] = usual[end];
      Object.assign(slider, {
        min: Math.min(range[0], usual[0]),
        max: Math.max(range[1], usual[1]),
        value: usual[end],
      });
    }
    tell("display");
    if (response.status !== PARTIAL) return;
    await pause(1000);
  }
});
