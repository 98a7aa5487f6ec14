// What lies on a ray: under the pointer, or between the eye and the bodies.

/** @import { Camera } from "./camera.js" */
/** @import { Vec } from "./math.js" */
/** @import { Thing } from "./reader.js" */
/** @import { Shape, Stage } from "./stage.js" */
import { add, cross, distanceToLine, distanceToTriangle, dot, entersBox, localized, norm } from "./math.js";
import { stretched, subtract, unrotate } from "./math.js";
import { Form, vertexOf } from "./reader.js";
import { BodyType, CONTACT, SHAPE, ShapeFlag, shapesOfPair } from "./tables.js";

/** Larger meshes are too slow to test for whether they are in the way. */
const MOST_GLASS_TRIANGLES = 600;

/**
 * Every selection that a click at a pixel could mean, the likeliest first. `slack` is how far it may miss (px).
 * `shown` has the rows of the joints and contacts that are drawn.
 * @type {(stage: Stage, camera: Camera, pixel: Vec, slack: number, shown: Record<string, number[]>) => Thing[][]}
 */
export function pick(stage, camera, pixel, slack, shown) {
  const { tables } = stage;
  /** @type {(point: Vec) => number} */
  const miss = (point) => norm(subtract(camera.project(point) ?? [Infinity, 0, 0], pixel));
  /** @type {(rows: number[], distance: (row: number) => number) => number[]} The nearest, if it is near enough. */
  const nearest = (rows, distance) =>
    rows
      .filter((row) => distance(row) <= slack)
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, 1);

  const contacts = nearest(shown.contacts, (row) => miss(stage.pointOf(row))).map((row) =>
    shapesOfPair(tables, tables.contact.get(row, CONTACT.pair) - 1).map((shape) => stage.thingAt("shape", shape)),
  );
  const joints = nearest(shown.joints, (row) => {
    const path = stage.pathOf(row).flatMap((point) => [camera.project(point)].filter((end) => end !== undefined));
    return Math.min(...path.map((end, at) => distanceToLine(pixel, end, path[at + 1] ?? end)));
  }).map((row) => [stage.thingAt("joint", row)]);

  const shape = shapeAt(stage, camera, pixel, slack);
  if (!shape) return [...contacts, ...joints];
  const body = [stage.thingAt("body", shape.body)];
  const own = tables.shape.get(shape.row, SHAPE.flags) & ShapeFlag.WHEEL ? [] : [[stage.thingAt("shape", shape.row)]];
  // Markers would cover a small body, and an anchor often lies at a body's middle.
  const isAimedAt = !shape.isStatic && miss(shape.position) <= 2 * slack;
  return isAimedAt ? [body, ...own, ...contacts, ...joints] : [...contacts, ...joints, body, ...own];
}

/** @type {(stage: Stage, camera: Camera, pixel: Vec, slack: number) => Shape | undefined} */
function shapeAt(stage, camera, [x, y], slack) {
  const [origin, direction] = camera.ray(x, y);
  const hits = stage.shapes.flatMap((shape, order) => {
    const tolerance = slack * camera.pixelAt(shape.position);
    const distance = distanceTo(
      shape,
      localized(shape, origin),
      unrotate(shape.rotation, direction),
      tolerance,
      camera,
    );
    const layer = shape.role ? -Infinity : -order;
    return distance < Infinity ? [{ shape, distance: camera.isFlat ? layer : distance }] : [];
  });
  const shapes = hits.sort((a, b) => a.distance - b.distance).map((hit) => hit.shape);
  // A fluid or a sensor yields to any but a static shape behind it.
  const opaque = shapes.find((shape) => !shape.role && !shape.isGlass);
  return opaque && !opaque.isStatic ? opaque : (shapes.find((shape) => !shape.isGlass) ?? shapes[0]);
}

/** @type {(shape: Shape, origin: Vec, direction: Vec, tolerance: number, camera: Camera) => number} In its frame. */
function distanceTo(shape, origin, direction, tolerance, { isFlat }) {
  const { mesh } = shape;
  if (mesh.form === Form.PLANE) {
    const isHit = isFlat ? origin[1] < 0 : origin[1] > 0 && direction[1] < 0;
    return isHit ? (isFlat ? 0 : -origin[1] / direction[1]) : Infinity;
  }
  if (norm(cross(origin, direction)) > shape.radius + tolerance) return Infinity;
  if (shape.radius < 2 * tolerance && dot(origin, direction) < 0) return norm(origin) - shape.radius;
  for (let at = 0; isFlat && !mesh.triangles.length && at < mesh.lines.length; at += 2) {
    const [from, to] = [0, 1].map((end) => stretched(vertexOf(mesh, mesh.lines[at + end]), shape.scale));
    if (distanceToLine([origin[0], origin[1], 0], from, to) < tolerance) return 0;
  }
  return distanceToFaces(shape, origin, direction);
}

/** @type {(shape: Shape, origin: Vec, direction: Vec) => number} In the shape's frame. */
function distanceToFaces({ mesh, scale }, origin, direction) {
  let nearest = Infinity;
  for (let at = 0; at < mesh.triangles.length; at += 3) {
    const corners = [0, 1, 2].map((corner) => stretched(vertexOf(mesh, mesh.triangles[at + corner]), scale));
    nearest = Math.min(nearest, distanceToTriangle(origin, direction, corners));
  }
  return nearest;
}

/** @type {(stage: Stage, eye: Vec | undefined) => void} Makes glass of each wall that hides many dynamic bodies. */
export function findGlass(stage, eye) {
  const dynamic = stage.tables.body.rows().filter((row) => stage.typeOf(row) === BodyType.DYNAMIC);
  const stride = Math.ceil(dynamic.length / 40);
  const samples = dynamic.filter((_, at) => at % stride === 0).map((row) => stage.poses[row].position);
  for (const shape of stage.shapes) {
    const isWall = stage.typeOf(shape.body) !== BodyType.DYNAMIC && !shape.role && shape.mesh.form !== Form.PLANE;
    shape.isGlass = false;
    if (!eye || !isWall || shape.mesh.triangles.length > 3 * MOST_GLASS_TRIANGLES) continue;
    const from = localized(shape, eye);
    /** @type {(sample: Vec) => boolean} */
    const isHidden = (sample) => {
      const ray = subtract(sample, eye);
      const along = dot(subtract(shape.position, eye), ray) / dot(ray, ray);
      if (norm(subtract(add(eye, ray, along), shape.position)) > shape.radius) return false;
      const path = unrotate(shape.rotation, ray);
      return entersBox(from, path, shape.box) && distanceToFaces(shape, from, path) < 1;
    };
    shape.isGlass = samples.filter(isHidden).length > samples.length * (shape.mesh.form === Form.SURFACE ? 0.6 : 0.2);
  }
}
