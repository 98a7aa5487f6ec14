// Where everything of one run is at the moment on show.

/** @import { Box, Quat, Vec } from "./math.js" */
/** @import { Mesh, Recording, Thing } from "./reader.js" */
/** @import { Table } from "./tables.js" */
import { Catalog } from "./catalog.js";
import { DeltaStream } from "./delta_stream.js";
import { History, quantitiesOf } from "./history.js";
import { about, add, blend, centerOf, compose, norm, rotate, scaled, stretched, subtract, union } from "./math.js";
import { Form, colorOf } from "./reader.js";
import { BODY, BodyType, CONTACT, DECIMALS, JOINT, JointFlag, OFFSET_UNIT, PAIR, SHAPE, ShapeFlag } from "./tables.js";
import { rowOf, shapeTest, sortOf } from "./tables.js";

/** Frames that are more steps apart than this are not blended, since the path between them is unknown. */
const LONGEST_BLEND = 16;
const KEPT_HISTORIES = 8;

/** @typedef {{position: Vec, rotation: Quat}} Pose */
/**
 * @typedef {object} Shape
 * @property {number} row
 * @property {Mesh} mesh
 * @property {number} body its row
 * @property {boolean} isStatic
 * @property {number} role 0 if it is solid
 * @property {Vec} color
 * @property {Vec} scale
 * @property {Box} box in its own frame
 * @property {number} radius about its own origin
 * @property {Pose} local
 * @property {Vec} position
 * @property {Quat} rotation
 * @property {boolean} isGlass it would hide the dynamic bodies, and so is seen through
 */

