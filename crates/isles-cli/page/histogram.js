// The histogram of the intensities, with a threshold to drag.

/** @import {Histogram} from "./api.js" */
import { ask, PARTIAL, Refusal } from "./api.js";
import { blank, clamp, colour, find, painter, pause } from "./dom.js";
import { rounded, Scale, short } from "./scales.js";
import { adopted, change, chosen, textsOf } from "./settings.js";
import { current, on, state } from "./state.js";

const MARGIN = 8;
const FOOT = 16;

const canvas = find("canvas", "histogram");
const redraw = painter(canvas, draw);
/** @type {Histogram | null} */
let histogram = null;

/** The options as they take effect, with those that `--auto` chose. */
function effective() {
  return chosen().length > 0 ? chosen() : state.settings.options;
}

/** The threshold, or the two ends of a range. There is none until a method has found it. */
function cuts() {
  const [text] = textsOf("threshold", effective());
  const typed = text?.split("..").map(Number) ?? [];
  if (typed.every(Number.isFinite)) return typed;
  const found = current()?.threshold;
  return typeof found === "number" ? [found] : [];
}

/** A threshold is above the whole number that it names, and so at the end of that number's bin. */
function shift() {
  return histogram?.isWhole ? 1 : 0;
}

/** @param {Histogram} histogram */
function scaleOf({ range }) {
  return new Scale(range, [MARGIN, canvas.clientWidth - MARGIN]);
}

function draw() {
  const { pen, width, height } = blank(canvas);
  if (!histogram || histogram.counts.length === 0) return;
  const { counts, range } = histogram;
  const [scale, floor] = [scaleOf(histogram), height - FOOT];
  const places = cuts().map((cut) => clamp(scale.place(cut + shift()), 2, width - 2));
  const isDark = textsOf("dark", effective()).length > 0;
  const [from, to] = isDark ? [0, places[0] ?? 0] : [places[0] ?? width, places[1] ?? width];

  // The ground would dwarf the objects on a linear scale.
  const top = Math.log1p(Math.max(...counts));
  const bin = (width - 2 * MARGIN) / counts.length;
  const bars = new Path2D();
  for (const [nth, count] of counts.entries()) {
    bars.rect(MARGIN + nth * bin, floor, bin, (-Math.log1p(count) / top) * (floor - 14));
  }
  pen.fillStyle = colour("tint");
  pen.fillRect(from, 0, to - from, floor);
  pen.fillStyle = colour("bars");
  pen.fill(bars);
  pen.save();
  pen.clip(bars);
  pen.fillStyle = colour("accent");
  pen.fillRect(from, 0, to - from, floor);
  pen.restore();

  Object.assign(pen, { fillStyle: colour("faint"), textAlign: "center" });
  for (const tick of scale.ticks(44))
    pen.fillText(short(tick), clamp(scale.place(tick), 12, width - 14), height - 4);
  pen.fillStyle = colour("ink");
  for (const [nth, place] of places.entries()) {
    pen.fillRect(place - 1, 0, 2, floor);
    pen.beginPath();
    pen.roundRect(place - 4, floor / 2 - 9, 8, 18, 3);
    pen.fill();
    pen.textAlign = place > width / 2 ? "right" : "left";
    pen.fillText(String(Number(cuts()[nth].toPrecision(5))), place + (place > width / 2 ? -5 : 5), 11);
  }
  Object.assign(canvas, {
    ariaValueMin: range[0],
    ariaValueMax: range[1],
    ariaValueNow: cuts()[0] ?? range[0],
  });
}

/** Moves one end of the threshold. What `--auto` chose stays, as flags. @param {number} nth @param {number} cut */
function setCut(nth, cut) {
  const ends = Object.assign(cuts(), { [nth]: cut });
  if (ends[0] >= ends[1] || ends.join("..") === textsOf("threshold")[0]) return;
  change({ ...adopted(), threshold: [ends.join("..")] });
}

/** Which end is being dragged, or -1. */
let held = -1;

/** @param {PointerEvent} event */
function drag(event) {
  if (held < 0 || !histogram) return;
  const [scale, place] = [scaleOf(histogram), clamp(event.offsetX, MARGIN, canvas.clientWidth - MARGIN)];
  setCut(held, histogram.isWhole ? Math.round(scale.round(place)) - 1 : scale.round(place));
}

canvas.addEventListener("pointerdown", (event) => {
  if (!histogram) return;
  const scale = scaleOf(histogram);
  const [first, second] = cuts().map((cut) => Math.abs(scale.place(cut) - event.offsetX));
  held = second < first ? 1 : 0;
  canvas.setPointerCapture(event.pointerId);
  drag(event);
});
canvas.addEventListener("pointermove", drag);
canvas.addEventListener("lostpointercapture", () => {
  held = -1;
});
canvas.addEventListener("keydown", (event) => {
  const sign = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
  if (!sign || !histogram) return;
  event.preventDefault();
  const [low, high] = histogram.range;
  const bin = (high - low) / histogram.counts.length;
  setCut(0, rounded((cuts()[0] ?? (low + high) / 2) + sign * bin * (event.shiftKey ? 10 : 1), bin));
});

let asked = "";
on(["scene", "settings", "result"], async () => {
  redraw();
  // Only a top-hat moves the intensities to which a threshold refers.
  const isFlattened = textsOf("flatten", effective()).length > 0;
  const options = effective().filter(([name]) => isFlattened && ["flatten", "smooth", "dark"].includes(name));
  const backdrop = state.scene?.input;
  const key = JSON.stringify([backdrop, options]);
  if (key === asked) return;
  asked = key;
  if (!backdrop) histogram = null;
  const settings = { ...state.settings, options: [...options, ["threshold", "0"]] };
  try {
    while (backdrop && key === asked) {
      const response = await ask("histogram", { backdrop, settings });
      const answer = await response.json();
      if (key !== asked) return;
      histogram = answer;
      const what = isFlattened ? "after --flatten" : "of the input";
      find("p", "histogram-note").textContent = `Intensities ${what}. Drag to cut.`;
      redraw();
      if (response.status !== PARTIAL) return;
      await pause(1000);
    }
  } catch (error) {
    // The run tells what is wrong with the settings.
    if (!(error instanceof Refusal)) throw error;
  }
});
