// The many thin lines and dots that the GPU draws over the shapes, and in 2D the grid under them.

/** @import { Camera } from "./camera.js" */
/** @import { Vec } from "./math.js" */
/** @import { Stage } from "./stage.js" */
import { add, clamp, unit } from "./math.js";
import { BodyType, CONTACT } from "./tables.js";

/** @typedef {{color: number[], lines: number[], dots: number[], dotSize: number}} Markers offsets from the target */

/** @type {(list: number[], point: Vec, camera: Camera) => void} */
function put(list, point, { target }) {
  list.push(point[0] - target[0], point[1] - target[1], point[2] - target[2]);
}

/** @type {(camera: Camera, spacing: number, color: number[]) => Markers} */
export function gridMarkers(camera, spacing, color) {
  const [half, lines] = [(Math.hypot(camera.width, camera.height) * camera.pixel) / 2, /** @type {number[]} */ ([])];
  for (const axis of [0, 1]) {
    const first = Math.ceil((camera.target[axis] - half) / spacing) * spacing - camera.target[axis];
    for (let line = 0; line < (2 * half) / spacing; line++) {
      const at = first + line * spacing;
      lines.push(...(axis ? [-half, at, 0, half, at, 0] : [at, -half, 0, at, half, 0]));
    }
  }
  return { color, lines, dots: [], dotSize: 0 };
}

/** @type {(stage: Stage, camera: Camera, rows: number[], color: Vec) => Markers} With the arms from dynamic bodies. */
export function jointMarkers(stage, camera, rows, color) {
  const dotSize = clamp((0.12 * stage.recording.metre) / camera.pixel, 1.5, 6);
  /** @type {Markers} */
  const markers = { color: [...color, clamp(dotSize / 5, 0.4, 0.85)], lines: [], dots: [], dotSize };
  /** @type {(from: Vec, to: Vec) => void} */
  const line = (from, to) => [from, to].forEach((end) => put(markers.lines, end, camera));
  for (const row of rows) {
    const path = stage.pathOf(row);
    path.slice(1).forEach((end, at) => line(path[at], end));
    stage.bodiesOfJoint(row).forEach((body, side) => {
      const anchor = path[side * (path.length - 1)];
      put(markers.dots, anchor, camera);
      if (stage.typeOf(body) === BodyType.DYNAMIC) line(stage.poses[body].position, anchor);
    });
  }
  return markers;
}

/** @type {(stage: Stage, camera: Camera, rows: number[], color: Vec) => Markers} Each point, and its normal. */
export function contactMarkers(stage, camera, rows, color) {
  const length = clamp((0.3 * stage.recording.metre) / camera.pixel, 3, 14);
  /** @type {Markers} */
  const markers = { color: [...color, 1], lines: [], dots: [], dotSize: length / 2.2 };
  for (const row of rows) {
    const [point, normal] = [stage.pointOf(row), unit(stage.tables.contact.vector(row, CONTACT.normal, 1))];
    put(markers.dots, point, camera);
    put(markers.lines, point, camera);
    put(markers.lines, add(point, normal, length * camera.pixel), camera);
  }
  return markers;
}
