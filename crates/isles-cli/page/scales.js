// From numbers to places along the side of a plot, and back.

/** A number with no more digits than tell it from one that is `step` away. @param {number} number @param {number} step */
export function rounded(number, step) {
  const power = 10 ** Math.floor(Math.log10(step || 1));
  return Number((Math.round(number / power) * power).toPrecision(12));
}

/** @param {number} number */
export function short(number) {
  const size = Math.abs(number);
  if (size >= 1e12 || (size > 0 && size < 1e-3)) return Number(number.toPrecision(3)).toExponential();
  if (size < 1e4) return String(Number(number.toPrecision(4)));
  return number.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 4 });
}

export class Scale {
  /** @param {[number, number]} range @param {[number, number]} places @param {boolean} isLog */
  constructor(range, places, isLog = false) {
    this.isLog = isLog && range[0] > 0;
    const [low, high] = this.isLog ? range.map(Math.log10) : range;
    const spare = low === high ? Math.max(0.5, Math.abs(low) / 1e6) : 0;
    this.low = low - spare;
    this.high = high + spare;
    this.start = places[0];
    this.stop = places[1];
  }

  /** The scale of a column's finite numbers. @param {Float64Array} numbers @param {[number, number]} places @param {boolean} isLog */
  static of(numbers, places, isLog) {
    let [least, most] = [Infinity, -Infinity];
    for (const number of numbers) {
      if (!Number.isFinite(number)) continue;
      if (number < least) least = number;
      if (number > most) most = number;
    }
    return new Scale(least <= most ? [least, most] : [0, 1], places, isLog);
  }

  /** @param {number} number */
  place(number) {
    const share = ((this.isLog ? Math.log10(number) : number) - this.low) / (this.high - this.low);
    return this.start + share * (this.stop - this.start);
  }

  /** @param {number} place */
  number(place) {
    const number = this.low + ((place - this.start) / (this.stop - this.start)) * (this.high - this.low);
    return this.isLog ? 10 ** number : number;
  }

  /** The number at a place, with no more digits than the pointer can set. @param {number} place */
  round(place) {
    return rounded(this.number(place), Math.abs(this.number(place + 1) - this.number(place)));
  }

  /** Round numbers that lie at least about `room` apart. @param {number} room */
  ticks(room) {
    const least = ((this.high - this.low) * room) / Math.max(room, Math.abs(this.stop - this.start));
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
    const first = Math.ceil(this.low / step);
    const ticks = Array.from(
      { length: Math.floor(this.high / step) - first + 1 },
      (_, nth) => (first + nth) * step,
    );
    return ticks.map((tick) =>
      this.isLog ? Number((10 ** tick).toPrecision(step < 0.2 ? 2 : 1)) : rounded(tick, step),
    );
  }
}
