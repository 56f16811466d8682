// A histogram of one column of the table, or a scatter plot of two. A range on it becomes a `--keep`.

/** @import {Pair} from "./api.js" */
import { columnOf } from "./api.js";
import { blank, clamp, colour, find, offer, painter } from "./dom.js";
import { Scale, short } from "./scales.js";
import { change, textsOf } from "./settings.js";
import { current, on, report, select, state, tell } from "./state.js";
import { AFTER_PICTURE, shownColumns } from "./table.js";

const MARGIN = { left: 46, right: 16, top: 10, bottom: 22 };
/** A press that moves less than this is a click, and one chooses a point that is at most this near. */
const SLIP = 5;
const REACH = 12;

const canvas = find("canvas", "plot");
const choices = [find("select", "plot-x"), find("select", "plot-y")];
const log = find("input", "plot-log");
const redraw = painter(canvas, draw);

/** The columns across and up. A histogram has only the first. @type {{name: string, numbers: Float64Array}[]} */
let columns = [];
/** Their scales, and the plot without the selection, which is kept since it may have a million points.
 * @type {{scales: Scale[], image: ImageData, key: string} | null} */
let drawn = null;
/** The corners of a drag. @type {[Pair, Pair] | null} */
let brush = null;

/** @param {CanvasRenderingContext2D} pen @param {Scale} across @param {Scale} up */
function drawAxes(pen, across, up) {
  const [line, faint] = [colour("line"), colour("faint")];
  Object.assign(pen, { textAlign: "right", textBaseline: "middle" });
  for (const tick of up.ticks(30).filter((tick) => columns.length > 1 || Number.isInteger(tick))) {
    pen.fillStyle = line;
    pen.fillRect(across.start - 4, Math.round(up.place(tick)), across.stop - across.start + 8, 1);
    pen.fillStyle = faint;
    pen.fillText(short(tick), across.start - 8, up.place(tick));
  }
  Object.assign(pen, { textAlign: "center", fillStyle: faint });
  for (const tick of across.ticks(52)) pen.fillText(short(tick), across.place(tick), up.start + 13);
}

