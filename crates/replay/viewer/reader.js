// Unpacks the recordings that `src/recorder/recording.rs` writes.

/** @import { Box, Quat, Vec } from "./math.js" */
import { floatOf, significantOf } from "./numbers.js";

export const Form = { FACETED: 0, CURVED: 1, BALL: 2, PLANE: 3, CONCAVE: 4, SURFACE: 5 };
const SORTS = ["body", "shape", "joint", "group"];
export const IMPACT_DIGITS = 3;

/** @typedef {{bounds: Box, subject: Box}} View what to show, and the part of it that matters most */
/** @typedef {string} Thing its id, as the library prints it: `body 3v0` */
/**
 * @typedef {object} Mesh
 * @property {number} form
 * @property {string} name of its kind of geometry
 * @property {Float32Array} vertices
 * @property {Uint32Array} triangles
 * @property {Uint32Array} lines
 * @property {Box} box
 */
/**
 * @typedef {object} MarkPlot
 * @property {string} label
 * @property {number[]} bound the least and the most, which may be infinite
 * @property {number[]} window the first and last step at which that applies, or nothing for all
 * @property {boolean} isFlag
 * @property {[number, number][]} samples each a step, and a value or NaN
 */
/** @typedef {{isFailure: boolean, step: number, things: Thing[], text: string, plot?: MarkPlot, view?: View}} Mark */
/** @typedef {{kind: number, step: number, speed: number, things: Thing[]}} WorldEvent shapes or a joint, then bodies */
/**
 * @typedef {object} Frame
 * @property {number} step
 * @property {number} time in seconds
 * @property {[number, number][]} counts each a kind of event, and how many there were since the frame before
 * @property {View} view what to show of it
 * @property {boolean} isKeyframe whether `delta` is from nothing
 * @property {Uint8Array} delta
 */
/** @typedef {{failure: Vec, sleep: Vec, sleepShare: number, glass: number, opacity: number[]}} Palette */
/**
 * @typedef {object} Recording
 * @property {boolean} isFlat
 * @property {boolean} isTraced it has no joints, contacts or energies
 * @property {number} metre in the world's units
 * @property {number} decade the power of ten that is nearest below that
 * @property {Quat} upright turns y to up
 * @property {number[]} angles the eye's first turn and elevation
 * @property {Palette} palette
 * @property {string} title
 * @property {number[]} unlisted how many more failures there were than `marks` has, and how many more notes
 * @property {Mark[]} marks in order of their steps
 * @property {Map<Thing, string | undefined>} names of everything that it has
 * @property {Map<number, Mesh>} meshes
 * @property {WorldEvent[]} events
 * @property {Frame[]} frames
 */

/** @type {(number: number) => number} */
export const unzigzag = (number) => (number % 2 ? -(number + 1) / 2 : number / 2);

/** @type {(bits: number) => Vec} */
export const colorOf = (bits) => [bits >> 16, (bits >> 8) & 255, bits & 255].map((channel) => channel / 255);

/** @type {(mesh: Mesh, index: number) => Vec} */
export const vertexOf = ({ vertices }, index) => [
  vertices[3 * index],
  vertices[3 * index + 1],
  vertices[3 * index + 2],
];

export class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  /** @returns {number} */
  number() {
    let number = 0;
    for (let weight = 1; this.at < this.bytes.length; weight *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte & 127) * weight;
      if (byte < 128) return number;
    }
    throw new Error("the recording is cut short");
  }

  /** @returns {number} */
  float() {
    return floatOf(this.number());
  }

  /** @type {(count: number) => number[]} */
  floats(count) {
    return Array.from({ length: count }, () => this.float());
  }

  /** @returns {number} */
  double() {
    return new Float64Array(Uint32Array.of(this.number(), this.number()).buffer)[0];
  }

  /** @returns {Uint8Array} */
  block() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** @returns {string} */
  text() {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.block());
  }

  /** @returns {Thing} */
  thing() {
    return `${SORTS[this.number()]} ${this.number()}v${this.number()}`;
  }

  /** @returns {View | undefined} */
  view() {
    const box = () => ({ min: this.floats(3), max: this.floats(3) });
    return this.list(() => ({ bounds: box(), subject: box() }))[0];
  }

  /**
   * @template T
   * @param {() => T} read
   * @returns {T[]}
   */
  list(read) {
    return Array.from({ length: this.number() }, read);
  }

  /** @returns {Uint32Array} Each is stored as its difference from the one before. */
  indices() {
    let index = 0;
    return Uint32Array.from(this.list(() => (index += unzigzag(this.number()))));
  }
}

/** @type {(reader: Reader) => Mesh} */
function readMesh(reader) {
  const [form, name] = [reader.number(), reader.text()];
  const vertices = Float32Array.from(reader.list(() => reader.float()));
  const box = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  vertices.forEach((value, at) => {
    box.min[at % 3] = Math.min(box.min[at % 3], value);
    box.max[at % 3] = Math.max(box.max[at % 3], value);
  });
  return { form, name, vertices, box, triangles: reader.indices(), lines: reader.indices() };
}

/** @type {(reader: Reader) => MarkPlot} */
function readPlot(reader) {
  let step = 0;
  return {
    label: reader.text(),
    bound: [reader.double(), reader.double()],
    window: reader.list(() => reader.number()),
    isFlag: reader.number() > 0,
    samples: reader.list(() => [(step += reader.number()), reader.float()]),
  };
}

/** @type {(reader: Reader) => Mark[]} */
function readMarks(reader) {
  const marks = reader.list(() => ({
    isFailure: reader.number() > 0,
    step: reader.number(),
    things: reader.list(() => reader.thing()),
    text: reader.text(),
    plot: reader.list(() => readPlot(reader))[0],
  }));
  return marks.map((mark) => ({ ...mark, view: reader.view() })).sort((a, b) => a.step - b.step);
}

/** @type {(reader: Reader) => Frame[]} */
function readFrames(reader) {
  const origin = { min: [0, 0, 0], max: [0, 0, 0] };
  let view = { bounds: origin, subject: origin };
  return reader.list(() => ({
    step: reader.number(),
    time: reader.number() / 1e6,
    counts: reader.list(() => [reader.number(), reader.number()]),
    view: (view = reader.view() ?? view),
    isKeyframe: reader.number() > 0,
    delta: reader.block(),
  }));
}

/** @type {(bytes: Uint8Array) => Recording[]} One run, or two to compare. */
export function readRecordings(bytes) {
  const reader = new Reader(bytes);
  return reader.list(() => ({
    isFlat: reader.number() === 2,
    isTraced: reader.number() > 0,
    metre: reader.float(),
    decade: reader.float(),
    upright: reader.floats(4),
    angles: reader.floats(2),
    palette: {
      failure: colorOf(reader.number()),
      sleep: colorOf(reader.number()),
      sleepShare: reader.float(),
      glass: reader.float(),
      opacity: reader.floats(3),
    },
    title: reader.text(),
    unlisted: [reader.number(), reader.number()],
    marks: readMarks(reader),
    names: new Map(reader.list(() => [reader.thing(), reader.list(() => reader.text()).at(0)])),
    meshes: new Map(reader.list(() => [reader.number(), readMesh(reader)])),
    events: reader.list(() => ({
      kind: reader.number(),
      step: reader.number(),
      speed: significantOf(reader.number(), IMPACT_DIGITS),
      things: reader.list(() => reader.thing()),
    })),
    frames: readFrames(reader),
  }));
}
