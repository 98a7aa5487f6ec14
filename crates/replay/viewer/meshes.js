// Meshes on the GPU, with normals, and coarse copies for shapes that are small on the screen.

/** @import { Vec } from "./math.js" */
/** @import { Mesh } from "./reader.js" */
import { add, centerOf, cross, dot, norm, scaled, subtract, unit } from "./math.js";
import { Form, vertexOf } from "./reader.js";
import { ATTRIBUTES } from "./shaders.js";

/** On a curved shape, faces that meet at a cosine above this are shaded as one. */
const CREASE = 0.8;
/** The most vertices in the copies that make up one instance. */
const BUNDLE_VERTICES = 8192;
/** How many meshes stay on the GPU though they are not on show. A shape may have a new one at every step. */
const MOST_SPARE = 64;

/** @type {(mesh: Mesh) => boolean} */
const isCurved = ({ form }) => form === Form.CURVED || form === Form.BALL;

/** @type {(mesh: Mesh) => {vertices: number[], indices: number[]}} Each vertex has its position and its normal. */
function withNormals(mesh) {
  const { triangles } = mesh;
  const faces = Array.from({ length: triangles.length / 3 }, (_, face) => {
    const [a, b, c] = [0, 1, 2].map((corner) => vertexOf(mesh, triangles[3 * face + corner]));
    return unit(cross(subtract(b, a), subtract(c, a)));
  });
  /** @type {Vec[][]} */
  const around = Array.from({ length: mesh.vertices.length / 3 }, () => []);
  if (mesh.form === Form.CURVED) {
    triangles.forEach((vertex, at) => {
      const face = faces[Math.floor(at / 3)];
      if (around[vertex].every((other) => dot(other, face) < 0.99999)) around[vertex].push(face);
    });
  }
  /** @type {(vertex: number, face: Vec) => Vec} */
  const normalAt = (vertex, face) => {
    if (mesh.form !== Form.CURVED) return mesh.form === Form.BALL ? vertexOf(mesh, vertex) : face;
    return unit(
      around[vertex].reduce((sum, other) => (dot(other, face) > CREASE ? add(sum, other) : sum), scaled(face, 1e-6)),
    );
  };

  /** @type {number[]} */
  const vertices = [];
  /** @type {{normal: Vec, index: number}[]} The copy of each vertex that was made last. */
  const copies = [];
  const indices = Array.from(triangles, (vertex, at) => {
    const normal = normalAt(vertex, faces[Math.floor(at / 3)]);
    if (!copies[vertex] || dot(copies[vertex].normal, normal) < 0.9999) {
      copies[vertex] = { normal, index: vertices.length / 6 };
      vertices.push(...vertexOf(mesh, vertex), ...normal);
    }
    return copies[vertex].index;
  });
  return { vertices, indices };
}

/** @type {(mesh: Mesh, cells: number) => Mesh} Merges the vertices in each cell of a grid into the outermost. */
function coarsened(mesh, cells) {
  const center = centerOf(mesh.box),
    size = subtract(mesh.box.max, mesh.box.min);
  /** @type {Map<string, {index: number, miss: number}>} */
  const best = new Map();
  const keys = Array.from({ length: mesh.vertices.length / 3 }, (_, index) => {
    const offset = subtract(vertexOf(mesh, index), center).map((value, axis) => value / (size[axis] || 1));
    const widest = Math.max(...offset.map(Math.abs)) || 1;
    const onCube = offset.map((value) => (value / widest + 1) * (cells / 2)),
      cell = onCube.map(Math.round);
    const key = String(cell),
      miss = norm(subtract(onCube, cell));
    if (miss < (best.get(key)?.miss ?? Infinity)) best.set(key, { index, miss });
    return key;
  });
  const triangles = [];
  for (let at = 0; at < mesh.triangles.length; at += 3) {
    const corners = [0, 1, 2].map((corner) => best.get(keys[mesh.triangles[at + corner]])?.index ?? 0);
    if (new Set(corners).size === 3) triangles.push(...corners);
  }
  return { ...mesh, triangles: Uint32Array.from(triangles), lines: new Uint32Array() };
}

