// Fetches the tiles in sight of some pixels or marks, and copies them to the screen.

/** @import {Pair, Sight} from "./api.js" */
import { ask, PARTIAL } from "./api.js";
import { camera, detail, direction, inSight, pair, sides, toGrid, toScreen } from "./camera.js";
import { report, state } from "./state.js";

const SIDE = 512;
const MOST_KEPT = 64;
/** The browser has six connections, and a run must find one free. */
const MOST_AT_ONCE = 4;
const RETRY = 400;

/**
 * @typedef {object} Tile
 * @property {Sight} sight
 * @property {ArrayBuffer} bytes
 * @property {number} [staleAt] When to ask again, if the file was still being read.
 * @property {Uint32Array} [colours] The pixels in the contrast of `shading`.
 * @property {string} [shading]
 */

/** The tiles that cover the screen. @returns {Sight[]} */
function wanted() {
  const [step, whole] = [detail(), sides()];
  const [rows, cols] = [0, 1].map((axis) => {
    const [start, stop] = inSight(axis).map((place) => place / (SIDE * step));
    const first = Math.floor(start);
    return Array.from({ length: Math.ceil(stop) - first }, (_, nth) => (first + nth) * SIDE * step);
  });
  return rows.flatMap((row) =>
    cols.map((col) => {
      /** @type {Pair} */
      const corner = [row, col];
      const shape = pair((axis) => Math.min(SIDE, Math.ceil((whole[axis] - corner[axis]) / step)));
      return { plane: state.plane, corner, shape, step };
    }),
  );
}

/** Marks come as pairs of a mark and the number of its repeats. @param {ArrayBuffer} bytes @param {Sight} sight */
function expand(bytes, { shape }) {
  const [runs, marks] = [new Uint32Array(bytes), new Uint32Array(shape[0] * shape[1])];
  for (let nth = 0, at = 0; nth < runs.length; at += runs[nth + 1], nth += 2) {
    if (runs[nth] !== 0) marks.fill(runs[nth], at, at + runs[nth + 1]);
  }
  return marks.buffer;
}

/** The tiles of one picture or one result. */
export class Tiles {
  /** @type {Map<string, Tile>} */
  #kept = new Map();
  /** Those that are on their way, or have failed. @type {Set<string>} */
  #asked = new Set();
  #busy = 0;

  /** @param {string} route @param {object} source @param {() => void} arrived */
  constructor(route, source, arrived) {
    this.route = route;
    this.source = source;
    this.arrived = arrived;
  }

  /** The tiles in sight that have come, and whether that is all. The others are asked for. */
  get() {
    const [all, tiles] = [wanted(), /** @type {Tile[]} */ ([])];
    /** @type {Sight[]} */
    const stale = [];
    for (const sight of all) {
      const key = JSON.stringify(sight);
      const tile = this.#kept.get(key);
      if (!tile) {
        this.#fetch(sight);
        continue;
      }
      // A map remembers the order of its keys, so the first is the one that was seen longest ago.
      this.#kept.delete(key);
      this.#kept.set(key, tile);
      tiles.push(tile);
      if ((tile.staleAt ?? Infinity) <= performance.now()) stale.push(sight);
    }
    for (const sight of stale) this.#fetch(sight);
    for (const key of [...this.#kept.keys()].slice(0, -Math.max(MOST_KEPT, all.length)))
      this.#kept.delete(key);
    return { tiles, isAll: tiles.length === all.length };
  }

  /** @param {Sight} sight */
  async #fetch(sight) {
    const key = JSON.stringify(sight);
    if (this.#asked.has(key) || this.#busy >= MOST_AT_ONCE) return;
    this.#asked.add(key);
    this.#busy += 1;
    try {
      const response = await ask(this.route, { ...this.source, window: sight });
      const body = await response.arrayBuffer();
      const bytes = this.route === "marks" ? expand(body, sight) : body;
      const isPartial = response.status === PARTIAL;
      this.#kept.set(key, { sight, bytes, staleAt: isPartial ? performance.now() + RETRY : undefined });
      if (isPartial) setTimeout(this.arrived, RETRY + 1);
      this.#asked.delete(key);
    } catch (error) {
      return report(error);
    } finally {
      this.#busy -= 1;
    }
    this.arrived();
  }
}

/** Copies the samples of a tile to where they lie on the screen.
 * @param {Sight} sight @param {Uint32Array} samples @param {Uint32Array} screen */
export function blit({ corner, shape, step }, samples, screen) {
  const [down, across] = [0, 1].map((way) => {
    const axis = direction(way);
    const stop = Math.min(corner[axis] + shape[axis] * step, sides()[axis]);
    const ends = [corner[axis], stop].map((place) => Math.round(toScreen(axis, place)));
    const first = Math.max(0, Math.min(...ends));
    const offsets = new Int32Array(Math.max(0, Math.min(camera.size[way], Math.max(...ends)) - first));
    for (let nth = 0; nth < offsets.length; nth++) {
      const sample = Math.floor((toGrid(axis, first + nth + 0.5) - corner[axis]) / step);
      offsets[nth] = Math.min(Math.max(sample, 0), shape[axis] - 1) * (axis === 0 ? shape[1] : 1);
    }
    return { first, offsets };
  });
  const { offsets } = across;
  for (let y = 0; y < down.offsets.length; y++) {
    const [line, start] = [down.offsets[y], (down.first + y) * camera.size[1] + across.first];
    for (let x = 0; x < offsets.length; x++) screen[start + x] = samples[line + offsets[x]];
  }
}
