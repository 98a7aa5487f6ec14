// The eye: it circles a target in 3D, and looks straight at the plane in 2D.

/** @import { Box, Quat, Vec } from "./math.js" */
/** @import { Recording, View } from "./reader.js" */
import {
  about,
  add,
  centerOf,
  clamp,
  compose,
  cornersOf,
  mixedBox,
  norm,
  rotate,
  subtract,
  unit,
  unrotate,
} from "./math.js";

/** The tangent of half the vertical field of view. */
const LENS = 0.3;
/** The share of the view that is filled by what it is fitted to. */
const FILL = 0.88;
/** The share of the view within which what is followed moves freely. */
const LEASH = 0.7;
/** On a screen narrower than this (px), a view closes in on its subject, by at most that share. */
const ROOMY = 750;
const CLOSEST = 0.55;
const STEEPEST = 1.55;

export class Camera {
  /** @param {Recording} recording */
  constructor({ isFlat, upright, angles, metre }) {
    this.isFlat = isFlat;
    this.metre = metre;
    this.upright = upright;
    this.up = rotate(upright, [0, 1, 0]);
    this.target = [0, 0, 0];
    this.distance = 10 * metre;
    this.turn = isFlat ? 0 : angles[0];
    this.elevation = isFlat ? 0 : angles[1];
    /** In CSS pixels. */
    this.width = this.height = 1;
  }

  /** @returns {number[]} The target, the distance and the two angles, to within a fraction of a pixel. */
  get numbers() {
    const decimals = clamp(Math.ceil(-Math.log10(this.distance)) + 4, 0, 20);
    const lengths = [...this.target, this.distance].map((length) => length.toFixed(decimals));
    return [...lengths, this.turn.toFixed(4), this.elevation.toFixed(4)].map(Number);
  }

  set numbers([x, y, z, distance, turn, elevation]) {
    this.target = [x, y, this.isFlat ? 0 : z].map((place) => clamp(place, -1e12, 1e12));
    this.distance = clamp(distance, 1e-3 * this.metre, 1e8 * this.metre);
    if (!this.isFlat) [this.turn, this.elevation] = [turn, clamp(elevation, -STEEPEST, STEEPEST)];
  }

  /** @returns {Quat} From the eye's frame, which looks along -z, to the world's. */
  get rotation() {
    return compose(this.upright, compose(about([0, 1, 0], this.turn), about([1, 0, 0], -this.elevation)));
  }

  /** @returns {Vec} */
  get eye() {
    return add(this.target, rotate(this.rotation, [0, 0, this.distance]));
  }

  /** @returns {number} The length of a pixel at the target. */
  get pixel() {
    return (2 * LENS * this.distance) / this.height;
  }

  /** @type {(point: Vec) => number} The length of a pixel there. */
  pixelAt(point) {
    return this.isFlat ? this.pixel : (this.pixel * norm(subtract(point, this.eye))) / this.distance;
  }

  /** @returns {number} Between the lines of the grid. */
  get spacing() {
    return this.metre * 10 ** Math.ceil(Math.log10((18 * this.pixel) / this.metre));
  }

  /** @type {(view: View) => Box} As much of it as suits the screen. */
  boxOf({ bounds, subject }) {
    return mixedBox(bounds, subject, clamp(1 - Math.min(this.width, 1.6 * this.height) / ROOMY, 0, CLOSEST));
  }

  /** @type {(box: Box) => void} */
  fit(box) {
    if (this.isFlat) box = { min: [box.min[0], box.min[1], 0], max: [box.max[0], box.max[1], 0] };
    this.target = centerOf(box);
    const corners = cornersOf(box).map((corner) => unrotate(this.rotation, subtract(corner, this.target)));
    // Along each axis of the screen, slide the two sides of the view in until each touches a corner.
    const [across, upward] = [this.width / this.height, 1].map((aspect, axis) => {
      const slope = FILL * LENS * aspect;
      const [low, high] = [-1, 1].map((side) => Math.max(...corners.map((at) => side * at[axis] + slope * at[2])));
      return { shift: (high - low) / 2, distance: (high + low) / 2 / slope };
    });
    this.target = add(this.target, rotate(this.rotation, [across.shift, upward.shift, 0]));
    this.distance = Math.max(across.distance, upward.distance, 0.01 * this.metre);
  }

