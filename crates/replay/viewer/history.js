// What can be measured of a thing, at one step or through the whole run.

/** @import { Recording, Thing } from "./reader.js" */
/** @import { Table, Tables } from "./tables.js" */
import { advance } from "./delta_stream.js";
import { fixed, rounded, significantOf } from "./numbers.js";
import { BODY, DECIMALS, DIGITS, JOINT, JointFlag, PAIR, emptyTables, pairsOf, rowOf, sortOf } from "./tables.js";

/**
 * @typedef {object} Quantity
 * @property {string} label
 * @property {string} unit
 * @property {string[]} parts the names of its numbers
 * @property {(table: Table, row: number) => number[]} read
 * @property {(value: number) => string} format
 * @property {number} [quantum] what it is rounded to a multiple of
 * @property {number} [flag] it exists only for a joint that has this one
 * @property {number} [lackedFlag] and this, only for one that has not
 */

/** @type {(recording: Recording) => Record<string, Quantity[]>} By the sort of thing. */
export function quantitiesOf({ isFlat, isTraced, metre, decade }) {
  /** @type {(label: string, unit: string, parts: string[], column: number, decimals: number) => Quantity} */
  const decimal = (label, unit, parts, column, decimals) => ({
    label,
    unit,
    parts,
    read: (table, row) => parts.map((_, at) => table.get(row, column + at) / 10 ** decimals),
    format: (value) => fixed(value, decimals),
    quantum: 10 ** -decimals,
  });
  /** @type {(label: string, unit: string, parts: string[], column: number, digits: number) => Quantity} */
  const significant = (label, unit, parts, column, digits) => ({
    label,
    // In a world of other units, these have no short name.
    unit: metre === 1 ? unit : "",
    parts,
    read: (table, row) => parts.map((_, at) => significantOf(table.get(row, column + at), digits)),
    format: (value) => rounded(value, digits),
  });
  const [axes, one, length] = [isFlat ? ["x", "y"] : ["x", "y", "z"], [""], metre === 1 ? "m" : "units"];
  const [position, speed] = [DECIMALS.position - decade, DECIMALS.speed - decade];
  return {
    body: [
      decimal("position", length, axes, BODY.position, position),
      decimal("speed", `${length}/s`, one, BODY.speed, speed),
      ...(isTraced ? [] : [significant("energy", "J", ["kinetic", "total"], BODY.energy, DIGITS.energy)]),
      decimal("velocity", `${length}/s`, axes, BODY.velocity, speed),
      decimal("rotation", isFlat ? "rad" : "", isFlat ? one : [...axes, "w"], BODY.rotation, DECIMALS.rotation),
      decimal("spin", "rad/s", isFlat ? one : axes, BODY.spin + (isFlat ? 2 : 0), DECIMALS.speed),
    ],
    joint: [
      { ...decimal("angle", "rad", one, JOINT.angle, DECIMALS.rotation), flag: JointFlag.ANGLE },
      { ...decimal("travel", length, one, JOINT.travel, position), flag: JointFlag.TRAVEL },
      significant("force", "N", one, JOINT.force, DIGITS.joint),
      significant("torque", "N m", one, JOINT.torque, DIGITS.joint),
      { ...decimal("gap", length, one, JOINT.travel, position), lackedFlag: JointFlag.TRAVEL },
    ],
    pair: isTraced
      ? []
      : [significant("force", "N", one, PAIR.force, DIGITS.pair), decimal("depth", length, one, PAIR.depth, position)],
    shape: [],
  };
}

/** @type {(quantity: Quantity, table: Table, row: number) => boolean} */
export const applies = ({ flag, lackedFlag = 0 }, table, row) =>
  (!flag || !!(table.get(row, JOINT.flags) & flag)) && !(table.get(row, JOINT.flags) & lackedFlag);

/** @type {(quantity: Quantity, values: number[]) => string} */
export const textOf = ({ format, unit }, values) => `${values.map((value) => format(value)).join(", ")} ${unit}`.trim();

/** @type {(tables: Tables, things: Thing[]) => number | undefined} Of one thing, or of two's hardest pressed pair. */
export function rowOfAll(tables, things) {
  if (things.length === 1) return rowOf(tables, things[0]);
  const force = (/** @type {number} */ row) => tables.pair.get(row, PAIR.force);
  return pairsOf(tables, things).sort((a, b) => force(b) - force(a))[0];
}

/** One thing, or two together, in every frame. */
export class History {
  /**
   * @param {Recording} recording
   * @param {Thing[]} things
   */
  constructor(recording, things) {
    const [sort, tables] = [things.length > 1 ? "pair" : sortOf(things[0]), emptyTables()];
    this.quantities = quantitiesOf(recording)[sort];
    this.steps = recording.frames.map((frame) => frame.step);
    /** @type {(number | null)[][][]} By quantity, by part and by frame; `null` where it has none. */
    this.values = this.quantities.map(({ parts }) => parts.map(() => []));
    this.exists = recording.frames.map((_, index) => {
      advance(tables, recording.frames, index, sort === "pair" ? ["body", "shape", sort] : [sort]);
      const row = rowOfAll(tables, things);
      this.quantities.forEach((quantity, at) => {
        const read = row !== undefined && applies(quantity, tables[sort], row) ? quantity.read(tables[sort], row) : [];
        this.values[at].forEach((values, part) => values.push(read[part] ?? null));
      });
      return row !== undefined;
    });
  }
}
