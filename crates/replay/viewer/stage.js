// @ts-check
// Where everything is at the moment on show, and which body lies under a ray.

/** Frames that are more steps apart than this are not blended, since the path between them is unknown. */
const LONGEST_BLEND = 16;
/** Larger meshes are too slow to test for whether they are in the way. */
const MOST_GLASS_TRIANGLES = 600;

/** @typedef {{position: Vec, rotation: Quat}} Pose */
/**
 * @typedef {object} Shape
 * @property {Mesh} mesh
 * @property {number} body its row
 * @property {number} role
 * @property {Vec} color
 * @property {Vec} scale
 * @property {Box} box in its own frame
 * @property {number} radius about its own origin
 * @property {Pose} local
 * @property {Vec} position
 * @property {Quat} rotation
 * @property {boolean} isGlass it would hide the dynamic bodies, and so is seen through
 */

class Stage {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.stream = new DeltaStream(recording.frames);
    const [bodies, shapes, joints, contacts] = emptyTables(-2);
    this.bodies = bodies;
    this.shapeTable = shapes;
    this.joints = joints;
    this.contacts = contacts;
    /** @type {Pose[]} By row. */
    this.poses = [];
    /** @type {Shape[]} Static ones first, and those with one mesh together. */
    this.shapes = [];
  }

  /** @type {(index: number, share: number) => void} Shows a frame, and `share` of the way to the next. */
  show(index, share) {
    const [bodies, shapes, joints, contacts] = this.stream.frame(index).tables,
      { frames, metre } = this.recording;
    const isBlended = share > 0 && frames[index + 1].step - frames[index].step <= LONGEST_BLEND;
    const next = isBlended ? this.stream.frame(index + 1).tables[0] : bodies;
    const hasNewShapes = shapes.version !== this.shapeTable.version;
    [this.bodies, this.shapeTable, this.joints, this.contacts] = [bodies, shapes, joints, contacts];
    if (hasNewShapes) this.shapes = this.readShapes();

    for (const row of bodies.rows()) {
      const lasts = next.get(row, 0) && [BODY.id, BODY.id + 1].every((id) => next.get(row, id) === bodies.get(row, id));
      const later = lasts ? next : bodies,
        unit = UNITS.position * metre;
      const position = bodies.vector(row, BODY.position, unit * (1 - share));
      this.poses[row] = {
        position: add(position, later.vector(row, BODY.position, unit * share)),
        rotation: blend(bodies.rotation(row, BODY.rotation), later.rotation(row, BODY.rotation), share),
      };
    }
    for (const shape of this.shapes) {
      shape.position = this.place(shape.body, shape.local.position);
      shape.rotation = compose(this.poses[shape.body].rotation, shape.local.rotation);
    }
  }

  /** @returns {Shape[]} */
  readShapes() {
    const table = this.shapeTable;
    /** @type {(row: number) => number} */
    const rank = (row) =>
      table.get(row, SHAPE.mesh) - (this.typeOf(table.get(row, SHAPE.body)) === BodyType.STATIC ? 2 ** 32 : 0);
    return table
      .rows()
      .sort((a, b) => rank(a) - rank(b))
      .map((row) => {
        const mesh = /** @type {Mesh} */ (this.recording.meshes.get(table.get(row, SHAPE.mesh)));
        const scale = table.floats(row, SHAPE.scale, 3),
          bits = table.get(row, SHAPE.color);
        const box = { min: stretched(mesh.box.min, scale), max: stretched(mesh.box.max, scale) };
        const local = {
          position: table.floats(row, SHAPE.position, 3),
          rotation: table.floats(row, SHAPE.rotation, 4),
        };
        const radius = norm(box.max.map((most, axis) => Math.max(most, -box.min[axis])));
        const color = [bits >> 16, (bits >> 8) & 255, bits & 255].map((channel) => channel / 255);
        const body = table.get(row, SHAPE.body),
          role = table.get(row, SHAPE.role),
          { position, rotation } = local;
        return { mesh, body, role, color, scale, box, radius, local, position, rotation, isGlass: false };
      });
  }

  /** @type {(row: number, point: Vec) => Vec} A point of a body, in the world. */
  place(row, point) {
    return add(this.poses[row].position, rotate(this.poses[row].rotation, point));
  }

  /** @type {(row: number) => number} */
  typeOf(row) {
    return this.bodies.get(row, BODY.type);
  }

  /** @type {(row: number) => string} */
  idOf(row) {
    return bodyId(this.bodies.get(row, BODY.id), this.bodies.get(row, BODY.id + 1));
  }

  /** @type {(id: string | undefined) => number | undefined} */
  rowOf(id) {
    if (!id) return undefined;
    const [index, generation] = id.split(/[ v]/).slice(1).map(Number),
      { bodies } = this;
    return bodies
      .rows()
      .find((row) => bodies.get(row, BODY.id) === index && bodies.get(row, BODY.id + 1) === generation);
  }

  /** @returns {Box} Around what can move and the static shapes near that, or the nearest part of a vast one. */
  subject() {
    const { metre } = this.recording,
      bounded = this.shapes.filter((shape) => shape.mesh.form !== Form.PLANE);
    const boxes = bounded.map(boundsOf),
      moving = boxes.filter((_, at) => this.typeOf(bounded[at].body) !== BodyType.STATIC);
    if (!moving.length) return boxes.reduce(union, boxes[0] ?? grown({ min: [0, 0, 0], max: [0, 0, 0] }, metre));
    const core = moving.reduce(union),
      size = Math.max(...subtract(core.max, core.min)) / 2;
    const near = grown(core, size + 12 * metre),
      close = grown(core, 0.2 * size + metre);
    /** @type {(box: Box) => boolean} */
    const isNear = ({ min, max }) => min.every((least, axis) => least >= near.min[axis] && max[axis] <= near.max[axis]);
    const parts = boxes.map((box) => (isNear(box) ? box : intersection(box, close)));
    return parts.filter(({ min, max }) => min.every((least, axis) => least <= max[axis])).reduce(union, core);
  }

  /** @type {(eye: Vec | undefined) => void} Makes glass of each wall that hides many of the dynamic bodies. */
  findGlass(eye) {
    const dynamic = this.bodies.rows().filter((row) => this.typeOf(row) === BodyType.DYNAMIC);
    const stride = Math.ceil(dynamic.length / 40);
    const samples = dynamic.filter((_, at) => at % stride === 0).map((row) => this.poses[row].position);
    for (const shape of this.shapes) {
      const isWall = this.typeOf(shape.body) !== BodyType.DYNAMIC && !shape.role && shape.mesh.form !== Form.PLANE;
      shape.isGlass = false;
      if (!eye || !isWall || shape.mesh.triangles.length > 3 * MOST_GLASS_TRIANGLES) continue;
      const from = localized(shape, eye);
      /** @type {(sample: Vec) => boolean} */
      const isHidden = (sample) => {
        const ray = subtract(sample, eye),
          along = dot(subtract(shape.position, eye), ray) / dot(ray, ray);
        if (norm(subtract(add(eye, ray, along), shape.position)) > shape.radius) return false;
        const path = unrotate(shape.rotation, ray);
        return entersBox(from, path, shape.box) && distanceToShape(shape, from, path) < 1;
      };
      shape.isGlass = samples.filter(isHidden).length > samples.length * (shape.mesh.form === Form.SURFACE ? 0.6 : 0.2);
    }
  }

  /**
   * The row of the body that is seen on a ray. A fluid or a sensor yields to any but a static one behind it.
   * @type {(origin: Vec, direction: Vec, tolerance: number) => number | undefined}
   */
  pick(origin, direction, tolerance) {
    const hits = this.shapes.flatMap((shape, order) => {
      const distance = this.distanceTo(shape, localized(shape, origin), unrotate(shape.rotation, direction), tolerance);
      const layer = shape.role ? -Infinity : -order;
      return distance < Infinity ? [{ shape, distance: this.recording.isFlat ? layer : distance }] : [];
    });
    const shapes = hits.sort((a, b) => a.distance - b.distance).map((hit) => hit.shape);
    const opaque = shapes.find((shape) => !shape.role && !shape.isGlass);
    if (opaque && this.typeOf(opaque.body) !== BodyType.STATIC) return opaque.body;
    return (shapes.find((shape) => !shape.isGlass) ?? shapes[0])?.body;
  }

  /** @type {(shape: Shape, origin: Vec, direction: Vec, tolerance: number) => number} In the shape's frame. */
  distanceTo(shape, origin, direction, tolerance) {
    const { mesh } = shape,
      { isFlat } = this.recording;
    if (mesh.form === Form.PLANE) {
      const isHit = isFlat ? origin[1] < 0 : origin[1] > 0 && direction[1] < 0;
      return isHit ? (isFlat ? 0 : -origin[1] / direction[1]) : Infinity;
    }
    if (norm(cross(origin, direction)) > shape.radius + tolerance) return Infinity;
    for (let at = 0; isFlat && at < mesh.lines.length; at += 2) {
      const [from, to] = [0, 1].map((end) => stretched(vertexOf(mesh, mesh.lines[at + end]), shape.scale));
      if (!mesh.triangles.length && distanceToLine([origin[0], origin[1], 0], from, to) < tolerance) return 0;
    }
    return distanceToShape(shape, origin, direction);
  }
}

