// Taking the result away: the command or the Python call, the table as CSV, and the view as PNG.

import { ask } from "./api.js";
import { find, make, pause } from "./dom.js";
import { canvas } from "./picture.js";
import { current, on, report, setup, state } from "./state.js";

const language = find("select", "language");
const call = find("code", "call");
const [copier, saver] = [find("button", "copy"), find("button", "save-csv")];

function show() {
  const result = current();
  call.textContent = result?.[language.value === "python" ? "python" : "command"] ?? "";
  const grids = result?.grids ?? 1;
  find("span", "call-note").textContent =
    grids > 1 ? `It gives the rows of all ${grids} pages or frames.` : "";
  copier.disabled = saver.disabled = !result;
}

export async function copy() {
  try {
    await navigator.clipboard.writeText(call.textContent);
    copier.textContent = "Copied";
    await pause(1200);
    copier.textContent = "Copy";
  } catch {
    // A browser that refuses still lets the user copy what is selected.
    getSelection()?.selectAllChildren(call);
  }
}

/** Lets the browser save a file that is named after the input. @param {Blob | null} blob @param {string} ending */
async function save(blob, ending) {
  if (!blob) return;
  const name = setup.files[state.settings.file].split(/[\\/]/).filter(Boolean).at(-1) ?? "";
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name.replace(/\.\w+(\.gz)?$/, "") + ending }).click();
  await pause(60_000);
  URL.revokeObjectURL(href);
}

language.addEventListener("change", show);
copier.addEventListener("click", copy);
saver.addEventListener("click", () => {
  const table = ask("csv", { result: current()?.id }).then((response) => response.blob());
  table.then((blob) => save(blob, "-regions.csv"), report);
});
find("button", "save-png").addEventListener("click", () => canvas.toBlob((blob) => save(blob, "-view.png")));
on(["result", "scene", "settings"], show);
