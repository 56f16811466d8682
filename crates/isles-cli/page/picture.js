// The picture with its regions, and what the pointer does on it.

/** @import {Pair, Result} from "./api.js" */
/** @import {Tile} from "./tiles.js" */
import { askBytes, askJson, columnOf } from "./api.js";
import { camera, direction, pair, pan, resize, reveal, sides, toGrid, zoomBy } from "./camera.js";
import { contrast, isFilled } from "./display.js";
import { blank, find, painter } from "./dom.js";
import { DROPPED, drawRegions, drawScaleBar, sitesOfIds, write } from "./overlay.js";
import { preview } from "./preview.js";
import { current, on, report, select, state, tell } from "./state.js";
import { blit, Tiles } from "./tiles.js";

export const canvas = find("canvas", "picture");
const sheet = document.createElement("canvas");
const redraw = painter(canvas, draw);

let image = new ImageData(1, 1);
/** The screen's pixels without the regions, and what they were made for. */
let ground = { pixels: new Uint32Array(1), key: "", tiles: /** @type {Tile[]} */ ([]) };
/** The mark at each of them. */
let marks = new Uint32Array(1);

/** @type {Tiles | null} */
let pixelTiles = null;
/** What stays on the screen until all tiles that replace it have come. @type {Tile[]} */
let pixelsShown = [];
/** @typedef {{result: Result, tiles: Tiles, shown: Tile[], classes: Uint32Array | null, ids?: Float64Array}} Layer */
/** @type {Layer | null} */
let newest = null;
/** @type {Layer | null} */
let drawn = null;

/** @param {Tile} tile */
function shade(tile) {
  const [black, white] = contrast;
  if (tile.colours && tile.shading === String(contrast)) return tile.colours;
  const [samples, colours] = [
    new Float32Array(tile.bytes),
    new Uint32Array(tile.sight.shape[0] * tile.sight.shape[1]),
  ];
  const [gain, channels] = [255 / (white - black || 1e-30), samples.length / colours.length];
  const levels = new Uint8ClampedArray(colours.buffer);
  const next = channels === 3 ? 1 : 0;
  for (let at = 0, from = 0; at < levels.length; at += 4, from += channels) {
    levels[at] = (samples[from] - black) * gain;
    levels[at + 1] = (samples[from + next] - black) * gain;
    levels[at + 2] = (samples[from + 2 * next] - black) * gain;
    levels[at + 3] = Number.isNaN(samples[from]) ? 0 : 255;
  }
  Object.assign(tile, { colours, shading: String(contrast) });
  return colours;
}

/** Says whether all of the picture has come. */
function drawGround() {
  const { tiles, isAll } = pixelTiles?.get() ?? { tiles: [], isAll: false };
  if (isAll) pixelsShown = tiles;
  const all = isAll ? tiles : [...pixelsShown, ...tiles];
  const key = JSON.stringify([camera, contrast]);
  if (
    key !== ground.key ||
    all.length !== ground.tiles.length ||
    all.some((it, nth) => it !== ground.tiles[nth])
  ) {
    ground.pixels.fill(0);
    for (const tile of all) blit(tile.sight, shade(tile), ground.pixels);
    Object.assign(ground, { key, tiles: all });
  }
  return isAll;
}

/** Says whether all marks of the result have come. */
function drawMarks() {
  marks.fill(0);
  const layer = newest?.result === current() ? newest : null;
  const { tiles, isAll } = layer?.tiles.get() ?? { tiles: [], isAll: false };
  if (layer && isAll) drawn = Object.assign(layer, { shown: tiles });
  if (drawn?.result.place !== state.scene?.place) drawn = null;
  let all = drawn?.shown ?? [];
  if (!isAll && drawn === layer) all = [...all, ...tiles];
  if (preview.tile) all = [preview.tile];
  for (const tile of all) blit(tile.sight, new Uint32Array(tile.bytes), marks);
  return isAll && !preview.tile;
}

/** @param {CanvasRenderingContext2D} pen @param {Layer} layer */
function drawIds(pen, layer) {
  const sites = sitesOfIds(marks);
  if (layer.ids) {
    for (const { mark, x, y } of sites) write(pen, String(layer.ids[mark - 1]), x, y);
  } else if (sites.length > 0 && layer === newest) {
    fetchIds(layer).then(redraw, report);
  }
}

/** @param {Layer} layer */
async function fetchIds(layer) {
  layer.ids ??= await columnOf(layer.result, "label");
}

