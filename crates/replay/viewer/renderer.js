// Draws the stage with WebGL 2: all the shapes that share a mesh together.

/** @import { Camera } from "./camera.js" */
/** @import { Markers } from "./markers.js" */
/** @import { Quat, Vec } from "./math.js" */
/** @import { GpuMesh } from "./meshes.js" */
/** @import { Look, Theme } from "./paint.js" */
/** @import { Shape, Stage } from "./stage.js" */
import { projectionOf } from "./camera.js";
import { contactMarkers, gridMarkers, jointMarkers } from "./markers.js";
import { about, add, compose, localized, norm, rotate, subtract } from "./math.js";
import { MeshShelf } from "./meshes.js";
import { paintOf } from "./paint.js";
import { Form } from "./reader.js";
import { ATTRIBUTES, LIT, MARKER, PLAIN, Program, SHAPES_IN_ROW, SHAPES_UNIT, SHAPE_FLOATS } from "./shaders.js";

const SHADE = [0.08, 0.09, 0.2];
const GHOST_OPACITY = 0.16;
const SHADOW_MAP_SIZE = 2048;
/** In 3D, a shape whose radius is fewer pixels than this has no edges drawn. */
const LEAST_EDGED = 7;

/** @typedef {{mesh: GpuMesh, shapes: Shape[], first: number, isEdged: boolean}} Batch */

