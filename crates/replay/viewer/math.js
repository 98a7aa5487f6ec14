// Vectors and quaternions as plain arrays.

/** @typedef {number[]} Vec x, y and z */
/** @typedef {number[]} Quat x, y, z and w */
/** @typedef {{min: Vec, max: Vec}} Box */

/** @type {(a: Vec, b: Vec, times?: number) => Vec} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
/** @type {(a: Vec, b: Vec) => Vec} */
export const subtract = (a, b) => add(a, b, -1);
/** @type {(a: Vec, by: number) => Vec} */
export const scaled = (a, by) => [a[0] * by, a[1] * by, a[2] * by];
/** @type {(a: Vec, b: Vec) => Vec} */
export const stretched = (a, b) => [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vec) => number} */
export const norm = (a) => Math.sqrt(dot(a, a));
/** @type {(a: Vec) => Vec} */
export const unit = (a) => scaled(a, 1 / (norm(a) || 1));
/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(q: Quat, v: Vec) => Vec} */
export function rotate(q, v) {
  const x = 2 * (q[1] * v[2] - q[2] * v[1]),
    y = 2 * (q[2] * v[0] - q[0] * v[2]),
    z = 2 * (q[0] * v[1] - q[1] * v[0]);
  return [
    v[0] + q[3] * x + q[1] * z - q[2] * y,
    v[1] + q[3] * y + q[2] * x - q[0] * z,
    v[2] + q[3] * z + q[0] * y - q[1] * x,
  ];
}

/** @type {(q: Quat, v: Vec) => Vec} */
export const unrotate = (q, v) => rotate([q[0], q[1], q[2], -q[3]], v);

/** @type {(a: Quat, b: Quat) => Quat} `b` and then `a` */
export const compose = (a, b) => [
  a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
  a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
  a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
  a[3] * b[3] - dot(a, b),
];

/** @type {(axis: Vec, angle: number) => Quat} */
export const about = (axis, angle) => [...scaled(axis, Math.sin(angle / 2)), Math.cos(angle / 2)];

/** @type {(a: Quat, b: Quat, share: number) => Quat} The shorter way round, and of unit length. */
export function blend(a, b, share) {
  const p = 1 - share,
    q = dot(a, b) + a[3] * b[3] < 0 ? -share : share;
  const x = a[0] * p + b[0] * q,
    y = a[1] * p + b[1] * q,
    z = a[2] * p + b[2] * q,
    w = a[3] * p + b[3] * q;
  const size = Math.sqrt(x * x + y * y + z * z + w * w) || 1;
  return [x / size, y / size, z / size, w / size];
}

/** @type {(a: Box, b: Box) => Box} */
export const union = (a, b) => ({
  min: a.min.map((value, axis) => Math.min(value, b.min[axis])),
  max: a.max.map((value, axis) => Math.max(value, b.max[axis])),
});

/** @type {(a: Vec, b: Vec, share: number) => Vec} */
export const mixed = (a, b, share) => add(scaled(a, 1 - share), b, share);

/** @type {(a: Box, b: Box, share: number) => Box} */
export const mixedBox = (a, b, share) => ({ min: mixed(a.min, b.min, share), max: mixed(a.max, b.max, share) });

/** @type {(box: Box) => Vec} */
export const centerOf = (box) => scaled(add(box.min, box.max), 0.5);

/** @type {(pose: {position: Vec, rotation: Quat}, point: Vec) => Vec} A point of the world, in a pose's frame. */
export const localized = (pose, point) => unrotate(pose.rotation, subtract(point, pose.position));

/** @type {(box: Box, by: number) => Box} */
export const grown = (box, by) => ({ min: add(box.min, [1, 1, 1], -by), max: add(box.max, [1, 1, 1], by) });

/** @type {(box: Box) => Vec[]} */
export const cornersOf = (box) =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? box.max : box.min)[axis]));

/** @type {(origin: Vec, direction: Vec, box: Box) => boolean} Whether it does within one length of `direction`. */
export function entersBox(origin, direction, box) {
  let entry = 0,
    exit = 1;
  for (let axis = 0; axis < 3; axis++) {
    const low = (box.min[axis] - origin[axis]) / direction[axis],
      high = (box.max[axis] - origin[axis]) / direction[axis];
    entry = Math.max(entry, Math.min(low, high));
    exit = Math.min(exit, Math.max(low, high));
  }
  return entry <= exit;
}

/** @type {(origin: Vec, direction: Vec, corners: Vec[]) => number} In lengths of `direction`; infinite for a miss. */
export function distanceToTriangle(origin, direction, [a, b, c]) {
  const normal = cross(subtract(b, a), subtract(c, a));
  const distance = dot(subtract(a, origin), normal) / dot(direction, normal);
  const point = add(origin, direction, distance);
  /** @type {(from: Vec, to: Vec) => boolean} */
  const isInside = (from, to) => dot(cross(subtract(to, from), subtract(point, from)), normal) >= 0;
  return distance > 0 && isInside(a, b) && isInside(b, c) && isInside(c, a) ? distance : Infinity;
}

/** @type {(point: Vec, from: Vec, to: Vec) => number} */
export function distanceToLine(point, from, to) {
  const along = subtract(to, from),
    offset = subtract(point, from);
  return norm(add(offset, along, -clamp(dot(offset, along) / (dot(along, along) || 1), 0, 1)));
}
