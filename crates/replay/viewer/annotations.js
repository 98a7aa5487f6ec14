// The few bold things that are drawn over the view: rings and names, the selection's path, forces, and the axes.

/** @import { Camera } from "./camera.js" */
/** @import { Vec } from "./math.js" */
/** @import { Thing } from "./reader.js" */
/** @import { Stage } from "./stage.js" */
import { byId, canvasById, element, freshContext, themed } from "./dom.js";
import { textOf } from "./history.js";
import { add, centerOf, clamp, norm, scaled, subtract, unit, unrotate } from "./math.js";
import { BodyType, CONTACT, JOINT, PAIR, pairsOf, rowOf, shapeTest, shapesOfPair, sortOf } from "./tables.js";

const MOST_RINGS = 24;
const MOST_ARROWS = 300;
const MOST_ARROW_LABELS = 4;
const MOST_PATH_POINTS = 2000;
/** What is larger than this radius needs no ring to be found (px). */
const LARGEST_RING = 60;
const SMALLEST_RING = 13;
/** What is smaller than this across is easy to miss (px). */
const SPECK = 14;
const MOST_LOCATED = 4;
/** A label's height, a letter's mean width, and the style sheet's limit on its width (px). */
const LABEL = { height: 19, letter: 7, widest: 170 };

/** @typedef {{point: Vec, direction: Vec, size: number, text: string}} Force */

/** @type {(stage: Stage, selection: Thing[], showsAll: boolean) => Force[]} Those on the selection, or else all. */
function forcesOf(stage, selection, showsAll) {
  const { tables, quantities } = stage;
  const isOwn = shapeTest(tables, selection.filter((thing) => !stage.isStatic(thing)).slice(0, 1));
  const isDynamic = (/** @type {number} */ body) => stage.typeOf(body) === BodyType.DYNAMIC;
  /** @type {(sort: string, row: number, point: Vec, direction: Vec) => Force[]} */
  const force = (sort, row, point, direction) =>
    quantities[sort].flatMap((quantity) => {
      const [size] = quantity.label === "force" ? quantity.read(tables[sort], row) : [0];
      return size ? [{ point, direction: unit(direction), size, text: textOf(quantity, [size]) }] : [];
    });

  /** @type {Map<number, Vec[]>} Each pair's points. */
  const points = new Map((showsAll ? tables.pair.rows() : pairsOf(tables, selection)).map((row) => [row, []]));
  for (const row of points.size ? tables.contact.rows() : []) {
    points.get(tables.contact.get(row, CONTACT.pair) - 1)?.push(stage.pointOf(row));
  }
  const pressing = [...points].flatMap(([row, own]) => {
    const [first, second] = shapesOfPair(tables, row);
    const sign = isOwn(second) || (!isOwn(first) && !isDynamic(stage.bodyOfShape(first))) ? -1 : 1;
    const mean = own.reduce((sum, point) => add(sum, point, 1 / own.length), [0, 0, 0]);
    const point = own.length ? mean : stage.placeOnPair(row, tables.pair.vector(row, PAIR.centroid, 1));
    return force("pair", row, point, tables.pair.vector(row, PAIR.direction, sign));
  });

  const [body, joint] = ["body", "joint"].map((sort) =>
    selection.length === 1 && sortOf(selection[0]) === sort ? rowOf(tables, selection[0]) : undefined,
  );
  const holding = (showsAll || selection.length ? tables.joint.rows() : []).flatMap((row) => {
    const bodies = stage.bodiesOfJoint(row);
    if (!showsAll && row !== joint && !bodies.includes(body ?? -1)) return [];
    const isOnFirst = bodies[0] === body || (bodies[1] !== body && !isDynamic(bodies[1]));
    const path = stage.pathOf(row);
    const direction = tables.joint.vector(row, JOINT.direction, isOnFirst ? -1 : 1);
    return force("joint", row, path[isOnFirst ? 0 : path.length - 1], direction);
  });
  return [...pressing, ...holding].sort((a, b) => b.size - a.size).slice(0, MOST_ARROWS);
}

