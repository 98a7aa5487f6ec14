// @ts-check
// The eye: it circles a target in 3D, and looks straight at the plane in 2D.

/** The tangent of half the vertical field of view. */
const LENS = 0.3;
/** The share of the view that is filled by what it is fitted to. */
const FILL = 0.88;

class Camera {
  /** @param {Recording} recording */
  constructor({ isFlat, up, metre }) {
    this.isFlat = isFlat;
    this.metre = metre;
    this.up = up;
    /** Turns y to `up`, which is y or else along z. */
    this.upright = about([1, 0, 0], (up[2] * Math.PI) / 2);
    this.target = [0, 0, 0];
    this.distance = 10 * metre;
    this.turn = isFlat ? 0 : 0.56;
    this.elevation = isFlat ? 0 : 0.42;
    /** In CSS pixels. */
    this.width = this.height = 1;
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

  /** @type {(box: Box) => void} */
  fit(box) {
    this.target = scaled(add(box.min, box.max), 0.5);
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
    return this.isFlat ? [add(point, [0, 0, 1]), [0, 0, -1]] : [this.eye, unit(subtract(point, this.eye))];
  }

  /** @type {(right: number, down: number) => void} */
  pan(right, down) {
    this.target = add(this.target, rotate(this.rotation, [-right, down, 0]), this.pixel);
  }

  /** @type {(right: number, down: number) => void} */
  orbit(right, down) {
    this.turn -= right * 0.007;
    this.elevation = clamp(this.elevation + down * 0.007, -1.55, 1.55);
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
function projectionOf(rotation, zoom, depth, w) {
  const columns = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ].map((axis) => unrotate(rotation, axis));
  return [...columns.flatMap(([x, y, z]) => [x * zoom[0], y * zoom[1], z * depth[0], z * w[0]]), 0, 0, depth[1], w[1]];
}
