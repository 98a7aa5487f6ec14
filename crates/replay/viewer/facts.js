// What the inspector says of a selection at one step: as recorded, never blended.

/** @import { Thing } from "./reader.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Tables } from "./tables.js" */
import { explain, filterOf, layersText } from "./explain.js";
import { applies, textOf } from "./history.js";
import { counted, floatOf, single } from "./numbers.js";
import { BODY, BodyType, CONTACT, INTERACTIONS, JOINT, JOINT_TYPES, PAIR, SHAPE, ShapeFlag } from "./tables.js";
import { pairsOf, rowOf, shapeTest, shapesOfPair, sortOf } from "./tables.js";

/** Two bodies of many shapes have more pairs than anyone would read. */
const MOST_PAIRS = 8;
const ABSENT = "not in the world at this step";

/** @typedef {[string, string][]} Facts each a label and a value */
/** @typedef {{heading: string, things: Thing[], name: string}} Link */

/** @type {(stage: Stage, sort: string, row: number) => Facts} */
const measures = ({ quantities, tables }, sort, row) =>
  quantities[sort]
    .filter((quantity) => applies(quantity, tables[sort], row))
    .flatMap(
      /** @returns {Facts} */ (quantity) => {
        const [{ label, parts }, values] = [quantity, quantity.read(tables[sort], row)];
        if (label !== "energy") return [[label, textOf(quantity, values)]];
        return parts.map((part, at) => [`${part} ${label}`, textOf(quantity, [values[at]])]);
      },
    );

/** @type {Record<string, (stage: Stage, row: number) => Facts>} */
const FACTS = {
  body(stage, row) {
    const { body } = stage.tables;
    const type = stage.typeOf(row);
    const state = ["static", "kinematic", `dynamic, ${body.get(row, BODY.asleep) ? "asleep" : "awake"}`][type - 1];
    const isOfUse = (/** @type {string[]} */ [label]) =>
      type === BodyType.DYNAMIC ||
      (type === BodyType.STATIC ? ["position", "rotation"].includes(label) : !label.endsWith("energy"));
    /** @type {Facts} */
    const mass = type === BodyType.DYNAMIC ? [["mass", `${single(floatOf(body.get(row, BODY.mass)))} kg`]] : [];
    return [["state", state], ...measures(stage, "body", row).filter(isOfUse), ...mass];
  },

  shape({ tables, catalog, recording }, row) {
    const cell = (/** @type {number} */ column) => tables.shape.get(row, column);
    const roles = Object.entries({ sensor: ShapeFlag.SENSOR, fluid: ShapeFlag.FLUID, "one-way": ShapeFlag.ONE_WAY });
    const role = roles.flatMap(([name, flag]) => (cell(SHAPE.flags) & flag ? [name] : [])).join(", ") || "solid";
    /** @type {Facts} */
    const facts = [
      ["state", `${recording.meshes.get(cell(SHAPE.mesh))?.name}, ${role}`],
      ["density", single(floatOf(cell(SHAPE.density)))],
      ["friction", single(floatOf(cell(SHAPE.friction)))],
      ["restitution", single(floatOf(cell(SHAPE.restitution)))],
    ];
    if (cell(SHAPE.group)) facts.push(["group", catalog.nameOf(`group ${tables.group.idOf(cell(SHAPE.group) - 1)}`)]);
    for (const kind of INTERACTIONS) {
      const { group, mask } = filterOf(tables, row, kind);
      facts.push([`${kind} filter`, `group ${layersText(group)}, mask ${layersText(mask)}`]);
    }
    return facts;
  },

  joint(stage, row) {
    const limit = breakForceOf(stage.tables, row);
    /** @type {Facts} */
    const breaking =
      limit < Infinity ? [["breaks at", `${single(limit)}${stage.recording.metre === 1 ? " N" : ""}`]] : [];
    return [
      ["state", JOINT_TYPES[stage.tables.joint.get(row, JOINT.type) - 1]],
      ...measures(stage, "joint", row),
      ...breaking,
    ];
  },
};

/** @type {(tables: Tables, joint: number) => number} Infinite if it never breaks. */
export function breakForceOf(tables, row) {
  const limit = floatOf(tables.joint.get(row, JOINT.breakForce));
  return limit < 1e38 ? limit : Infinity;
}

