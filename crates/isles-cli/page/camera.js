// Which part of the plane is in sight. Axis 0 is the rows and axis 1 the columns, however they lie on the screen.

/** @import {Pair, Sight} from "./api.js" */
import { clamp } from "./dom.js";
import { on, state, tell } from "./state.js";

/** The most that a pixel is enlarged. */
const MOST_ZOOM = 96;
const AXES = /** @type {const} */ ([0, 1]);

export const camera = {
  /** The place in the grid at the middle of the screen. @type {Pair} */
  centre: [0, 0],
  /** The screen's pixels to the shorter side of one of the grid. */
  zoom: 1,
  /** The height and the width of the screen. @type {Pair} */
  size: [1, 1],
  /** Whether it shows the whole plane, and so follows the size of the window. */
  isFitted: true,
};

/** @param {(axis: 0 | 1) => number} of @returns {Pair} */
export function pair(of) {
  return [of(0), of(1)];
}

/** The rows and the columns of the plane. */
export function sides() {
  return pair((axis) => state.scene?.shape.at(axis - 2) ?? 1);
}

/** 0 if an axis runs down the screen, and 1 if it runs across. @param {number} axis */
export function direction(axis) {
  return state.scene?.isTransposed ? 1 - axis : axis;
}

/** @param {number} axis */
function stretch(axis) {
  const aspect = state.scene?.aspect?.slice(-2) ?? [1, 1];
  return aspect[axis] / Math.min(...aspect);
}

/** The screen's pixels to one of the grid, which is negative if the axis runs backwards. @param {number} axis */
export function scale(axis) {
  return camera.zoom * stretch(axis) * (state.scene?.isReversed[axis] ? -1 : 1);
}

/** @param {number} axis @param {number} place */
export function toScreen(axis, place) {
  return camera.size[direction(axis)] / 2 + (place - camera.centre[axis]) * scale(axis);
}

/** @param {number} axis @param {number} point */
export function toGrid(axis, point) {
  return camera.centre[axis] + (point - camera.size[direction(axis)] / 2) / scale(axis);
}

/** The side of the squares of pixels that are fetched as one. */
export function detail() {
  return 2 ** Math.max(0, Math.floor(0.3 - Math.log2(camera.zoom)));
}

/** The first pixel in sight along an axis, and the one after the last. @param {number} axis @returns {Pair} */
export function inSight(axis) {
  const ends = [0, camera.size[direction(axis)]].map((point) => toGrid(axis, point));
  const side = sides()[axis];
  return [clamp(Math.floor(Math.min(...ends)), 0, side), clamp(Math.ceil(Math.max(...ends)), 0, side)];
}

/** All that is in sight. @param {number} step @returns {Sight} */
export function sight(step) {
  const ranges = AXES.map(inSight);
  const shape = pair((axis) => Math.ceil((ranges[axis][1] - ranges[axis][0]) / step));
  return { plane: state.plane, corner: pair((axis) => ranges[axis][0]), shape, step };
}

/** The zoom at which so many rows and columns fill the screen. @param {Pair} extent */
function zoomFor(extent) {
  const zooms = AXES.map((axis) => camera.size[direction(axis)] / (extent[axis] * stretch(axis)));
  return Math.min(MOST_ZOOM, ...zooms);
}

function moved(isFitted = false) {
  camera.centre = pair((axis) => clamp(camera.centre[axis], 0, sides()[axis]));
  camera.isFitted = isFitted;
  tell("camera");
}

export function fit() {
  camera.zoom = 0.98 * zoomFor(sides());
  camera.centre = pair((axis) => sides()[axis] / 2);
  moved(true);
}

/** @param {Pair} size */
export function resize(size) {
  camera.size = size;
  if (camera.isFitted) fit();
  else moved();
}

/** Moves the picture down and right by so many of the screen's pixels. @param {Pair} shift */
export function pan(shift) {
  camera.centre = pair((axis) => camera.centre[axis] - shift[direction(axis)] / scale(axis));
  moved();
}

/** Enlarges around a point of the screen. @param {number} factor */
export function zoomBy(factor, point = pair((way) => camera.size[way] / 2)) {
  const under = () => pair((axis) => toGrid(axis, point[direction(axis)]));
  const before = under();
  camera.zoom = clamp(camera.zoom * factor, Math.min(1, zoomFor(sides()) / 2), MOST_ZOOM);
  const after = under();
  camera.centre = pair((axis) => camera.centre[axis] + before[axis] - after[axis]);
  moved();
}

/** Brings a box into sight, large enough to be seen. @param {Pair} start @param {Pair} stop */
export function reveal(start, stop) {
  const filling = zoomFor(pair((axis) => stop[axis] - start[axis]));
  const isWithin = AXES.every((axis) => inSight(axis)[0] <= start[axis] && stop[axis] <= inSight(axis)[1]);
  if (isWithin && camera.zoom > filling / 30) return;
  camera.zoom = clamp(camera.zoom, filling / 10, 0.9 * filling);
  camera.centre = pair((axis) => (start[axis] + stop[axis]) / 2);
  moved();
}

let shape = "";
on(["scene"], () => {
  if (!state.scene || shape === String(state.scene.shape)) return;
  const planes = state.scene.shape.at(-3) ?? 1;
  // Only a reload has a plane before there is a picture.
  if (shape || !(state.plane > 0 && state.plane < planes)) state.plane = Math.floor(planes / 2);
  shape = String(state.scene.shape);
  fit();
});
