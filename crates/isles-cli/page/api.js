// Requests to the command, and the types of its answers. `src/viewer/routes.rs` is the other side.

/**
 * @typedef {[name: string, text: string]} Option
 * @typedef {{file: number, grid: number, options: Option[], measures: string[]}} Settings
 * @typedef {{plane: number, corner: Pair, shape: Pair, step: number}} Sight A part of a plane.
 * @typedef {[number, number]} Pair
 *
 * @typedef {object} OptionInfo
 * @property {string} name
 * @property {string} flag
 * @property {string} group
 * @property {string} form
 * @property {string} value What the help calls its value.
 * @property {string} help
 * @property {string[]} choices
 * @property {boolean} isFixed Whether only the command line can set it.
 * @property {string[]} given
 *
 * @typedef {object} Setup
 * @property {string[]} files
 * @property {OptionInfo[]} options
 * @property {{name: string, help: string, columns: [string[], string[]]}[]} measures
 * @property {string[]} measured
 * @property {[number, number, number][]} colours
 *
 * @typedef {object} Scene
 * @property {string} place Results with the same place can be drawn over it.
 * @property {number[]} shape
 * @property {number} input The id of the pixels that the job reads.
 * @property {number} shown The id of those that are shown.
 * @property {number} colours The numbers to a pixel.
 * @property {number} step Of every square of this side, one pixel is held.
 * @property {number} channels
 * @property {string[]} channelNames
 * @property {number} frames
 * @property {number} grid
 * @property {number} grids
 * @property {number[] | null} spacing
 * @property {string | null} unit
 * @property {number[] | null} aspect
 * @property {boolean} isTransposed
 * @property {[boolean, boolean]} isReversed
 *
 * @typedef {object} Result
 * @property {number} id
 * @property {string} place
 * @property {number} count
 * @property {string[]} dropped
 * @property {string[]} warnings
 * @property {number | null} threshold
 * @property {Option[]} auto
 * @property {{name: string, isSame: boolean}[]} columns
 * @property {boolean} isOverPicture
 * @property {boolean} hasClasses
 * @property {number} grids
 * @property {string} command
 * @property {string} python
 *
 * @typedef {{range: Pair, counts: number[], isWhole: boolean, contrast: Pair}} Histogram
 */

/** The status of an answer that would be fuller later, since the file is still being read. */
export const PARTIAL = 202;
export const SUPERSEDED = 409;
export const GONE = 410;

/** A request that was not done. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message @param {{result?: number, backdrop?: number}} fields */
  constructor(status, message, fields = {}) {
    super(message);
    this.fields = fields;
    this.status = status;
  }
}

/** @param {string} name @param {object} fields */
export async function ask(name, fields = {}) {
  const response = await fetch(name, { method: "POST", body: JSON.stringify(fields) }).catch(() => {
    throw new Refusal(0, "isles view has ended. Start it again to go on.");
  });
  if (!response.ok) {
    const { error } = await response.json().catch(() => ({ error: "isles failed" }));
    throw new Refusal(response.status, error, fields);
  }
  return response;
}

/** @param {string} name @param {object} fields */
export async function askJson(name, fields = {}) {
  return (await ask(name, fields)).json();
}

/** @param {string} name @param {object} fields */
export async function askBytes(name, fields) {
  return (await ask(name, fields)).arrayBuffer();
}

/** @type {WeakMap<Result, Map<string, Promise<Float64Array>>>} */
const columns = new WeakMap();

/** The numbers of a column, which are fetched once. @param {Result} result @param {string} name */
export function columnOf(result, name) {
  const known = columns.get(result) ?? new Map();
  columns.set(result, known);
  if (!known.has(name)) {
    const column = result.columns.findIndex((it) => it.name === name);
    const bytes = askBytes("column", { result: result.id, column });
    known.set(
      name,
      bytes.then((it) => new Float64Array(it)),
    );
  }
  return /** @type {Promise<Float64Array>} */ (known.get(name));
}