class Sheet {
  /** @param {Camera} camera */
  constructor(camera) {
    this.camera = camera;
    this.context = freshContext(canvasById("annotations"));
    this.context.lineCap = this.context.lineJoin = "round";
    this.colors = Object.fromEntries(
      ["text", "faint", "failure", "scene", "force"].map((name) => [name, themed(name)]),
    );
    /** @type {{kind: string, text: string, pixel: Vec, rise: number}[]} They are placed last, to avoid the rings. */
    this.labels = [];
    /** @type {{x: number, y: number, width: number, height: number}[]} What labels must not cover. */
    this.taken = [];
  }

  /** @type {(color: string, width: number, trace: () => void, dashes?: number[]) => void} With a halo. */
  stroke(color, width, trace, dashes = []) {
    const { context } = this;
    context.beginPath();
    trace();
    context.setLineDash(dashes);
    Object.assign(context, { strokeStyle: this.colors.scene, lineWidth: width + 2, globalAlpha: 0.6 }).stroke();
    Object.assign(context, { strokeStyle: this.colors[color], lineWidth: width, globalAlpha: 1 }).stroke();
  }

  /** @type {(pixels: (Vec | undefined)[]) => void} It breaks where there is none. */
  line(pixels) {
    pixels.forEach((pixel, at) => pixel && this.context[pixels[at - 1] ? "lineTo" : "moveTo"](pixel[0], pixel[1]));
  }

  /** @returns {HTMLElement[]} Each label goes where there is room around its pixel, or else is left out. */
  placeLabels() {
    const { camera, taken } = this;
    return this.labels.flatMap(({ kind, text, pixel, rise }) => {
      if (pixel[0] < 0 || pixel[0] > camera.width || pixel[1] < 0 || pixel[1] > camera.height) return [];
      const [width, height] = [Math.min(LABEL.letter * text.length + 12, LABEL.widest), LABEL.height];
      /** @type {(place: number[]) => boolean} */
      const isFree = ([x, y]) =>
        y > height / 2 &&
        y < camera.height - height / 2 &&
        taken.every((at) => 2 * Math.abs(at.x - x) > at.width + width || 2 * Math.abs(at.y - y) > at.height + height);
      const [across, up] = [rise + width / 2 + 4, rise + height / 2 + 2];
      const offsets = [
        [0, -up],
        [0, up],
        [-across, 0],
        [across, 0],
        [0, -up - height - 1],
        [0, up + height + 1],
      ];
      const places = offsets.map(([x, y]) => [clamp(pixel[0] + x, width / 2, camera.width - width / 2), pixel[1] + y]);
      const [x, y] = places.find(isFree) ?? [];
      if (y === undefined) return [];
      taken.push({ x, y, width, height });
      const node = element(`bdi.${kind}`, text);
      Object.assign(node.style, { left: `${x}px`, top: `${y}px` });
      return [node];
    });
  }

  /** @type {(color: string, pixel: Vec, radius: number, dashes?: number[]) => void} */
  ring(color, [x, y], radius, dashes) {
    this.stroke(color, 2, () => this.context.arc(x, y, radius, 0, 2 * Math.PI), dashes);
    this.taken.push({ x, y, width: 1.6 * radius, height: 2 * radius });
  }

  /** @type {(stage: Stage) => void} In a world of few bodies, names those that are too small to notice. */
  locate(stage) {
    const { body } = stage.tables;
    const moving = body.rows().filter((row) => stage.typeOf(row) !== BodyType.STATIC);
    for (const thing of moving.length <= MOST_LOCATED ? moving.map((row) => stage.thingAt("body", row)) : []) {
      const box = stage.boundsOf(thing);
      const pixel = box && this.camera.project(centerOf(box));
      if (!box || !pixel || norm(subtract(box.max, box.min)) > SPECK * this.camera.pixelAt(centerOf(box))) continue;
      if (this.taken.some(({ x, y }) => Math.hypot(x - pixel[0], y - pixel[1]) < SMALLEST_RING)) continue;
      this.ring("faint", pixel, SMALLEST_RING);
      this.labels.push({ kind: "speck", text: stage.catalog.nameOf(thing), pixel, rise: SMALLEST_RING });
    }
  }

