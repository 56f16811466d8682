// The table, of which only the rows in sight are fetched, and the measures to add to it.

/** @import {Result} from "./api.js" */
import { askBytes, askJson } from "./api.js";
import { clamp, find, make, offer } from "./dom.js";
import { move } from "./settings.js";
import { current, on, report, select, setup, state } from "./state.js";

/** As in the style sheet. */
const ROW_HEIGHT = 22;
/** Browsers limit the height of an element, so a long table scrolls by more than a row's height. */
const MOST_HEIGHT = 8e6;
/** The picture comes first, so the table waits this many milliseconds after a new result. */
export const AFTER_PICTURE = 120;

const scroller = find("section", "scroller");
const table = find("table", "table");
const [heading, body] = [table.rows[0], table.tBodies[0]];
scroller.tabIndex = 0;

let sort = { name: "", descending: false };
/** The result that is listed, and its rows in their order if they are sorted.
 * @type {{result: Result, order: Uint32Array | null} | null} */
let listed = null;
/** The place in that order of the top row. */
let first = 0;

/** The indices of the columns to show. The positions, which say least, come last. @param {Result} result */
export function shownColumns({ columns }) {
  const rank = (/** @type {number} */ index) => {
    const { name, isSame } = columns[index];
    return isSame
      ? 1
      : name.startsWith("centroid_")
        ? 2
        : /^(row|col|plane)_(start|stop)$/.test(name)
          ? 3
          : 0;
  };
  const indices = [...columns.keys()].filter((index) => columns[index].name !== "file");
  return indices.sort((one, other) => rank(one) - rank(other));
}

function rowsInSight() {
  return Math.max(1, Math.floor(scroller.clientHeight / ROW_HEIGHT) - 1);
}

/** How many rows lie beyond one screenful, and how far the table scrolls for them. */
function overflow() {
  const rows = Math.max(0, (listed?.result.count ?? 0) - rowsInSight());
  return { rows, height: Math.min(rows * ROW_HEIGHT, MOST_HEIGHT) };
}

let newest = 0;
async function showRows() {
  const turn = ++newest;
  if (!listed) return body.replaceChildren();
  const { result, order } = listed;
  first = clamp(first, 0, overflow().rows);
  const length = Math.min(rowsInSight(), result.count);
  const rows = Array.from({ length }, (_, nth) => order?.[first + nth] ?? first + nth);
  /** @type {string[][]} */
  const cells = await askJson("rows", { result: result.id, rows });
  if (turn !== newest) return;
  const columns = shownColumns(result);
  const line = (/** @type {number} */ row, /** @type {number} */ nth) => {
    const tr = make(
      "tr",
      { ariaCurrent: String(row === state.selected) },
      ...columns.map((at) => make("td", {}, cells[nth][at])),
    );
    tr.addEventListener("click", () => select(row, "table"));
    return tr;
  };
  body.replaceChildren(...rows.map(line));
  const { height } = overflow();
  const spare = scroller.clientHeight - (length + 1) * ROW_HEIGHT;
  find("div", "spacer").style.height = `${height > 0 ? height + spare : 0}px`;
}

/** @param {Result} result */
function showHeading(result) {
  const names = shownColumns(result).map((index) => result.columns[index].name);
  if (String(names) !== String(Array.from(heading.cells, (cell) => cell.textContent))) {
    heading.replaceChildren(
      ...names.map((name) =>
        make("th", {}, make("button", { type: "button", onclick: () => sortBy(name) }, name)),
      ),
    );
  }
  for (const cell of heading.cells) {
    cell.ariaSort = cell.textContent !== sort.name ? null : sort.descending ? "descending" : "ascending";
  }
}

/** @param {string} name */
function sortBy(name) {
  sort = { name, descending: sort.name === name && !sort.descending };
  scrollTo(0);
  list().catch(report);
}

async function list() {
  const [result, wanted] = [current(), sort];
  const column = result?.columns.findIndex(({ name }) => name === sort.name) ?? -1;
  const order =
    column < 0 ? null : await askBytes("order", { result: result?.id, column, descending: sort.descending });
  if (result !== current() || wanted !== sort) return;
  listed = result && { result, order: order && new Uint32Array(order) };
  if (result) showHeading(result);
  await showRows();
}

/** The position that the page itself has scrolled to, which is too coarse to tell the row from. */
let ownTop = -1;

/** @param {number} place */
function scrollTo(place) {
  const { rows, height } = overflow();
  first = clamp(place, 0, rows);
  scroller.scrollTop = rows && (first / rows) * height;
  ownTop = scroller.scrollTop;
}

function placeOfSelected() {
  return listed?.order?.indexOf(state.selected) ?? state.selected;
}

/** Chooses the region so many rows further down. @param {number} step */
export function stepSelection(step) {
  if (!listed?.result.count) return;
  const place = clamp(state.selected < 0 ? first : placeOfSelected() + step, 0, listed.result.count - 1);
  select(listed.order?.[place] ?? place, "table");
}

scroller.addEventListener("scroll", () => {
  if (scroller.scrollTop === ownTop) return;
  const { rows, height } = overflow();
  [first, ownTop] = [height && Math.round((scroller.scrollTop / height) * rows), -1];
  showRows().catch(report);
});
scroller.addEventListener("keydown", (event) => {
  const page = rowsInSight();
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[
    event.key
  ];
  if (!step) return;
  event.preventDefault();
  stepSelection(step);
});
new ResizeObserver(() => showRows().catch(report)).observe(scroller);

let timer = 0;
on(["result", "scene"], () => {
  clearTimeout(timer);
  timer = setTimeout(() => list().catch(report), AFTER_PICTURE);
});

on(["selection"], (where) => {
  const [place, page] = [placeOfSelected(), rowsInSight()];
  if (place >= 0 && (place < first || place >= first + page)) {
    scrollTo(where === "table" ? clamp(first, place - page + 1, place) : place - Math.floor(page / 2));
  }
  return showRows();
});

const adder = find("select", "add-measure");
adder.addEventListener("change", () => move({ measures: [...state.settings.measures, adder.value] }));

on(["settings", "scene"], (names) => {
  if (names === "threshold") return;
  const { measures } = state.settings;
  const axes = state.scene?.shape.length ?? 2;
  const others = setup.measures.filter(
    ({ name, columns }) => !measures.includes(name) && columns[axes - 2].length > 0,
  );
  offer(adder, [
    ["", "Add a measure"],
    ...others.map(({ name, help }) => /** @type {[string, string]} */ ([name, `${name}: ${help}`])),
  ]);
  adder.value = "";
  const chip = (/** @type {string} */ name) => {
    const onclick = () => move({ measures: measures.filter((other) => other !== name) });
    return make("button", { type: "button", ariaLabel: `Remove ${name}`, onclick }, `${name} ×`);
  };
  find("span", "measures").replaceChildren(...measures.map(chip));
});
