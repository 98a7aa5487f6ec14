// Rebuilds any frame's tables from the deltas.

/** @import { Frame } from "./reader.js" */
/** @import { Tables } from "./tables.js" */
import { Reader } from "./reader.js";
import { emptyTables } from "./tables.js";

/** @typedef {{index: number, tables: Tables}} QuantizedFrame */

/** @type {(tables: Tables) => Tables} */
const copied = (tables) => Object.fromEntries(Object.entries(tables).map(([sort, table]) => [sort, table.copy()]));

/** @type {(tables: Tables, frames: Frame[], index: number, sorts?: string[]) => void} Only `sorts`, if given. */
export function advance(tables, frames, index, sorts) {
  const reader = new Reader(frames[index].delta);
  for (const sort in tables) {
    const block = reader.block();
    if (!sorts || sorts.includes(sort)) tables[sort].applyDelta(new Reader(block), index, frames[index].isKeyframe);
  }
}

export class DeltaStream {
  /** @param {Frame[]} frames */
  constructor(frames) {
    this.frames = frames;
    /** @type {QuantizedFrame[]} Spaced so that they take memory in proportion to the recording. */
    this.checkpoints = [{ index: -1, tables: emptyTables() }];
    /** @type {QuantizedFrame[]} The two that were asked for last. */
    this.recent = [];
  }

  /** @type {(index: number) => Tables} */
  tables(index) {
    const earlier = [...this.checkpoints, ...this.recent].filter((quantized) => quantized.index <= index);
    const start = earlier.reduce((best, quantized) => (quantized.index > best.index ? quantized : best));
    if (start.index === index) return start.tables;
    const tables = copied(start.tables);
    let bytes = 0;
    for (let at = start.index + 1; at <= index; at++) {
      advance(tables, this.frames, at);
      bytes += this.frames[at].delta.length;
      if (bytes > 50_000 + 3 * Object.values(tables).reduce((cells, table) => cells + table.cells.length, 0)) {
        this.checkpoints.push({ index: at, tables: copied(tables) });
        bytes = 0;
      }
    }
    this.recent = [{ index, tables }, ...this.recent.slice(0, 1)];
    return tables;
  }
}