  /** @type {(stage: Stage, thing: Thing, hasFailed: boolean) => void} What has gone is ringed where it last was. */
  mark(stage, thing, hasFailed) {
    const { camera } = this;
    const [row, color] = [rowOf(stage.tables, thing), hasFailed ? "failure" : "text"];
    const box = stage.boundsOf(thing) ?? stage.lastBoundsOf(thing);
    const pixel = box && camera.project(centerOf(box));
    if (!box || !pixel) return;
    const half = scaled(subtract(box.max, box.min), 0.5 / camera.pixelAt(centerOf(box)));
    const isJoint = sortOf(thing) === "joint";
    let radius = isJoint ? 7 : Math.max(norm(half) + 4, SMALLEST_RING);
    if (isJoint && row !== undefined) {
      const path = stage.pathOf(row).map((point) => camera.project(point));
      this.stroke(color, 3, () => this.line(path));
      for (const end of path) if (end) this.ring(color, end, 5);
    } else if (radius <= LARGEST_RING) {
      this.ring(color, pixel, radius, row === undefined ? [2, 5] : []);
    } else {
      radius = 0;
    }
    const name = sortOf(thing) === "shape" && row !== undefined ? stage.nameOfShape(row) : stage.catalog.nameOf(thing);
    const text = row === undefined ? `${name} (gone)` : name;
    // A body and its first shape go by one name.
    const twin = this.labels.find((label) => label.text === text && norm(subtract(label.pixel, pixel)) < 1);
    if (twin) return void (twin.kind = hasFailed ? "failure" : twin.kind);
    this.labels.push({ kind: hasFailed ? "failure" : "selected", text, pixel, rise: radius });
  }

  /** @type {(stage: Stage, body: Thing) => void} Where its origin goes in the whole run. */
  path(stage, body) {
    const [xs, ys, zs] = stage.historyOf([body]).values[0];
    const stride = Math.ceil(xs.length / MOST_PATH_POINTS);
    const pixels = xs.flatMap((x, at) =>
      at % stride ? [] : [x === null ? undefined : this.camera.project([x, ys[at] ?? 0, zs?.[at] ?? 0])],
    );
    this.context.beginPath();
    this.line(pixels);
    this.context.setLineDash([]);
    Object.assign(this.context, { strokeStyle: this.colors.faint, lineWidth: 1, globalAlpha: 0.7 }).stroke();
  }

  /** @type {(forces: Force[]) => void} An arrow's length goes with the root of its share of the greatest. */
  arrows(forces) {
    const { camera } = this;
    const longest = clamp(Math.min(camera.width, camera.height) / (forces.length > 30 ? 16 : 8), 24, 70);
    forces.forEach(({ point, direction, size, text }, at) => {
      const length = longest * Math.max(Math.sqrt(size / forces[0].size), 0.15) * camera.pixelAt(point);
      const [from, to] = [camera.project(point), camera.project(add(point, direction, length))];
      if (!from || !to) return;
      const [x, y] = scaled(unit(subtract(from, to)), 6);
      const barbs = [1, -1].map((side) => add(to, [x - (side * y) / 2, y + (side * x) / 2, 0]));
      this.stroke("force", 2, () => this.line([from, to, undefined, barbs[0], to, barbs[1]]));
      if (at < MOST_ARROW_LABELS) this.labels.push({ kind: "force", text, pixel: to, rise: 1 });
    });
  }

  /** @returns {void} Which way the world's axes point. */
  axes() {
    const { camera, context } = this;
    const origin = [34, camera.height - 34, 0];
    [..."xyz"].slice(0, camera.isFlat ? 2 : 3).forEach((name, axis) => {
      const [right, up] = unrotate(
        camera.rotation,
        [0, 1, 2].map((at) => Number(at === axis)),
      );
      this.stroke("faint", 1.2, () => this.line([origin, add(origin, [right, -up, 0], 17)]));
      Object.assign(context, { fillStyle: this.colors.faint, font: "11px system-ui", textAlign: "center" });
      context.fillText(name, origin[0] + 25 * right, origin[1] - 25 * up + 3);
    });
  }
}

/** @type {(stage: Stage, camera: Camera, selection: Thing[], failed: Thing[], showsForces: boolean) => void} */
export function annotate(stage, camera, selection, failed, showsForces) {
  const sheet = new Sheet(camera);
  for (const body of selection.filter((thing) => sortOf(thing) === "body")) sheet.path(stage, body);
  for (const thing of [...new Set([...selection, ...failed])].slice(0, MOST_RINGS)) {
    sheet.mark(stage, thing, failed.includes(thing));
  }
  sheet.arrows(forcesOf(stage, selection, showsForces));
  sheet.locate(stage);
  sheet.axes();
  byId("labels").replaceChildren(...sheet.placeLabels());
}
