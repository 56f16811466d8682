// Asks for the picture and the result of the settings, whenever those change.

/** @import {Result, Scene} from "./api.js" */
import { askJson, Refusal, SUPERSEDED } from "./api.js";
import { on, state, tell } from "./state.js";

/** A run that is likely to end within this many milliseconds is let finish, so that the count follows a drag. */
const QUICK = 400;
/** Any other is cancelled by a newer one, but not more often than this. */
const SLOW = 100;

let newest = 0;
let isSent = false;
let isOutdated = false;
let sentAt = 0;
let lastTook = 0;
let timer = 0;

function request() {
  state.isRunning = true;
  isOutdated = true;
  clearTimeout(timer);
  const wait = isSent ? sentAt + (lastTook < QUICK ? QUICK : SLOW) - performance.now() : 0;
  if (wait > 0) timer = setTimeout(run, wait);
  else run();
  tell("status");
}

async function run() {
  const [turn, start] = [++newest, performance.now()];
  [isSent, isOutdated, sentAt] = [true, false, start];
  clearTimeout(timer);
  let refusal = "";
  try {
    /** @type {Result} */
    const result = await askJson("run", { settings: state.settings });
    // The command holds only its last result, so that is shown even if the settings have moved on.
    if (result.id > (state.result?.id ?? 0)) accept(result);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refusal = error.message;
    if (turn === newest && error.status === SUPERSEDED)
      refusal = "Another window has taken over. Reload to go on here.";
  }
  lastTook = performance.now() - start;
  if (turn !== newest) return;
  isSent = false;
  if (isOutdated) return void run();
  state.isRunning = false;
  state.refusal = refusal || sceneRefusal;
  tell("status");
}

/** @param {Result} result */
function accept(result) {
  const before = state.result;
  if (before?.count !== result.count || before.place !== result.place) state.selected = -1;
  state.result = result;
  tell("result");
}

let newestScene = 0;
let sceneRefusal = "";
let sceneFile = -1;

async function showScene() {
  const [turn, { settings }] = [++newestScene, state];
  const [kind, index] = state.display.shown.split(" ");
  const shown = index ? { [kind]: Number(index) } : {};
  /** @type {Scene | null} */
  let scene = sceneFile === settings.file ? state.scene : null;
  let refusal = "";
  try {
    scene = await askJson("scene", { settings, ...shown });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refusal = error.message;
    // The input may be fine although the other channel or file is not.
    if (index) scene = await askJson("scene", { settings }).catch(() => scene);
  }
  if (turn !== newestScene) return;
  [sceneRefusal, sceneFile] = [refusal, settings.file];
  if (JSON.stringify(scene) !== JSON.stringify(state.scene)) {
    state.scene = scene;
    tell("scene");
  }
  state.refusal ||= refusal;
  tell("status");
}

on(["settings"], (names) => {
  const isSameScene = names === "threshold" && state.scene && !sceneRefusal;
  state.refusal = sceneRefusal = "";
  request();
  if (!isSameScene) return showScene();
});

on(["display"], (what) => {
  if (what !== "shown") return;
  if (state.refusal === sceneRefusal) state.refusal = "";
  return showScene();
});

// Another window on the same address has replaced what this one shows.
on(["lost"], () => {
  if (!state.isRunning && !state.refusal && document.hasFocus()) tell("settings");
});