export class Stage {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.catalog = new Catalog(recording);
    this.quantities = quantitiesOf(recording);
    this.stream = new DeltaStream(recording.frames);
    this.index = 0;
    this.tables = this.stream.tables(0);
    /** The length of a position's quantum, and of an offset's. */
    this.unit = 10 ** (recording.decade - DECIMALS.position);
    this.offsetUnit = 10 ** recording.decade * OFFSET_UNIT;
    /** @type {Pose[]} By row. */
    this.poses = [];
    /** Static ones first, and those with one mesh together. */
    this.shapes = this.readShapes();
    /** @type {Map<string, History>} */
    this.histories = new Map();
    /** @type {Map<Thing, {since: number, box?: Box}>} Where things that have gone were last seen. */
    this.lastSeen = new Map();
    this.show(0, 0);
  }

  /** @type {(index: number, share: number) => void} Shows a frame, and `share` of the way to the next. */
  show(index, share) {
    const [tables, { frames }] = [this.stream.tables(index), this.recording];
    const isBlended = share > 0 && frames[index + 1]?.step - frames[index].step <= LONGEST_BLEND;
    const [bodies, next] = [tables.body, isBlended ? this.stream.tables(index + 1).body : tables.body];
    const hasNewShapes = tables.shape.version !== this.tables.shape.version;
    [this.index, this.tables] = [index, tables];
    if (hasNewShapes) this.shapes = this.readShapes();

    for (const row of bodies.rows()) {
      const later = next !== bodies && next.get(row, 0) && next.idOf(row) === bodies.idOf(row) ? next : bodies;
      const position = bodies.vector(row, BODY.position, this.unit * (1 - share));
      this.poses[row] = {
        position: add(position, later.vector(row, BODY.position, this.unit * share)),
        rotation: blend(this.rotationOf(bodies, row), this.rotationOf(later, row), share),
      };
    }
    for (const shape of this.shapes) {
      shape.position = this.place(shape.body, shape.local.position);
      shape.rotation = compose(this.poses[shape.body].rotation, shape.local.rotation);
    }
  }

  /** @type {(bodies: Table, row: number) => Quat} Of any length. */
  rotationOf(bodies, row) {
    if (this.recording.isFlat) return about([0, 0, 1], bodies.get(row, BODY.rotation) / 10 ** DECIMALS.rotation);
    return [...bodies.vector(row, BODY.rotation, 1), bodies.get(row, BODY.rotation + 3)];
  }

  /** @returns {Shape[]} */
  readShapes() {
    const table = this.tables.shape;
    const shapes = table.rows().map((row) => {
      const mesh = /** @type {Mesh} */ (this.recording.meshes.get(table.get(row, SHAPE.mesh)));
      const [scale, body] = [table.floats(row, SHAPE.scale, 3), this.bodyOfShape(row)];
      const box = { min: stretched(mesh.box.min, scale), max: stretched(mesh.box.max, scale) };
      const local = { position: table.floats(row, SHAPE.position, 3), rotation: table.floats(row, SHAPE.rotation, 4) };
      const radius = norm(box.max.map((most, axis) => Math.max(most, -box.min[axis])));
      const [role, color] = [table.get(row, SHAPE.role), colorOf(table.get(row, SHAPE.color))];
      const isStatic = this.typeOf(body) === BodyType.STATIC;
      return { row, mesh, body, isStatic, role, color, scale, box, radius, local, ...local, isGlass: false };
    });
    /** @type {(shape: Shape) => number} */
    const rank = ({ row, isStatic }) => table.get(row, SHAPE.mesh) - (isStatic ? 2 ** 32 : 0);
    return shapes.sort((a, b) => rank(a) - rank(b));
  }

  /** @type {(body: number, point: Vec) => Vec} A point of a body, in the world. */
  place(row, point) {
    return add(this.poses[row].position, rotate(this.poses[row].rotation, point));
  }

  /** @type {(body: number) => number} */
  typeOf(row) {
    return this.tables.body.get(row, BODY.type);
  }

  /** @type {(sort: string, row: number) => Thing} */
  thingAt(sort, row) {
    return `${sort} ${this.tables[sort].idOf(row)}`;
  }

  /** @returns {number[]} The rows of the shapes that are not a vehicle's wheels. */
  ownShapes() {
    const { shape } = this.tables;
    return shape.rows().filter((row) => !(shape.get(row, SHAPE.flags) & ShapeFlag.WHEEL));
  }

  /** @type {(shape: number) => number} */
  bodyOfShape(row) {
    return this.tables.shape.get(row, SHAPE.body);
  }

  /** @type {(shape: number) => string} */
  nameOfShape(row) {
    return this.catalog.nameOnBody(this.thingAt("shape", row), this.thingAt("body", this.bodyOfShape(row)));
  }

  /** @type {(joint: number) => number[]} */
  bodiesOfJoint(row) {
    return [0, 1].map((side) => this.tables.joint.get(row, JOINT.bodies + side));
  }

  /** @type {(joint: number) => Vec[]} From its first anchor to its second, by way of a pulley's sheaves. */
  pathOf(row) {
    const { joint } = this.tables;
    /** @type {(column: number) => Vec} */
    const point = (column) => joint.vector(row, column, this.unit);
    const [first, second] = this.bodiesOfJoint(row).map((body, side) =>
      this.place(body, point(JOINT.anchors + 3 * side)),
    );
    const isPulley = joint.get(row, JOINT.flags) & JointFlag.PULLEY;
    return isPulley ? [first, point(JOINT.sheaves), point(JOINT.sheaves + 3), second] : [first, second];
  }

  /** @type {(pair: number, offset: Vec) => Vec} A point that is given by its offset from a pair's first body. */
  placeOnPair(row, offset) {
    return add(this.poses[this.bodyOfShape(this.tables.pair.get(row, PAIR.shapes))].position, offset, this.offsetUnit);
  }

  /** @type {(contact: number) => Vec} */
  pointOf(row) {
    const { contact } = this.tables;
    return this.placeOnPair(contact.get(row, CONTACT.pair) - 1, contact.vector(row, CONTACT.offset, 1));
  }

  /** @type {(thing: Thing) => Box | undefined} It has none if it is absent, or only a half-space. */
  boundsOf(thing) {
    const row = rowOf(this.tables, thing);
    if (row === undefined) return undefined;
    if (sortOf(thing) === "joint")
      return this.pathOf(row)
        .map((at) => ({ min: at, max: at }))
        .reduce(union);
    const isOwn = shapeTest(this.tables, [thing]);
    const shapes = this.shapes.filter((shape) => isOwn(shape.row));
    if (!shapes.length) return { min: this.poses[row].position, max: this.poses[row].position };
    const boxes = shapes.filter((shape) => shape.mesh.form !== Form.PLANE).map(boundsOfShape);
    return boxes.length ? boxes.reduce(union) : undefined;
  }

  /** @type {(thing: Thing) => Box | undefined} Where something that has gone was last seen. */
  lastBoundsOf(thing) {
    if (rowOf(this.tables, thing) !== undefined) return undefined;
    const since = this.historyOf([thing]).exists.lastIndexOf(true, this.index);
    if (since >= 0 && this.lastSeen.get(thing)?.since !== since) {
      const { index } = this;
      this.show(since, 0);
      this.lastSeen.set(thing, { since, box: this.boundsOf(thing) });
      this.show(index, 0);
    }
    return since < 0 ? undefined : this.lastSeen.get(thing)?.box;
  }

  /** @type {(thing: Thing) => boolean} */
  isStatic(thing) {
    const [sort, row] = [sortOf(thing), rowOf(this.tables, thing)];
    if (row === undefined || sort === "joint") return false;
    return this.typeOf(sort === "body" ? row : this.bodyOfShape(row)) === BodyType.STATIC;
  }

  /** @type {(things: Thing[]) => History} */
  historyOf(things) {
    const history = this.histories.get(String(things)) ?? new History(this.recording, things);
    this.histories.delete(String(things));
    this.histories.set(String(things), history);
    for (const oldest of [...this.histories.keys()].slice(0, -KEPT_HISTORIES)) this.histories.delete(oldest);
    return history;
  }
}

/** @type {(shape: Shape) => Box} */
function boundsOfShape({ box, position, rotation, mesh }) {
  const center = add(position, rotate(rotation, centerOf(box)));
  const half = scaled(subtract(box.max, box.min), 0.5);
  const arms = [0, 1, 2].map((axis) =>
    rotate(
      rotation,
      half.map((size, at) => (at === axis ? size : 0)),
    ).map(Math.abs),
  );
  const reach = mesh.form === Form.BALL ? half : add(add(arms[0], arms[1]), arms[2]);
  return { min: subtract(center, reach), max: add(center, reach) };
}