/** @type {(pose: Pose, point: Vec) => Vec} */
const localized = (pose, point) => unrotate(pose.rotation, subtract(point, pose.position));

/** @type {(shape: Shape) => Box} */
function boundsOf({ box, position, rotation, mesh }) {
  const center = add(position, rotate(rotation, scaled(add(box.min, box.max), 0.5)));
  const half = scaled(subtract(box.max, box.min), 0.5);
  const arms = [
    [half[0], 0, 0],
    [0, half[1], 0],
    [0, 0, half[2]],
  ].map((arm) => rotate(rotation, arm).map(Math.abs));
  const reach = mesh.form === Form.BALL ? half : add(add(arms[0], arms[1]), arms[2]);
  return { min: subtract(center, reach), max: add(center, reach) };
}

/** @type {(shape: Shape, origin: Vec, direction: Vec) => number} In the shape's frame. */
function distanceToShape({ mesh, scale }, origin, direction) {
  let nearest = Infinity;
  for (let at = 0; at < mesh.triangles.length; at += 3) {
    const corners = [0, 1, 2].map((corner) => stretched(vertexOf(mesh, mesh.triangles[at + corner]), scale));
    nearest = Math.min(nearest, distanceToTriangle(origin, direction, corners));
  }
  return nearest;
}
