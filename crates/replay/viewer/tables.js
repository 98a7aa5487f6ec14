// A frame's tables of integers. The columns and units are those of `src/quantized.rs`.

/** @import { Vec } from "./math.js" */
/** @import { Reader, Thing } from "./reader.js" */
import { floatOf } from "./numbers.js";
import { unzigzag } from "./reader.js";

/** The decimals of each kind of number. A length or a speed has fewer by the recording's `decade`. */
export const DECIMALS = { position: 4, rotation: 5, speed: 3 };
export const DIGITS = { energy: 4, pair: 3, joint: 5 };
export const OFFSET_UNIT = 4e-3;

/** A thing's id takes this column and the next. */
const ID = 1;
// prettier-ignore
export const BODY = {
  type: 0, asleep: 3, position: 4, rotation: 7, velocity: 11, spin: 14, speed: 17, energy: 18, mass: 20, width: 21,
};
// prettier-ignore
export const SHAPE = {
  mesh: 0, body: 3, role: 4, color: 5, flags: 6, group: 7, scale: 8, position: 11, rotation: 14, density: 18,
  friction: 19, restitution: 20, filter: 21, width: 33,
};
// prettier-ignore
export const JOINT = {
  type: 0, flags: 3, bodies: 4, anchors: 6, sheaves: 12, angle: 18, travel: 19, force: 20, direction: 21, torque: 24,
  breakForce: 25, width: 26,
};
export const GROUP = { ignores: 3, parent: 4, width: 5 };
export const PAIR = { kind: 0, shapes: 1, ignored: 3, depth: 4, force: 5, direction: 6, centroid: 9, width: 12 };
export const CONTACT = { pair: 0, offset: 1, normal: 4, width: 7 };

export const BodyType = { STATIC: 1, KINEMATIC: 2, DYNAMIC: 3 };
export const ShapeFlag = { SENSOR: 1, FLUID: 2, ONE_WAY: 4, WHEEL: 8 };
export const JointFlag = { COLLIDES: 1, PULLEY: 2, ANGLE: 4, TRAVEL: 8 };
/** These are stored as their index plus 1. */
export const JOINT_TYPES =
  "weld revolute prismatic distance spherical wheel target gear pulley generic filter mimic".split(" ");
export const INTERACTIONS = ["sensor", "fluid", "collision"];

/** @type {(thing: Thing) => string} */
export const sortOf = (thing) => thing.slice(0, thing.indexOf(" "));

export class Table {
  /** @param {number} width */
  constructor(width) {
    this.width = width;
    /** Row by row. */
    this.cells = new Float64Array();
    /** The frame that last changed it. */
    this.version = -1;
    /** @type {Map<string, number> | undefined} Each id's row. It is made when needed, and lasts while the ids do. */
    this.rowsById = undefined;
  }

  /** @returns {Table} */
  copy() {
    return Object.assign(new Table(this.width), this, { cells: this.cells.slice() });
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
    const { cells } = this;
    const at = row * this.width + column;
    return [cells[at] * unit, cells[at + 1] * unit, cells[at + 2] * unit];
  }

  /** @type {(row: number, column: number, count: number) => number[]} */
  floats(row, column, count) {
    return Array.from({ length: count }, (_, index) => floatOf(this.get(row, column + index)));
  }

  /** @type {(row: number) => string} */
  idOf(row) {
    return `${this.get(row, ID)}v${this.get(row, ID + 1)}`;
  }

  /** @type {(thing: Thing) => number | undefined} */
  rowOf(thing) {
    // A wheel has no id.
    const hasId = (/** @type {number} */ row) =>
      this.width !== SHAPE.width || !(this.get(row, SHAPE.flags) & ShapeFlag.WHEEL);
    this.rowsById ??= new Map(this.rows().flatMap((row) => (hasId(row) ? [[this.idOf(row), row]] : [])));
    return this.rowsById.get(thing.slice(thing.indexOf(" ") + 1));
  }

  /** @type {(reader: Reader, version: number, isKeyframe: boolean) => void} */
  applyDelta(reader, version, isKeyframe) {
    const rows = reader.number();
    const size = rows * this.width;
    if (size !== this.cells.length || isKeyframe) {
      const before = this.cells.subarray(0, isKeyframe ? 0 : size);
      (this.cells = new Float64Array(size)).set(before);
      [this.version, this.rowsById] = [version, undefined];
    }
    for (let cell = 0; cell < size;) {
      const number = reader.number();
      if (number % 2) {
        cell += (number - 1) / 2;
      } else {
        const column = Math.floor(cell / rows);
        this.cells[(cell++ - column * rows) * this.width + column] += unzigzag(number / 2);
        this.version = version;
        if (column <= ID + 1) this.rowsById = undefined;
      }
    }
  }
}

/** @typedef {Record<string, Table>} Tables by sort, in the order of a frame's deltas */

/** @type {() => Tables} */
export function emptyTables() {
  const layouts = { body: BODY, shape: SHAPE, joint: JOINT, group: GROUP, pair: PAIR, contact: CONTACT };
  return Object.fromEntries(Object.entries(layouts).map(([sort, { width }]) => [sort, new Table(width)]));
}

/** @type {(tables: Tables, thing: Thing) => number | undefined} */
export const rowOf = (tables, thing) => tables[sortOf(thing)].rowOf(thing);

/** @type {(tables: Tables, things: Thing[]) => (shape: number) => boolean} Tells the rows of their shapes. */
export function shapeTest(tables, things) {
  const [bodies, shapes] = ["body", "shape"].map(
    (sort) => new Set(things.filter((thing) => sortOf(thing) === sort).map((thing) => rowOf(tables, thing))),
  );
  return (shape) => shapes.has(shape) || bodies.has(tables.shape.get(shape, SHAPE.body));
}

/** @type {(tables: Tables, pair: number) => number[]} */
export const shapesOfPair = ({ pair }, row) => [pair.get(row, PAIR.shapes), pair.get(row, PAIR.shapes + 1)];

/** @type {(tables: Tables, things: Thing[]) => number[]} The rows of one body's or shape's pairs, or between two. */
export function pairsOf(tables, things) {
  const [first, second = () => true] = things.map((thing) => shapeTest(tables, [thing]));
  return (things.length ? tables.pair.rows() : []).filter((row) => {
    const [a, b] = shapesOfPair(tables, row);
    return (first(a) && second(b)) || (first(b) && second(a));
  });
}
