// @ts-check
// The lines and dots that are drawn over the shapes, and in 2D the grid under them.

/** @typedef {{color: number[], lines: number[], dots: number[], dotSize: number}} Markers offsets from the target */

/** @type {(list: number[], point: Vec, camera: Camera) => void} */
function put(list, point, { target }) {
  list.push(point[0] - target[0], point[1] - target[1], point[2] - target[2]);
}

/** @type {(camera: Camera, spacing: number, opacity: number) => Markers} */
function gridMarkers(camera, spacing, opacity) {
  const half = [camera.width, camera.height].map((pixels) => (pixels * camera.pixel) / 2),
    lines = [];
  for (const axis of [0, 1]) {
    const first = Math.ceil((camera.target[axis] - half[axis]) / spacing) * spacing - camera.target[axis];
    for (let at = first; at < half[axis]; at += spacing) {
      lines.push(...(axis ? [-half[0], at, 0, half[0], at, 0] : [at, -half[1], 0, at, half[1], 0]));
    }
  }
  return { color: [0.6, 0.7, 0.9, opacity], lines, dots: [], dotSize: 0 };
}

/** @type {(stage: Stage, camera: Camera, body: number, color: Vec) => Markers} Finds a body that looks small. */
function ringMarkers(stage, camera, body, color) {
  const boxes = stage.shapes.filter((shape) => shape.body === body).map(boundsOf),
    { position } = stage.poses[body];
  const { min, max } = boxes.reduce(union, boxes[0] ?? { min: position, max: position }),
    center = scaled(add(min, max), 0.5);
  const pixel = camera.pixelAt(center),
    { rotation } = camera;
  /** @type {number[]} */
  const dots = [];
  for (let angle = 0; norm(subtract(max, min)) < 24 * pixel && angle < 2 * Math.PI; angle += 0.04) {
    put(dots, add(center, rotate(rotation, [Math.cos(angle), Math.sin(angle), 0]), 22 * pixel), camera);
  }
  return { color: [...color, 1], lines: [], dots, dotSize: 2.5 };
}

/** @type {(stage: Stage, camera: Camera) => Markers} The anchors, what joins them, and the arms from dynamic bodies. */
function jointMarkers(stage, camera) {
  const { joints } = stage,
    { metre } = stage.recording,
    unit = UNITS.position * metre;
  const dotSize = clamp((0.12 * metre) / camera.pixel, 1.5, 6);
  /** @type {Markers} */
  const markers = { color: [0.91, 0.93, 0.97, clamp(dotSize / 5, 0.4, 0.85)], lines: [], dots: [], dotSize };
  /** @type {(from: Vec, to: Vec) => void} */
  const line = (from, to) => [from, to].forEach((end) => put(markers.lines, end, camera));
  for (const row of joints.rows()) {
    const [first, second] = [0, 1].map((side) => {
      const body = joints.get(row, JOINT.bodies + side);
      const anchor = stage.place(body, joints.vector(row, JOINT.anchors + 3 * side, unit));
      put(markers.dots, anchor, camera);
      if (stage.typeOf(body) === BodyType.DYNAMIC) line(stage.poses[body].position, anchor);
      if (joints.get(row, JOINT.kind) !== PULLEY) return anchor;
      const sheave = joints.vector(row, JOINT.sheaves + 3 * side, unit);
      line(anchor, sheave);
      return sheave;
    });
    line(first, second);
  }
  return markers;
}

/** @type {(stage: Stage, body: number | undefined) => number[]} The rows of one body's contacts, or else of all. */
function contactsOf({ contacts }, body) {
  const rows = contacts.rows();
  if (body === undefined) return rows;
  return rows.filter(
    (row) => contacts.get(row, CONTACT.bodies) === body || contacts.get(row, CONTACT.bodies + 1) === body,
  );
}

/** @type {(stage: Stage, camera: Camera, rows: number[]) => Markers} Each point, and its normal. */
function contactMarkers(stage, camera, rows) {
  const { contacts } = stage,
    { metre } = stage.recording,
    length = clamp((0.25 * metre) / camera.pixel, 3, 14);
  /** @type {Markers} */
  const markers = { color: [0.35, 1, 0.9, 0.9], lines: [], dots: [], dotSize: length / 2.5 };
  for (const row of rows) {
    const { position } = stage.poses[contacts.get(row, CONTACT.bodies)];
    const point = add(position, contacts.vector(row, CONTACT.offset, UNITS.offset * metre));
    put(markers.dots, point, camera);
    put(markers.lines, point, camera);
    put(markers.lines, add(point, contacts.vector(row, CONTACT.normal, UNITS.normal), length * camera.pixel), camera);
  }
  return markers;
}