function draw() {
  const { pen, width, height } = blank(canvas);
  if (width === 0 || height === 0) return;
  if (width !== image.width || height !== image.height) {
    image = new ImageData(width, height);
    ground = { pixels: new Uint32Array(width * height), key: "", tiles: [] };
    marks = new Uint32Array(width * height);
    Object.assign(sheet, { width, height });
    resize([height, width]);
  }
  const [hasGround, hasMarks] = [drawGround(), drawMarks()];
  const screen = new Uint32Array(image.data.buffer);
  screen.set(ground.pixels);
  const layer = preview.tile ? null : drawn;
  if (!state.display.hide) {
    const isOpaque = layer?.result.isOverPicture === false;
    const selected = layer && state.selected >= 0 ? state.selected + 1 : -1;
    drawRegions(screen, marks, { isFilled: isFilled(), isOpaque, selected, classes: layer?.classes ?? null });
  }
  if (canvas.width === width) {
    pen.putImageData(image, 0, 0);
  } else {
    sheet.getContext("2d")?.putImageData(image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(sheet, 0, 0);
  }
  if (layer && state.display.ids && !state.display.hide) drawIds(pen, layer);
  // What is on the screen, for the tests and the benchmark.
  canvas.dataset.scale = drawScaleBar(pen);
  canvas.dataset.pixels = !hasGround ? "some" : pixelsShown.some((it) => it.staleAt) ? "reading" : "all";
  canvas.dataset.regions = preview.tile ? "preview" : hasMarks ? layer?.result.command : "";
}

let [backdrop, place] = [0, ""];
on(["scene"], () => {
  const { scene } = state;
  if (place !== String(scene?.shape)) pixelsShown = [];
  if (backdrop !== scene?.shown) pixelTiles = scene && new Tiles("pixels", { backdrop: scene.shown }, redraw);
  [backdrop, place] = [scene?.shown ?? 0, String(scene?.shape)];
});

on(["result"], async () => {
  const { result } = state;
  if (!result) return;
  // The last result stays on the screen until all tiles of this one have come.
  const arrived = () => {
    if (layer === drawn || (layer.result === current() && layer.tiles.get().isAll)) redraw();
  };
  /** @type {Layer} */
  const layer = {
    result,
    tiles: new Tiles("marks", { result: result.id }, arrived),
    shown: [],
    classes: null,
  };
  newest = layer;
  // The next run of a drag will replace this result, so its tiles cannot wait for a frame.
  arrived();
  if (result.hasClasses) layer.classes = new Uint32Array(await askBytes("classes", { result: result.id }));
  if (result.hasClasses) redraw();
});

on(["scene", "selection", "display", "camera", "preview"], redraw);

on(["selection"], async (where) => {
  const [result, row] = [current(), state.selected];
  if (where === "picture" || !result || row < 0) return;
  const [cells] = await askJson("rows", { result: result.id, rows: [row] });
  if (row !== state.selected) return;
  /** @param {string} name */
  const cell = (name) => Number(cells[result.columns.findIndex((column) => column.name === name)]);
  const plane = Math.floor((cell("plane_start") + cell("plane_stop") - 1) / 2);
  if (!Number.isNaN(plane)) {
    state.plane = plane;
    tell("display", "plane");
  }
  reveal([cell("row_start"), cell("col_start")], [cell("row_stop"), cell("col_stop")]);
});

/** @param {MouseEvent} event @returns {Pair} */
function pointOf(event) {
  return [event.offsetY, event.offsetX];
}

/** @param {Pair} point */
function markAt([y, x]) {
  const mark = marks[Math.floor(y) * camera.size[1] + Math.floor(x)] ?? 0;
  return preview.tile || drawn !== newest ? 0 : mark;
}

/** The place, the intensity and the region under a point. @param {Pair} point */
function describe(point) {
  const pixel = pair((axis) => Math.floor(toGrid(axis, point[direction(axis)])));
  if (!state.scene || pixel.some((place, axis) => place < 0 || place >= sides()[axis])) return "";
  const parts = [`row ${pixel[0]}, col ${pixel[1]}`];
  for (const { sight, bytes } of pixelsShown) {
    const [row, col] = pixel.map((place, axis) => Math.floor((place - sight.corner[axis]) / sight.step));
    if (row < 0 || col < 0 || row >= sight.shape[0] || col >= sight.shape[1]) continue;
    const channels = bytes.byteLength / 4 / (sight.shape[0] * sight.shape[1]);
    const samples = [...new Float32Array(bytes, 4 * channels * (row * sight.shape[1] + col), channels)];
    const text = samples.map((sample) => Number(sample.toPrecision(7))).join(", ");
    parts.push(
      samples.some(Number.isNaN) ? "no data" : (sight.step * state.scene.step > 1 ? "about " : "") + text,
    );
  }
  const mark = markAt(point);
  if (mark === DROPPED) parts.push("dropped");
  else if (mark > 0 && drawn?.ids) parts.push(`region ${drawn.ids[mark - 1]}`);
  return parts.join("  ·  ");
}

/** @type {{last: Pair, travel: number} | null} */
let drag = null;
/** A press that moves less than this is a click. */
const SLIP = 4;
const readout = find("output", "pointer");

canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  drag = { last: pointOf(event), travel: 0 };
});
canvas.addEventListener("pointermove", (event) => {
  const point = pointOf(event);
  if (drag) {
    const { last } = drag;
    const shift = pair((way) => point[way] - last[way]);
    drag = { last: point, travel: drag.travel + Math.hypot(...shift) };
    if (drag.travel > SLIP) pan(shift);
  }
  readout.textContent = describe(point);
});
canvas.addEventListener("pointerup", (event) => {
  const mark = markAt(pointOf(event));
  if (drag && drag.travel <= SLIP) select(mark === DROPPED ? -1 : mark - 1, "picture");
  drag = null;
});
canvas.addEventListener("pointercancel", () => {
  drag = null;
});
canvas.addEventListener("pointerleave", () => readout.replaceChildren());
canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const lines = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / 33 : event.deltaY;
    zoomBy(2 ** (-lines / (event.ctrlKey ? 2 : 8)), pointOf(event));
  },
  { passive: false },
);
