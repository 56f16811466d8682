// The count, the progress of a long run, and the messages.

import { askJson } from "./api.js";
import { find, make, pause } from "./dom.js";
import { preview } from "./preview.js";
import { current, on, state } from "./state.js";

/** A run that is quicker than this many milliseconds shows no progress, which would only flicker. */
const PATIENCE = 250;

const tally = find("div", "tally");
const bar = find("progress", "progress");
let isWatching = false;
let isSlow = false;

/** @param {number} count */
function regions(count) {
  return `${count.toLocaleString("en")} ${count === 1 ? "region" : "regions"}`;
}

function show() {
  const result = current();
  let count = result ? regions(result.count) : "";
  let remark = result?.dropped.length ? `dropped ${result.dropped.join(", ")}` : "";
  if (state.isRunning && (isSlow || !result)) {
    if (preview.count >= 0) count = `${regions(preview.count)} in sight`;
    remark = count ? "not final: counting…" : "counting…";
  } else if (state.refusal && result) {
    remark = "of the last settings that worked";
  }
  find("strong", "count").textContent = count;
  find("span", "remark").textContent = tally.title = remark;
  const ending = state.refusal ? "refused" : "final";
  tally.dataset.state = !state.isRunning ? ending : isSlow ? "counting" : "pending";
  bar.hidden = !(state.isRunning && isSlow);

  const refusal = find("p", "refusal");
  refusal.textContent = state.refusal;
  refusal.hidden = !state.refusal;
  const warnings = [...(result?.warnings ?? [])];
  if (state.scene && state.scene.step > 1) {
    warnings.push(
      `The picture shows one pixel in ${state.scene.step} each way, and more with a higher --max-memory. The regions are exact.`,
    );
  }
  find("ul", "warnings").replaceChildren(...warnings.map((warning) => make("li", {}, warning)));
}

async function watch() {
  if (isWatching || !state.isRunning) return;
  isWatching = true;
  try {
    for (let last = state.result; state.isRunning; last = state.result) {
      await pause(PATIENCE);
      isSlow = state.isRunning && state.result === last;
      if (isSlow) bar.value = await askJson("progress");
      show();
    }
  } finally {
    isWatching = isSlow = false;
  }
}

on(["status", "result", "scene", "preview"], show);
on(["status"], watch);
