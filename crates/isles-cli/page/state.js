// What the parts of the page share. A part that changes it tells the others by a topic.

/** @import {Result, Scene, Settings, Setup} from "./api.js" */
import { askJson, GONE, Refusal, SUPERSEDED } from "./api.js";

/** @type {Setup} */
export const setup = await askJson("setup");

export const state = {
  /** @type {Settings} */
  settings: { file: 0, grid: 0, options: [], measures: [] },
  /** What the file was taken for, while the settings are still those that it opened with. */
  guess: "",
  /** @type {Scene | null} */
  scene: null,
  /** The last good result. @type {Result | null} */
  result: null,
  /** Whether the result of the settings is still to come. */
  isRunning: true,
  /** Why the settings have no result, or else the picture cannot be shown. */
  refusal: "",
  /** The row of the chosen region in the unsorted table, or -1. */
  selected: -1,
  plane: 0,
  display: { style: "", ids: true, dropped: true, hide: false, shown: "" },
};

/**
 * @typedef {"settings" | "scene" | "result" | "status" | "selection" | "display" | "camera"
 *   | "preview" | "lost"} Topic
 * @typedef {(detail?: string) => void | Promise<void>} Listener
 * @type {Map<Topic, Listener[]>}
 */
const listeners = new Map();

/** @param {Topic[]} topics @param {Listener} listener */
export function on(topics, listener) {
  for (const topic of topics) listeners.set(topic, [...(listeners.get(topic) ?? []), listener]);
}

/** @param {Topic} topic @param {string} [detail] */
export function tell(topic, detail) {
  for (const listener of listeners.get(topic) ?? []) Promise.resolve(listener(detail)).catch(report);
}

/** Shows why a request failed, unless it was only overtaken. @param {unknown} error */
export function report(error) {
  if (!(error instanceof Refusal)) throw error;
  const { result = -1, backdrop = -1 } = error.fields;
  const isInUse = result === state.result?.id || backdrop === state.scene?.shown;
  if (error.status === GONE && isInUse) tell("lost");
  if (error.status === GONE || error.status === SUPERSEDED) return;
  state.refusal ||= error.message;
  tell("status");
}

/** The result, if it is of the picture in sight. */
export function current() {
  return state.result?.place === state.scene?.place ? state.result : null;
}

/** Chooses a region. @param {number} row @param {"picture" | "table" | "plot"} where */
export function select(row, where) {
  state.selected = row;
  tell("selection", where);
}