  /** @type {(x: number, y: number) => Vec} From the target to what lies level with it at this pixel. */
  offsetAt(x, y) {
    return rotate(this.rotation, [(x - this.width / 2) * this.pixel, (this.height / 2 - y) * this.pixel, 0]);
  }

  /** @type {(x: number, y: number) => [Vec, Vec]} The origin and unit direction of the ray through a pixel. */
  ray(x, y) {
    const point = add(this.target, this.offsetAt(x, y));
    const ahead = rotate(this.rotation, [0, 0, -1]);
    return this.isFlat ? [subtract(point, ahead), ahead] : [this.eye, unit(subtract(point, this.eye))];
  }

  /** @type {(point: Vec) => Vec | undefined} Its pixel, unless it is behind the eye. */
  project(point) {
    const [x, y, z] = unrotate(this.rotation, subtract(point, this.target));
    const pixel = this.pixel * (this.isFlat ? 1 : 1 - z / this.distance);
    return pixel > this.pixel / 50 ? [this.width / 2 + x / pixel, this.height / 2 - y / pixel, 0] : undefined;
  }

  /** @type {(point: Vec) => boolean} */
  shows(point) {
    const pixel = this.project(point);
    return !!pixel && pixel[0] >= 0 && pixel[0] <= this.width && pixel[1] >= 0 && pixel[1] <= this.height;
  }

  /** @type {(point: Vec) => boolean} Pans as little as it must, or to the point if it is lost. Gives whether it did. */
  keepInView(point) {
    const offset = unrotate(this.rotation, subtract(point, this.target));
    const room = [this.width * this.pixel, this.height * this.pixel, this.distance].map((size) => (LEASH * size) / 2);
    const excess = this.shows(point) ? offset.map((far, axis) => far - clamp(far, -room[axis], room[axis])) : offset;
    this.target = add(this.target, rotate(this.rotation, excess));
    return norm(excess) > 0;
  }

  /** @type {(right: number, down: number) => void} */
  pan(right, down) {
    this.target = add(this.target, rotate(this.rotation, [-right, down, 0]), this.pixel);
  }

  /** @type {(right: number, down: number) => void} */
  orbit(right, down) {
    this.turn -= right * 0.007;
    this.elevation = clamp(this.elevation + down * 0.007, -STEEPEST, STEEPEST);
  }

  /** @type {(factor: number, x: number, y: number) => void} What is at this pixel stays there. */
  zoom(factor, x, y) {
    const point = add(this.target, this.offsetAt(x, y));
    this.distance = clamp(this.distance * factor, 1e-3 * this.metre, 1e8 * this.metre);
    this.target = subtract(point, this.offsetAt(x, y));
  }

  /** @returns {number[]} From offsets from the target to clip space. */
  projection() {
    const { distance } = this,
      zoom = [this.height / this.width / LENS, 1 / LENS];
    if (this.isFlat) return projectionOf(this.rotation, zoom, [0, 0], [0, distance]);
    const near = distance / 50,
      far = distance * 500,
      slope = (far + near) / (far - near);
    return projectionOf(
      this.rotation,
      zoom,
      [-slope, slope * distance - (2 * far * near) / (far - near)],
      [-1, distance],
    );
  }
}

/**
 * A matrix by columns. In the frame that `rotation` gives, it scales x and y, and makes depth and w from z.
 * Each of those two is given as a slope and an offset.
 * @type {(rotation: Quat, zoom: number[], depth: number[], w: number[]) => number[]}
 */
export function projectionOf(rotation, zoom, depth, w) {
  const columns = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ].map((axis) => unrotate(rotation, axis));
  return [...columns.flatMap(([x, y, z]) => [x * zoom[0], y * zoom[1], z * depth[0], z * w[0]]), 0, 0, depth[1], w[1]];
}