export class Renderer {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.plain = new Program(gl, PLAIN);
    this.lit = new Program(gl, LIT);
    this.marker = new Program(gl, MARKER);
    this.shelf = new MeshShelf(gl);
    this.texels = new Float32Array();
    this.markerBuffer = gl.createBuffer();
    this.shadowMap = createShadowMap(gl);
    gl.activeTexture(gl.TEXTURE0 + SHAPES_UNIT);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    gl.polygonOffset(1, 2);
  }

  /** @type {(stage: Stage, camera: Camera, look: Look) => void} */
  draw(stage, camera, look) {
    const { gl } = this,
      { theme } = look,
      projection = camera.projection();
    const layers = this.sort(stage, camera, look);
    this.upload(layers, stage, camera, look);
    const shadows = camera.isFlat || look.isDraft ? { shadowTexel: 0 } : this.castShadows(layers.solid, camera);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearColor(theme.background[0], theme.background[1], theme.background[2], 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.marker.use({ projection });
    this.plain.use({ projection, nudge: [0, 0] });
    if (camera.isFlat) {
      this.drawMarkers(gridMarkers(camera, camera.spacing, [...theme.ink, 0.04]));
      this.drawMarkers(gridMarkers(camera, 10 * camera.spacing, [...theme.ink, 0.06]));
      this.drawPlane(layers, theme);
    } else {
      const sun = rotate(sunRotation(camera), [0, 0, 1]),
        eye = subtract(camera.eye, camera.target);
      this.lit.use({ projection, eye, sun, up: camera.up, background: theme.background, ...shadows });
      this.drawSpace(layers, camera, theme);
    }
    this.plain.use({ tint: [0, 0, 0, 0], firmness: 0 });
    this.drawFaces(layers.ghosts, false);
    this.drawEdges(
      layers.ghosts.filter((batch) => batch.isEdged),
      [0, 0, 0, 0],
      1,
      camera.isFlat,
    );
    this.drawEdges(
      layers.selected.filter((batch) => batch.isEdged),
      [...theme.ink, 1],
      1,
      camera.isFlat,
    );
    this.drawMarkers(jointMarkers(stage, camera, look.joints, theme.ink));
    this.drawMarkers(contactMarkers(stage, camera, look.contacts, theme.contact));
    this.shelf.tidy(new Set([...stage.shapes, ...look.ghosts].map((shape) => shape.mesh)));
  }

  /** @type {(stage: Stage, camera: Camera, look: Look) => Record<string, Batch[]>} */
  sort(stage, camera, look) {
    const { eye, pixel, distance, isFlat } = camera;
    /** @type {(shape: Shape) => number} */
    const depthOf = (shape) => (isFlat ? distance : norm(subtract(shape.position, eye)));
    /** @type {(shapes: Shape[], keepsOrder?: boolean) => Batch[]} */
    const batches = (shapes, keepsOrder = false) => {
      /** @type {Batch[]} */
      const all = [];
      /** @type {Map<GpuMesh, Batch[]>} The batches of each mesh without edges and with. */
      const open = new Map();
      for (const shape of shapes) {
        const radius = ((shape.radius / pixel) * distance) / depthOf(shape) / (look.isDraft ? 3 : 1);
        const mesh = this.shelf.get(shape.mesh, isFlat ? Infinity : radius);
        const isEdged = radius > (isFlat ? 1.5 : LEAST_EDGED) || shape.mesh.form === Form.PLANE;
        if (keepsOrder && all.at(-1)?.mesh !== mesh) open.clear();
        if (!open.has(mesh)) open.set(mesh, []);
        const pair = /** @type {Batch[]} */ (open.get(mesh));
        if (!pair[+isEdged]) all.push((pair[+isEdged] = { mesh, shapes: [], first: 0, isEdged }));
        pair[+isEdged].shapes.push(shape);
      }
      return all;
    };
    const clear = stage.shapes.filter((shape) => shape.role || shape.isGlass);
    const opaque = stage.shapes.filter((shape) => !shape.role && !shape.isGlass);
    /** @type {(shape: Shape) => boolean} */
    const isGround = (shape) => (isFlat ? shape.isStatic : shape.mesh.form === Form.PLANE);
    return {
      ground: batches(opaque.filter(isGround)),
      solid: batches(opaque.filter((shape) => !isGround(shape))),
      clear: batches(
        clear.sort((a, b) => depthOf(b) - depthOf(a)),
        true,
      ),
      selected: batches(stage.shapes.filter((shape) => look.isSelected(shape.row))),
      ghosts: batches(look.ghosts),
    };
  }

  /** @type {(layers: Record<string, Batch[]>, stage: Stage, camera: Camera, look: Look) => void} */
  upload(layers, stage, camera, look) {
    const [{ gl }, batches, ghosts] = [this, Object.values(layers).flat(), new Set(layers.ghosts)];
    const rows = Math.floor(batches.reduce((count, batch) => count + batch.shapes.length, 0) / SHAPES_IN_ROW) + 1;
    const size = rows * SHAPES_IN_ROW * SHAPE_FLOATS;
    if (this.texels.length < size) this.texels = new Float32Array(size);
    let at = 0;
    /** @type {(xyz: Vec, w: number) => void} */
    const write = (xyz, w) => {
      for (let axis = 0; axis < 3; axis++) this.texels[at++] = xyz[axis];
      this.texels[at++] = w;
    };
    for (const batch of batches) {
      batch.first = at / SHAPE_FLOATS;
      for (const shape of batch.shapes) {
        const { position, scale } = shape.mesh.form === Form.PLANE ? planeInView(shape, camera) : shape;
        write(subtract(position, camera.target), 0);
        write(shape.rotation, shape.rotation[3]);
        write(scale, 0);
        const paint = ghosts.has(batch) ? [...look.theme.other, GHOST_OPACITY] : paintOf(shape, stage, look);
        write(paint, paint[3]);
      }
    }
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 4 * SHAPES_IN_ROW, rows, 0, gl.RGBA, gl.FLOAT, this.texels);
  }

  /** @type {(batches: Batch[], camera: Camera) => Record<string, number | number[]>} Gives their uniforms. */
  castShadows(batches, camera) {
    const { gl } = this,
      reach = 0.8 * camera.distance;
    const projection = projectionOf(sunRotation(camera), [1 / reach, 1 / reach], [-0.2 / reach, 0], [0, 1]);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowMap);
    gl.viewport(0, 0, SHADOW_MAP_SIZE, SHADOW_MAP_SIZE);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    this.plain.use({ projection, nudge: [0, 0] });
    this.drawFaces(batches);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    return { sunProjection: projection, shadowTexel: (2 * reach) / SHADOW_MAP_SIZE };
  }

  /** @type {(layers: Record<string, Batch[]>, theme: Theme) => void} */
  drawPlane({ ground, solid, clear }, { background, ink }) {
    /** @type {[Batch[], number[], number[]][]} With the tints of their faces and edges. */
    const layers = [
      [ground, [...background, 0.62], [...ink, 0.1]],
      [solid, [...SHADE, 0], [...SHADE, 0.55]],
      [clear, [...ink, 0], [...ink, 0.1]],
    ];
    for (const [batches, faces, edges] of layers) {
      this.plain.use({ tint: faces, firmness: 0 });
      // A world whose y points down is seen from behind.
      this.drawFaces(batches, false);
      this.drawEdges(
        batches.filter((batch) => batch.isEdged && batch.mesh.corners.length),
        edges,
        0.8,
        false,
      );
      this.drawEdges(
        batches.filter((batch) => !batch.mesh.corners.length),
        [...ink, 0.1],
        1,
        true,
      );
    }
  }

  /** @type {(layers: Record<string, Batch[]>, camera: Camera, theme: Theme) => void} */
  drawSpace({ ground, solid, clear }, camera, { ink }) {
    const { gl } = this;
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    this.lit.use({ spacing: camera.spacing });
    this.drawFaces(ground);
    this.lit.use({ spacing: 0 });
    this.drawFaces(solid);
    gl.depthMask(false);
    this.drawEdges(
      solid.filter((batch) => batch.isEdged),
      [...SHADE, 0.55],
      0,
      false,
    );
    this.lit.use({});
    // What lies against a solid's face must lose to it everywhere, or the two flicker.
    gl.polygonOffset(2, 8);
    this.drawFaces(clear);
    gl.polygonOffset(1, 2);
    this.drawEdges(clear, [...ink, 0.2], 0.3, false);
    gl.depthMask(true);
    gl.disable(gl.DEPTH_TEST);
  }

  /** @type {(batches: Batch[], culls?: boolean) => void} */
  drawFaces(batches, culls = true) {
    const { gl } = this;
    for (const { mesh, first, shapes } of batches) {
      gl[culls && mesh.form !== Form.SURFACE ? "enable" : "disable"](gl.CULL_FACE);
      mesh.draw(gl.TRIANGLES, first, shapes.length);
    }
  }

  /** @type {(batches: Batch[], tint: number[], firmness: number, isBold: boolean) => void} */
  drawEdges(batches, tint, firmness, isBold) {
    // A line is only ever one pixel wide, so a bold one is drawn four times.
    const { gl } = this,
      x = devicePixelRatio / gl.drawingBufferWidth,
      y = devicePixelRatio / gl.drawingBufferHeight;
    for (const nudge of isBold
      ? [
          [x, y],
          [x, -y],
          [-x, y],
          [-x, -y],
        ]
      : [[0, 0]]) {
      this.plain.use({ tint, firmness, nudge });
      for (const { mesh, first, shapes } of batches) mesh.draw(gl.LINES, first, shapes.length);
    }
    this.plain.use({ nudge: [0, 0] });
  }

  /** @type {(markers: Markers) => void} */
  drawMarkers({ color, lines, dots, dotSize }) {
    const { gl } = this;
    gl.bindVertexArray(null);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.markerBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(lines.concat(dots)), gl.STREAM_DRAW);
    gl.enableVertexAttribArray(ATTRIBUTES.vertex);
    gl.vertexAttribPointer(ATTRIBUTES.vertex, 3, gl.FLOAT, false, 0, 0);
    this.marker.use({ tint: color, size: 1 });
    gl.drawArrays(gl.LINES, 0, lines.length / 3);
    this.marker.use({ size: dotSize * devicePixelRatio });
    gl.drawArrays(gl.POINTS, lines.length / 3, dots.length / 3);
  }
}

/** @type {(shape: Shape, camera: Camera) => {position: Vec, scale: Vec}} Moved by whole squares of the grid. */
function planeInView(shape, camera) {
  const square = 10 * camera.spacing,
    [x, height, z] = localized(shape, camera.target);
  const size = (4 + camera.width / camera.height) * camera.distance + Math.abs(height) + square;
  const shift = [x, 0, z].map((offset) => Math.round(offset / square) * square);
  return { position: add(shape.position, rotate(shape.rotation, shift)), scale: [size, size, size] };
}

/** @type {(camera: Camera) => Quat} Turns z towards the sun. */
const sunRotation = ({ upright }) => compose(upright, compose(about([0, 1, 0], -0.45), about([1, 0, 0], -0.95)));

/** @type {(gl: WebGL2RenderingContext) => WebGLFramebuffer} Its texture stays bound. */
function createShadowMap(gl) {
  const texture = gl.createTexture(),
    framebuffer = gl.createFramebuffer();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_MAP_SIZE, SHADOW_MAP_SIZE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  gl.drawBuffers([gl.NONE]);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  return framebuffer;
}
