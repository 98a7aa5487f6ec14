// Why two shapes do or do not interact: the rule and the words of `scruff-filter`, which the tests hold it to.

/** @import { Catalog } from "./catalog.js" */
/** @import { Tables } from "./tables.js" */
import { BODY, BodyType, GROUP, INTERACTIONS, JOINT, JointFlag, SHAPE, ShapeFlag } from "./tables.js";

const ALL_LAYERS = 2n ** 64n - 1n;

/** @type {(layers: bigint) => string} As one would write them in code. */
export function layersText(layers) {
  const missing = layers ^ ALL_LAYERS;
  if (!layers || !missing) return layers ? "!0" : "0";
  if (layers <= 0xffffn) return `0b${layers.toString(2)}`;
  return missing <= 0xffffn ? `!0b${missing.toString(2)}` : `0x${layers.toString(16)}`;
}

/** @type {(tables: Tables, shape: number, interaction: string) => {group: bigint, mask: bigint}} */
export function filterOf({ shape }, row, interaction) {
  const first = SHAPE.filter + 4 * INTERACTIONS.indexOf(interaction);
  /** @type {(column: number) => bigint} */
  const wide = (column) => BigInt(shape.get(row, column)) | (BigInt(shape.get(row, column + 1)) << 32n);
  return { group: wide(first) ^ 1n, mask: wide(first + 2) ^ ALL_LAYERS };
}

/** @type {(tables: Tables, shapes: number[]) => number | undefined} Their nearest common group, if it ignores. */
function ignoringGroup({ shape, group }, shapes) {
  const [first, second] = shapes.map((row) => {
    const line = new Set();
    for (let at = shape.get(row, SHAPE.group); at; at = group.get(at - 1, GROUP.parent)) line.add(at - 1);
    return line;
  });
  const common = [...first].find((row) => second.has(row));
  return common !== undefined && group.get(common, GROUP.ignores) ? common : undefined;
}

/** @type {(tables: Tables, bodies: number[]) => boolean} */
const jointForbids = ({ joint }, bodies) =>
  joint.rows().some((row) => {
    const joined = [joint.get(row, JOINT.bodies), joint.get(row, JOINT.bodies + 1)];
    return bodies.every((body) => joined.includes(body)) && !(joint.get(row, JOINT.flags) & JointFlag.COLLIDES);
  });

/** @type {(tables: Tables, catalog: Catalog, shapes: number[]) => string} `shapes` are two rows. */
export function explain(tables, catalog, shapes) {
  const names = shapes.map((row) => `\`${catalog.nameOf(`shape ${tables.shape.idOf(row)}`)}\``);
  const [[a, b], bodies] = [names, shapes.map((row) => tables.shape.get(row, SHAPE.body))];
  /** @type {string[]} */
  const refusals = [];
  /** @type {(kind: string) => boolean} */
  const filtersAgree = (kind) => {
    const filters = shapes.map((row) => filterOf(tables, row, kind));
    const clauses = [0, 1].flatMap((side) => {
      const [{ group }, { mask }] = [filters[side], filters[1 - side]];
      const own = `the group of ${names[side]} (${layersText(group)})`;
      return group & mask ? [] : [`${own} is not in the mask of ${names[1 - side]} (${layersText(mask)})`];
    });
    if (clauses.length) refusals.push(`no ${kind}: ${clauses.join(", and ")}`);
    return !clauses.length;
  };
  /** @type {(kind: string, flag: number) => string | false} */
  const interacts = (kind, flag) => {
    const [first, second] = shapes.map((row) => tables.shape.get(row, SHAPE.flags) & flag);
    const cause = first && second ? `${a} and ${b} are both ${kind}s` : `${first ? a : b} is a ${kind}`;
    return (
      !!(first || second) && filtersAgree(kind) && `${kind}: ${cause}, and the ${kind} filters of ${a} and ${b} agree`
    );
  };
  const group = ignoringGroup(tables, shapes);
  const groupName = group !== undefined && `\`${catalog.nameOf(`group ${tables.group.idOf(group)}`)}\``;
  const isStill = bodies.every((row) => tables.body.get(row, BODY.type) !== BodyType.DYNAMIC);
  // The first rule that applies wins.
  const outcome =
    (bodies[0] === bodies[1] && `no interaction: ${a} and ${b} are on the same body`) ||
    (groupName && `no interaction: ${a} and ${b} are ignored by their common group ${groupName}`) ||
    interacts("sensor", ShapeFlag.SENSOR) ||
    (isStill && `no interaction: neither ${a} nor ${b} is on a dynamic body`) ||
    interacts("fluid", ShapeFlag.FLUID) ||
    (!filtersAgree("collision") && refusals.pop()) ||
    (jointForbids(tables, bodies) && `no collision: a joint between the bodies of ${a} and ${b} has \`collide\` off`) ||
    `collision: the collision filters of ${a} and ${b} agree`;
  return [outcome, ...refusals].join("; ");
}
