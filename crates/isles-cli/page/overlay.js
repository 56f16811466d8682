// Draws regions over the picture, from the mark at each pixel of the screen, and the scale bar.

import { camera, direction, scale } from "./camera.js";
import { setup, state } from "./state.js";

/** The mark of a pixel whose region was dropped. Any other is 0, or a row of the table from 1. */
export const DROPPED = 0xffffffff;
/** No ids are written if more regions are in sight, or in a region of fewer of the screen's pixels. */
const MOST_IDS = 500;
const ROOM_FOR_ID = 260;

/** A colour as a canvas holds it. @param {number[]} colour */
function pack([red, green, blue]) {
  return (0xff000000 | (blue << 16) | (green << 8) | red) >>> 0;
}

const PALETTE = Uint32Array.from(setup.colours, pack);
const GREY = pack([160, 160, 160]);
const WHITE = pack([255, 255, 255]);
const INK = pack([34, 39, 46]);
const CHOSEN = pack([255, 225, 0]);

/** @param {number} one @param {number} other */
function halfway(one, other) {
  return (((one >>> 1) & 0x7f7f7f7f) + ((other >>> 1) & 0x7f7f7f7f)) | 0xff000000;
}

/**
 * @param {Uint32Array} screen @param {Uint32Array} marks
 * @param {{isFilled: boolean, isOpaque: boolean, selected: number, classes: Uint32Array | null}} look
 */
export function drawRegions(screen, marks, { isFilled, isOpaque, selected, classes }) {
  const [height, width] = camera.size;
  const [thickness, showsDropped] = [camera.zoom >= 1 ? 2 : 1, state.display.dropped];
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = y * width; x < width; x++, at++) {
      const mark = marks[at];
      if (mark === 0 || (mark === DROPPED && !showsDropped)) continue;
      const reach = mark === selected ? 3 : isFilled ? 1 : thickness;
      const isEdge =
        (x >= reach && marks[at - reach] !== mark) ||
        (x + reach < width && marks[at + reach] !== mark) ||
        (y >= reach && marks[at - reach * width] !== mark) ||
        (y + reach < height && marks[at + reach * width] !== mark);
      if (mark === selected) {
        const tint = isFilled ? WHITE : halfway(screen[at], CHOSEN);
        screen[at] = isEdge ? CHOSEN : halfway(screen[at], tint);
      } else if (mark === DROPPED) {
        // Dashes of black and white show on any intensity.
        if (isEdge) screen[at] = (x + y) & 4 ? WHITE : INK;
        else screen[at] = halfway(screen[at], isFilled ? GREY : INK);
      } else if (isEdge || isFilled) {
        const colour = classes?.[mark - 1] ?? PALETTE[mark & 255];
        if (!isFilled) screen[at] = colour;
        else if (isOpaque) screen[at] = isEdge && camera.zoom >= 2 ? halfway(colour, INK) : colour;
        else screen[at] = isEdge ? colour : halfway(screen[at], colour);
      }
    }
  }
}

/** Where each region that has room for its id would show it. @param {Uint32Array} marks */
export function sitesOfIds(marks) {
  const [height, width] = camera.size;
  const skip = 3;
  /** @type {Map<number, {mark: number, area: number, x: number, y: number, longest: number[]}>} */
  const regions = new Map();
  for (let y = 0; y < height; y += skip) {
    for (let x = 0, stop = 1; x < width; x = stop++) {
      const mark = marks[y * width + x];
      while (stop < width && marks[y * width + stop] === mark) stop++;
      if (mark === 0 || mark === DROPPED) continue;
      const region = regions.get(mark) ?? { mark, area: 0, x: 0, y: 0, longest: [0, 0, 0] };
      const [length, middle] = [stop - x, (x + stop) / 2];
      region.area += length;
      region.x += length * middle;
      region.y += length * y;
      if (length > region.longest[0]) region.longest = [length, middle, y];
      if (regions.set(mark, region).size > MOST_IDS) return [];
    }
  }
  const roomy = [...regions.values()].filter(({ area }) => area * skip >= ROOM_FOR_ID);
  return roomy.map(({ mark, area, x, y, longest }) => {
    // The centroid of a ring lies in its hole.
    const isInside = marks[Math.round(y / area) * width + Math.round(x / area)] === mark;
    return isInside ? { mark, x: x / area, y: y / area } : { mark, x: longest[1], y: longest[2] };
  });
}

/** White with a dark rim. @param {CanvasRenderingContext2D} pen @param {string} text @param {number} x @param {number} y */
export function write(pen, text, x, y) {
  Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  Object.assign(pen, { fillStyle: "#fff", strokeStyle: "#000b", lineWidth: 3, lineJoin: "round" });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** Draws a bar of a round length, and gives its text. @param {CanvasRenderingContext2D} pen */
export function drawScaleBar(pen) {
  const axis = direction(1);
  const size = state.scene?.spacing?.at(Math.max(axis - 2, -state.scene.spacing.length));
  if (!size) return "";
  const perPixel = size / Math.abs(scale(axis));
  const power = 10 ** Math.floor(Math.log10(130 * perPixel));
  const length = power * ([5, 2].find((times) => times * power <= 130 * perPixel) ?? 1);
  const [width, bottom] = [length / perPixel, camera.size[0] - 14];
  const text = `${Number(length.toPrecision(1))} ${state.scene?.unit?.replace("um", "µm") ?? ""}`.trim();
  pen.fillStyle = "#000b";
  pen.fillRect(15, bottom - 5, width + 2, 6);
  pen.fillStyle = "#fff";
  pen.fillRect(16, bottom - 4, width, 4);
  write(pen, text, 16 + width / 2, bottom - 15);
  return text;
}
