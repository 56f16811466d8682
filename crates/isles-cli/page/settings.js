// Reading and changing the settings, which are kept in the address so that a reload finds them.

/** @import {Option} from "./api.js" */
import { askJson } from "./api.js";
import { current, on, setup, state, tell } from "./state.js";

/** The texts that an option is set to. @param {string} name @param {Option[]} options */
export function textsOf(name, options = state.settings.options) {
  return options.filter((option) => option[0] === name).map((option) => option[1]);
}

/** Sets each of these options to its texts: none unsets it, and a switch has one that is empty.
 * @param {Record<string, string[]>} changes */
export function change(changes) {
  const others = state.settings.options.filter(([name]) => !(name in changes));
  const added = Object.entries(changes).flatMap(([name, texts]) =>
    texts.map((text) => /** @type {Option} */ ([name, text])),
  );
  state.settings = { ...state.settings, options: [...others, ...added] };
  state.guess = "";
  tell("settings", Object.keys(changes).join());
}

/** @param {{file?: number, grid?: number, measures?: string[]}} fields */
export function move(fields) {
  state.settings = { ...state.settings, ...fields };
  if ("file" in fields) state.guess = "";
  tell("settings");
}

/** What `--auto` chose, if it is on and has had its say. */
export function chosen() {
  return textsOf("auto").length > 0 ? (current()?.auto ?? []) : [];
}

/** The changes that put the flags that `--auto` chose in its place. @returns {Record<string, string[]>} */
export function adopted() {
  if (chosen().length === 0) return {};
  const flags = chosen().map(([name, text]) => [name, [text]]);
  return { auto: [], diameter: [], dark: [], ...Object.fromEntries(flags) };
}

/** Starts from the command line, and what the library takes the file for. */
export async function open() {
  const options = setup.options.flatMap(({ name, given, isFixed }) =>
    isFixed ? [] : given.map((text) => /** @type {Option} */ ([name, text])),
  );
  const settings = { file: state.settings.file, grid: 0, options, measures: setup.measured };
  // The run that follows tells what is wrong with a file that cannot be opened.
  const opening = await askJson("opening", { settings }).catch(() => ({ options: [] }));
  state.settings = { ...settings, options: [...options, ...opening.options] };
  state.guess = opening.guess ?? "";
  tell("settings");
}

/** Takes the settings from the address, and says whether it had any. */
export function restore() {
  try {
    const { settings, guess, plane, display } = JSON.parse(decodeURIComponent(location.hash.slice(1)));
    if (!(settings.options.every(Array.isArray) && Array.isArray(settings.measures))) return false;
    Object.assign(state, { settings, guess, plane, display: { ...state.display, ...display } });
  } catch {
    return false;
  }
  tell("settings");
  return true;
}

/** A new address is work for the browser, so it waits until a drag rests for so many milliseconds. */
const REST = 200;
let timer = 0;

function save() {
  const { settings, guess, plane, display } = state;
  const text = JSON.stringify({ settings, guess, plane, display });
  history.replaceState(null, "", `#${encodeURIComponent(text)}`);
}

on(["settings", "display"], () => {
  clearTimeout(timer);
  timer = setTimeout(save, REST);
});