/** @type {(stage: Stage, thing: Thing | undefined) => Facts} */
export function factsOf(stage, thing) {
  const row = thing === undefined ? undefined : rowOf(stage.tables, thing);
  return thing === undefined || row === undefined ? [["state", ABSENT]] : FACTS[sortOf(thing)](stage, row);
}

/** @type {(stage: Stage, things: Thing[]) => {reason: string, facts: Facts}[]} Those that touch come first. */
export function pairFactsOf(stage, things) {
  const { tables, catalog, recording } = stage;
  const [firsts, seconds] = things.map((thing) => stage.ownShapes().filter(shapeTest(tables, [thing])));
  if (!firsts.length || !seconds.length) {
    const thing = things[firsts.length ? 1 : 0];
    const fault = rowOf(tables, thing) === undefined ? `is ${ABSENT}` : "has no shapes";
    return [{ reason: `no interaction: \`${catalog.nameOf(thing)}\` ${fault}`, facts: [] }];
  }
  /** @type {Map<string, {shapes: number[], pair?: number}>} */
  const listed = new Map();
  for (const pair of pairsOf(tables, things).slice(0, MOST_PAIRS)) {
    const shapes = shapesOfPair(tables, pair);
    if (!firsts.includes(shapes[0])) shapes.reverse();
    listed.set(String(shapes), { shapes, pair });
  }
  for (const first of firsts.slice(0, MOST_PAIRS)) {
    for (const shapes of seconds.slice(0, MOST_PAIRS).map((second) => [first, second])) {
      if (listed.size < MOST_PAIRS && !listed.has(String(shapes))) listed.set(String(shapes), { shapes });
    }
  }
  const more = firsts.length * seconds.length - listed.size;
  const told = [...listed.values()].map(({ shapes, pair }) => ({
    reason: explain(tables, catalog, shapes),
    facts: recording.isTraced ? [] : touchOf(stage, pair),
  }));
  return more
    ? [...told, { reason: `and ${counted(more, "more pair")}: choose two shapes to see one`, facts: [] }]
    : told;
}

/** @type {(stage: Stage, pair: number | undefined) => Facts} */
function touchOf(stage, row) {
  if (row === undefined) return [["state", "no contact at this step"]];
  const { pair, contact } = stage.tables;
  const kind = INTERACTIONS[pair.get(row, PAIR.kind) - 1];
  const points = contact.rows().filter((at) => contact.get(at, CONTACT.pair) === row + 1).length;
  const state = kind === "collision" ? `touching at ${counted(points, "point")}` : "overlapping";
  if (pair.get(row, PAIR.ignored)) return [["state", `${state}, but let through by a one-way shape or a pre listener`]];
  return [["state", state], ...measures(stage, "pair", row).slice(0, INTERACTIONS.indexOf(kind))];
}

/** @type {(stage: Stage, things: Thing[]) => Link[]} What can be reached from a selection. */
export function linksOf(stage, things) {
  const { tables, catalog } = stage;
  /** @type {(heading: string, thing: Thing) => Link} */
  const link = (heading, thing) => ({ heading, things: [thing], name: catalog.nameOf(thing) });
  if (things.length > 1) return things.map((thing) => link("Between", thing));
  const [sort, row] = [sortOf(things[0]), rowOf(tables, things[0])];
  if (row === undefined) return [];
  if (sort === "joint") return stage.bodiesOfJoint(row).map((body) => link("Joins", stage.thingAt("body", body)));

  const isOwn = shapeTest(tables, things);
  const touching = pairsOf(tables, things).map((pair) => {
    const shapes = shapesOfPair(tables, pair);
    if (!isOwn(shapes[0])) shapes.reverse();
    return {
      heading: "Touches",
      things: shapes.map((at) => stage.thingAt("shape", at)),
      name: stage.nameOfShape(shapes[1]),
    };
  });
  if (sort === "shape") return [link("On", stage.thingAt("body", stage.bodyOfShape(row))), ...touching];
  const joints = tables.joint.rows().filter((joint) => stage.bodiesOfJoint(joint).includes(row));
  return [
    ...touching,
    ...joints.map((joint) => link("Joints", stage.thingAt("joint", joint))),
    ...stage
      .ownShapes()
      .filter(isOwn)
      .map((shape) => link("Shapes", stage.thingAt("shape", shape))),
  ];
}
