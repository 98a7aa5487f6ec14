// @ts-check
// Rebuilds any frame's tables from the deltas. The columns and units are those of `src/quantized.rs`.

const UNITS = { position: 1e-4, speed: 1e-3, offset: 4e-3, normal: 1 / 24 };
const BODY = { type: 0, asleep: 1, id: 2, position: 4, rotation: 7, velocity: 11, spin: 14, mass: 17, width: 18 };
const SHAPE = { mesh: 0, body: 1, role: 2, color: 3, scale: 4, position: 7, rotation: 10, width: 14 };
const JOINT = { kind: 0, bodies: 1, anchors: 3, sheaves: 9, width: 15 };
const CONTACT = { bodies: 1, offset: 3, normal: 6, width: 9 };
const BodyType = { STATIC: 1, KINEMATIC: 2, DYNAMIC: 3 };
const Role = { SOLID: 0, SENSOR: 1, FLUID: 2 };
const PULLEY = 2;

class Table {
  /**
   * @param {number} width
   * @param {Float64Array} cells row by row
   * @param {number} version the frame that last changed it
   */
  constructor(width, cells = new Float64Array(), version = -1) {
    this.width = width;
    this.cells = cells;
    this.version = version;
  }

  /** @returns {number[]} The rows that are in use. */
  rows() {
    const rows = [];
    for (let row = 0; row * this.width < this.cells.length; row++) if (this.get(row, 0)) rows.push(row);
    return rows;
  }

  /** @type {(row: number, column: number) => number} */
  get(row, column) {
    return this.cells[row * this.width + column];
  }

  /** @type {(row: number, column: number, unit: number) => Vec} */
  vector(row, column, unit) {
    const { cells } = this,
      at = row * this.width + column;
    return [cells[at] * unit, cells[at + 1] * unit, cells[at + 2] * unit];
  }

  /** @type {(row: number, column: number) => Quat} Of any length. */
  rotation(row, column) {
    const { cells } = this,
      at = row * this.width + column;
    return [cells[at], cells[at + 1], cells[at + 2], cells[at + 3]];
  }

  /** @type {(row: number, column: number, count: number) => number[]} */
  floats(row, column, count) {
    return Array.from({ length: count }, (_, index) => floatOf(this.get(row, column + index)));
  }

  /** @type {(reader: Reader, version: number) => void} */
  applyDelta(reader, version) {
    const rows = reader.number(),
      size = rows * this.width;
    if (size !== this.cells.length) {
      const before = this.cells.subarray(0, size);
      (this.cells = new Float64Array(size)).set(before);
      this.version = version;
    }
    for (let cell = 0; cell < size;) {
      const number = reader.number();
      if (number % 2) {
        cell += (number - 1) / 2;
      } else {
        const column = Math.floor(cell / rows);
        this.cells[(cell++ - column * rows) * this.width + column] += unzigzag(number / 2);
        this.version = version;
      }
    }
  }
}

/** @typedef {{index: number, tables: Table[]}} QuantizedFrame a frame's bodies, shapes, joints and contacts */

/** @type {(version: number) => Table[]} */
const emptyTables = (version) => [BODY, SHAPE, JOINT, CONTACT].map(({ width }) => new Table(width, undefined, version));

/** @type {(tables: Table[]) => Table[]} */
const copied = (tables) => tables.map(({ width, cells, version }) => new Table(width, cells.slice(), version));

class DeltaStream {
  /** @param {Frame[]} frames */
  constructor(frames) {
    this.frames = frames;
    /** @type {QuantizedFrame[]} Spaced so that they take memory in proportion to the recording. */
    this.checkpoints = [{ index: -1, tables: emptyTables(-1) }];
    /** @type {QuantizedFrame[]} The two that were asked for last. */
    this.recent = [];
  }

  /** @type {(index: number) => QuantizedFrame} */
  frame(index) {
    const earlier = [...this.checkpoints, ...this.recent].filter((quantized) => quantized.index <= index);
    const start = earlier.reduce((best, quantized) => (quantized.index > best.index ? quantized : best));
    if (start.index === index) return start;
    let tables = copied(start.tables),
      bytes = 0;
    for (let at = start.index + 1; at <= index; at++) {
      const { isKeyframe, delta } = this.frames[at],
        reader = new Reader(delta);
      if (isKeyframe) tables = emptyTables(at);
      for (const table of tables) table.applyDelta(reader, at);
      bytes += delta.length;
      if (bytes > 50_000 + 3 * tables.reduce((cells, table) => cells + table.cells.length, 0)) {
        this.checkpoints.push({ index: at, tables: copied(tables) });
        bytes = 0;
      }
    }
    const quantized = { index, tables };
    this.recent = [quantized, ...this.recent.slice(0, 1)];
    return quantized;
  }
}
