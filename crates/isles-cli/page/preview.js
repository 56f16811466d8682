// While a large grid is counted, shows what the settings do to the part that is in sight.

/** @import {Tile} from "./tiles.js" */
import { ask, PARTIAL, Refusal } from "./api.js";
import { detail, sight } from "./camera.js";
import { on, state, tell } from "./state.js";

/** A smaller grid is done as a whole before a preview would help. */
const LARGE = 2 ** 24;
/** Up to this many pixels in sight all go into the preview, so that it can take the steps too. */
const MOST_EXACT = 2 ** 22;
const SETTLE = 60;
const RETRY = 1000;

export const preview = {
  /** @type {Tile | null} */
  tile: null,
  /** The number of regions in sight, or -1 if only some pixels were looked at. */
  count: -1,
};

let newest = 0;
let timer = 0;

async function fetchPreview() {
  const { scene, settings } = state;
  if (!scene || !state.isRunning || scene.shape.reduce((all, side) => all * side) < LARGE) return;
  const [turn, exact] = [++newest, sight(1)];
  const window = exact.shape[0] * exact.shape[1] <= MOST_EXACT ? exact : sight(detail());
  try {
    const response = await ask("preview", { backdrop: scene.input, settings, window });
    const bytes = await response.arrayBuffer();
    if (turn !== newest || !state.isRunning) return;
    const isPartial = response.status === PARTIAL;
    const isCounted = window === exact && scene.step === 1 && scene.shape.length === 2 && !isPartial;
    preview.tile = { sight: window, bytes };
    preview.count = isCounted ? (new Uint32Array(bytes).at(-1) ?? -1) : -1;
    if (isPartial) schedule(RETRY);
    tell("preview");
  } catch (error) {
    // The run itself tells what is wrong with the settings.
    if (!(error instanceof Refusal)) throw error;
  }
}

/** @param {number} delay */
function schedule(delay) {
  clearTimeout(timer);
  timer = setTimeout(fetchPreview, delay);
}

function clear() {
  newest += 1;
  Object.assign(preview, { tile: null, count: -1 });
  tell("preview");
}

on(["scene"], clear);
on(["status"], () => (preview.tile && !state.isRunning ? clear() : undefined));
on(["settings", "scene", "camera"], () => schedule(SETTLE));
on(["display"], (what) => (what === "plane" ? schedule(SETTLE) : undefined));