/** An instance is a bundle of copies, since software and some GPUs pay dearly for each instance of a small mesh. */
export class GpuMesh {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Mesh} mesh
   */
  constructor(gl, mesh) {
    const { vertices, indices } = withNormals(mesh);
    const firstOfLines = vertices.length / 6;
    for (let index = 0; mesh.lines.length && index < mesh.vertices.length / 3; index++) {
      vertices.push(...vertexOf(mesh, index), 0, 0, 0);
    }
    this.gl = gl;
    this.form = mesh.form;
    this.vertices = new Float32Array(vertices);
    this.corners = new Uint32Array(indices);
    this.ends = mesh.lines.map((end) => firstOfLines + end);
    this.copies = 0;
    this.array = gl.createVertexArray();
    this.buffers = [gl.createBuffer(), gl.createBuffer()];
  }

  /** @type {(mode: number, first: number, count: number) => void} Draws a run of the shapes in the texture. */
  draw(mode, first, count) {
    const { gl, corners, ends } = this;
    const { length } = mode === gl.LINES ? ends : corners;
    if (!length) return;
    gl.bindVertexArray(this.array);
    const most = Math.ceil((6 * BUNDLE_VERTICES) / this.vertices.length);
    if (this.copies < Math.min(count, most)) this.upload(Math.min(2 * count - 1, most));

    const { copies } = this;
    const start = mode === gl.LINES ? 4 * copies * corners.length : 0;
    const rest = count % copies;
    if (count > rest) {
      gl.vertexAttrib2f(ATTRIBUTES.batch, first, copies);
      gl.drawElementsInstanced(mode, copies * length, gl.UNSIGNED_INT, start, (count - rest) / copies);
    }
    if (rest) {
      gl.vertexAttrib2f(ATTRIBUTES.batch, first + count - rest, copies);
      gl.drawElementsInstanced(mode, rest * length, gl.UNSIGNED_INT, start, 1);
    }
  }

  /** @type {(copies: number) => void} The triangles of all the copies come before their lines. */
  upload(copies) {
    const { gl, corners, ends } = this;
    const count = this.vertices.length / 6;
    const vertices = new Float32Array(7 * count * copies).map((_, at) => {
      const vertex = Math.floor(at / 7);
      return at % 7 < 6 ? this.vertices[6 * (vertex % count) + (at % 7)] : Math.floor(vertex / count);
    });
    const indices = new Uint32Array(copies * (corners.length + ends.length));
    for (let copy = 0; copy < copies; copy++) {
      /** @type {(list: Uint32Array) => Uint32Array} */
      const shifted = (list) => list.map((index) => index + copy * count);
      indices.set(shifted(corners), copy * corners.length);
      indices.set(shifted(ends), copies * corners.length + copy * ends.length);
    }
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers[0]);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.buffers[1]);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    [3, 3, 1].forEach((size, location) => {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 28, 12 * location);
    });
    this.copies = copies;
  }

  /** @returns {void} */
  free() {
    this.gl.deleteVertexArray(this.array);
    for (const buffer of this.buffers) this.gl.deleteBuffer(buffer);
  }
}

export class MeshShelf {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    /** @type {Map<Mesh, GpuMesh[]>} By how coarse they are. */
    this.meshes = new Map();
  }

  /** @type {(shown: Set<Mesh>) => void} */
  tidy(shown) {
    for (const [mesh, levels] of this.meshes) {
      if (this.meshes.size <= shown.size + MOST_SPARE) return;
      if (!shown.has(mesh) && this.meshes.delete(mesh)) levels.forEach((level) => level.free());
    }
  }

  /** @type {(mesh: Mesh, radius: number) => GpuMesh} Fine enough for a shape of this radius in pixels. */
  get(mesh, radius) {
    const level = !isCurved(mesh) || radius > 24 ? 0 : radius > 10 ? 1 : 2;
    let levels = this.meshes.get(mesh);
    if (!levels) this.meshes.set(mesh, (levels = []));
    return (levels[level] ??= new GpuMesh(this.gl, level ? coarsened(mesh, level === 1 ? 3 : 2) : mesh));
  }
}
