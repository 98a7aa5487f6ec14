// @ts-check
// Unpacks the recording that `src/recorder.rs` writes.

const Form = { FACETED: 0, CURVED: 1, BALL: 2, PLANE: 3, CONCAVE: 4, SURFACE: 5 };

/** @typedef {{form: number, vertices: Float32Array, triangles: Uint32Array, lines: Uint32Array, box: Box}} Mesh */
/** @typedef {{isFailure: boolean, step: number, body?: string, text: string}} Mark */
/** @typedef {{kind: number, step: number, bodies: string[]}} WorldEvent */
/**
 * @typedef {object} Frame
 * @property {number} step
 * @property {number} time in seconds
 * @property {number[]} counts of each kind of event since the frame before
 * @property {WorldEvent[]} events a few of those
 * @property {boolean} isKeyframe whether `delta` is from nothing
 * @property {Uint8Array} delta
 */
/**
 * @typedef {object} Recording
 * @property {boolean} isFlat
 * @property {number} metre in the world's units
 * @property {Vec} up
 * @property {string} title
 * @property {Mark[]} marks failures first, each sort in order of steps
 * @property {Map<string, string>} names
 * @property {Map<number, Mesh>} meshes
 * @property {Frame[]} frames
 */

/** The events' kinds, by number: a label, the word between two names, a colour and a lane of the timeline. */
const EVENT_KINDS = [
  { label: "joint breaks", link: "from", color: "#c79bff", lane: 0 },
  { label: "sensor begins", link: "and", color: "#d8e45a", lane: 0 },
  { label: "sensor ends", link: "and", color: "#d8e45a", lane: 0 },
  { label: "fluid begins", link: "and", color: "#35aef0", lane: 1 },
  { label: "fluid ends", link: "and", color: "#35aef0", lane: 1 },
  { label: "collision begins", link: "and", color: "#f6a641", lane: 2 },
  { label: "collision ends", link: "and", color: "#f6a641", lane: 2 },
  { label: "wakes", link: "", color: "#93a0b8", lane: 3 },
  { label: "sleeps", link: "", color: "#93a0b8", lane: 3 },
];

const FLOAT = new Float32Array(1),
  FLOAT_BITS = new Uint32Array(FLOAT.buffer);

/** @type {(bits: number) => number} */
function floatOf(bits) {
  FLOAT_BITS[0] = bits;
  return FLOAT[0];
}

/** @type {(number: number) => number} */
const unzigzag = (number) => (number % 2 ? -(number + 1) / 2 : number / 2);

/** @type {(index: number, generation: number) => string} As the library prints a `BodyId`. */
const bodyId = (index, generation) => `body ${index}v${generation}`;

class Reader {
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

  /** @returns {Uint8Array} */
  block() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** @returns {string} */
  text() {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.block());
  }

  /** @returns {string} */
  body() {
    return bodyId(this.number(), this.number());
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

  /** @returns {Mesh} */
  mesh() {
    const form = this.number(),
      vertices = Float32Array.from(this.list(() => floatOf(this.number())));
    const box = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
    vertices.forEach((value, at) => {
      box.min[at % 3] = Math.min(box.min[at % 3], value);
      box.max[at % 3] = Math.max(box.max[at % 3], value);
    });
    return { form, vertices, box, triangles: this.indices(), lines: this.indices() };
  }

  /** @returns {Mark} */
  mark() {
    return {
      isFailure: this.number() > 0,
      step: this.number(),
      body: this.list(() => this.body())[0],
      text: this.text(),
    };
  }

  /** @returns {Frame} */
  frame() {
    return {
      step: this.number(),
      time: this.number() / 1e6,
      counts: EVENT_KINDS.map(() => this.number()),
      events: this.list(() => ({ kind: this.number(), step: this.number(), bodies: [this.body(), this.body()] })),
      isKeyframe: this.number() > 0,
      delta: this.block(),
    };
  }
}

/** @type {(base64: string) => Promise<Recording>} */
async function readRecording(base64) {
  const letters = atob(base64),
    packed = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) packed[at] = letters.charCodeAt(at);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const reader = new Reader(new Uint8Array(await new Response(stream).arrayBuffer()));
  return {
    isFlat: reader.number() === 2,
    metre: floatOf(reader.number()),
    up: [0, 1, 2].map(() => floatOf(reader.number())),
    title: reader.text(),
    marks: reader.list(() => reader.mark()),
    names: new Map(reader.list(() => [reader.body(), reader.text()])),
    meshes: new Map(reader.list(() => [reader.number(), reader.mesh()])),
    frames: reader.list(() => reader.frame()),
  };
}

/** @type {(mesh: Mesh, index: number) => Vec} */
const vertexOf = ({ vertices }, index) => [vertices[3 * index], vertices[3 * index + 1], vertices[3 * index + 2]];