/** @param {CanvasRenderingContext2D} pen @param {Scale} across @param {Pair} places */
function drawBars(pen, across, places) {
  const { numbers } = columns[0];
  const counts = new Float64Array(clamp(Math.ceil(2 * Math.sqrt(numbers.length)), 1, 48));
  const bin = (across.stop - across.start) / counts.length;
  for (const number of numbers) {
    if (Number.isFinite(number))
      counts[clamp(Math.floor((across.place(number) - across.start) / bin), 0, counts.length - 1)]++;
  }
  const up = new Scale([0, Math.max(1, ...counts)], places);
  drawAxes(pen, across, up);
  pen.fillStyle = colour("accent");
  for (const [nth, count] of counts.entries()) {
    if (count > 0)
      pen.fillRect(
        across.start + nth * bin + 0.5,
        up.start,
        bin - 1,
        Math.min(-1, up.place(count) - up.start),
      );
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Scale} across @param {Scale} up */
function drawPoints(pen, across, up) {
  drawAxes(pen, across, up);
  const [xs, ys] = columns.map(({ numbers }) => numbers);
  const radius = xs.length < 500 ? 3 : xs.length < 5000 ? 2 : 1;
  // Points that fall on one pixel are drawn once.
  const [width, taken] = [canvas.clientWidth, new Uint8Array(canvas.clientWidth * canvas.clientHeight)];
  Object.assign(pen, { fillStyle: colour("accent"), globalAlpha: 0.6 });
  for (let row = 0; row < xs.length; row++) {
    const [x, y] = [across.place(xs[row]), up.place(ys[row])];
    const at = Math.round(y) * width + Math.round(x);
    if (taken[at] !== 0) continue;
    taken[at] = 1;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  }
  pen.globalAlpha = 1;
}

function draw() {
  const { pen, width, height } = blank(canvas);
  if (columns.length === 0 || width <= 100 || height <= 50) return;
  /** @type {Pair[]} */
  const places = [
    [MARGIN.left, width - MARGIN.right],
    [height - MARGIN.bottom, MARGIN.top],
  ];
  const key = String([canvas.width, canvas.height, log.checked, colour("accent")]);
  if (drawn?.key === key) {
    pen.putImageData(drawn.image, 0, 0);
  } else {
    const scales = columns.map(({ numbers }, nth) => Scale.of(numbers, places[nth], log.checked));
    if (scales.length === 1) drawBars(pen, scales[0], places[1]);
    else drawPoints(pen, scales[0], scales[1]);
    drawn = { scales, key, image: pen.getImageData(0, 0, canvas.width, canvas.height) };
  }
  const [x, y] = drawn.scales.map((scale, nth) => scale.place(columns[nth].numbers[state.selected]));
  Object.assign(pen, { fillStyle: "#ffe100", strokeStyle: colour("ink"), lineWidth: 1.5 });
  pen.beginPath();
  pen.arc(x, y ?? places[1][0], 5, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
  if (brush) {
    const [top, bottom] = columns.length > 1 ? [brush[0][1], brush[1][1]] : places[1];
    Object.assign(pen, { fillStyle: colour("accent"), globalAlpha: 0.2 });
    pen.fillRect(brush[0][0], top, brush[1][0] - brush[0][0], bottom - top);
    pen.globalAlpha = 1;
  }
  canvas.dataset.columns = columns.map(({ name }) => name).join();
}

async function load() {
  const result = current();
  const all = result ? shownColumns(result).map((index) => result.columns[index]) : [];
  const names = all.filter(({ isSame }) => !isSame).map(({ name }) => name);
  for (const [nth, choice] of choices.entries()) {
    const [before, offered] = [choice.value, nth === 0 ? names : ["", ...names]];
    if (result)
      offer(
        choice,
        offered.map((name) => [name, name || "regions"]),
      );
    if (result) choice.value = offered.includes(before) ? before : ["area", ""][nth];
  }
  const wanted = result ? choices.map((choice) => choice.value).filter(Boolean) : [];
  const numbers = result ? await Promise.all(wanted.map((name) => columnOf(result, name))) : [];
  if (result !== current()) return;
  columns = wanted.map((name, nth) => ({ name, numbers: numbers[nth] }));
  drawn = null;
  redraw();
}

/** Chooses the region whose point is nearest. @param {Pair} point @param {Scale[]} scales */
function pick(point, scales) {
  let [nearest, least] = [-1, scales.length > 1 ? REACH ** 2 : Infinity];
  for (let row = 0; row < columns[0].numbers.length; row++) {
    let square = 0;
    for (let nth = 0; nth < scales.length; nth++)
      square += (scales[nth].place(columns[nth].numbers[row]) - point[nth]) ** 2;
    if (square < least) [nearest, least] = [row, square];
  }
  select(nearest, "plot");
}

/** Keeps the regions in a box. A side that lies beyond all points sets no limit. @param {[Pair, Pair]} box @param {Scale[]} scales */
function keep(box, scales) {
  const later = ["grow", "minus"].find((step) => textsOf(step).length > 0);
  if (later) {
    state.refusal = `--keep tests the regions before --${later}, and the plot shows them after it: choose the range without --${later}`;
    tell("status");
    return;
  }
  let tests = textsOf("keep");
  for (const [nth, scale] of scales.entries()) {
    const [low, high] = box.map((corner) => scale.round(corner[nth])).sort((one, other) => one - other);
    const limits = [
      low > scale.number(scale.start) && `>=${low}`,
      high < scale.number(scale.stop) && `<=${high}`,
    ];
    for (const limit of limits) {
      if (!limit) continue;
      const { name } = columns[nth];
      tests = [...tests.filter((test) => !test.startsWith(name + limit.slice(0, 2))), name + limit];
    }
  }
  change({ keep: tests });
}

canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  brush = [
    [event.offsetX, event.offsetY],
    [event.offsetX, event.offsetY],
  ];
});
canvas.addEventListener("pointermove", (event) => {
  if (!brush) return;
  brush[1] = [event.offsetX, event.offsetY];
  redraw();
});
canvas.addEventListener("pointerup", () => {
  if (!brush || !drawn || columns.length === 0) return;
  if (Math.abs(brush[1][0] - brush[0][0]) < SLIP) pick(brush[0], drawn.scales);
  else keep(brush, drawn.scales);
});
canvas.addEventListener("lostpointercapture", () => {
  brush = null;
  redraw();
});
for (const choice of choices) choice.addEventListener("change", () => load().catch(report));
log.addEventListener("change", redraw);

let timer = 0;
on(["result", "scene"], () => {
  clearTimeout(timer);
  timer = setTimeout(() => load().catch(report), AFTER_PICTURE);
});
on(["selection"], redraw);
