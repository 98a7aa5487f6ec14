// The GPU's programs. Every position that they see is an offset from the camera's target, so far worlds stay sharp.

/** The attributes' locations. `batch` is constant in a call: its first shape, and the copies in one instance. */
export const ATTRIBUTES = { vertex: 0, normal: 1, copy: 2, batch: 3 };
/** Each shape on show has four texels in a texture: its place, rotation, scale and colour. */
export const SHAPE_FLOATS = 16;
export const SHAPES_IN_ROW = 512;
export const SHAPES_UNIT = 1;

const INSTANCE = `
in vec3 vertex, normal;
in float copy;
in vec2 batch;
uniform highp sampler2D shapes;
uniform mat4 projection;
vec3 scale;
vec4 rotation, color;
vec3 turned(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

// Reads the shape, and gives the vertex's position.
vec3 placed() {
  int shape = int(batch.x + copy) + gl_InstanceID * int(batch.y);
  ivec2 at = ivec2(4 * (shape % ${SHAPES_IN_ROW}), shape / ${SHAPES_IN_ROW});
  rotation = texelFetch(shapes, at + ivec2(1, 0), 0);
  scale = texelFetch(shapes, at + ivec2(2, 0), 0).xyz;
  color = texelFetch(shapes, at + ivec2(3, 0), 0);
  return texelFetch(shapes, at, 0).xyz + turned(vertex * scale);
}`;

/** One colour to a shape, which may be moved towards `tint` by its alpha. */
export const PLAIN = [
  `${INSTANCE}
uniform vec2 nudge;
uniform vec4 tint;
uniform float firmness;
flat out vec4 paint;
void main() {
  gl_Position = projection * vec4(placed(), 1);
  gl_Position.xy += nudge * gl_Position.w;
  paint = vec4(mix(color.rgb, tint.rgb, tint.a), mix(color.a, 1.0, firmness));
}`,
  `flat in vec4 paint;
out vec4 pixel;
void main() { pixel = paint; }`,
];

/** Lit by the sky and a sun. A plane has a grid, and fades into the distance. */
export const LIT = [
  `${INSTANCE}
out vec3 position, facing;
out vec2 ground;
flat out vec4 paint;
void main() {
  position = placed();
  facing = turned(normal / scale);
  ground = (vertex * scale).xz;
  paint = color;
  gl_Position = projection * vec4(position, 1);
}`,
  `in vec3 position, facing;
in vec2 ground;
flat in vec4 paint;
uniform vec3 eye, up, sun, background;
uniform mat4 sunProjection;
uniform highp sampler2DShadow shadows;
uniform float spacing, shadowTexel;
out vec4 pixel;

float sunlight(vec3 normal) {
  if (shadowTexel == 0.0) return 1.0;
  vec3 at = 0.5 + 0.5 * (sunProjection * vec4(position + normal * 2.0 * shadowTexel, 1)).xyz;
  vec2 texel = 0.7 / vec2(textureSize(shadows, 0));
  float light = 0.0;
  for (int tap = 0; tap < 4; tap++) {
    light += textureLod(shadows, vec3(at.xy + texel * (vec2(tap & 1, tap >> 1) * 2.0 - 1.0), min(at.z, 1.0)), 0.0);
  }
  return mix(0.25 * light, 1.0, smoothstep(0.42, 0.5, length(at.xy - 0.5)));
}

float grid(float size) {
  vec2 width = fwidth(ground / size), away = abs(fract(ground / size - 0.5) - 0.5) / width;
  return (1.0 - min(min(away.x, away.y), 1.0)) * (1.0 - smoothstep(0.05, 0.3, max(width.x, width.y)));
}

void main() {
  vec3 normal = normalize(facing), view = normalize(eye - position);
  if (!gl_FrontFacing) normal = -normal;
  float direct = max(dot(normal, sun), 0.0) * sunlight(normal);
  vec3 sky = mix(vec3(0.25, 0.26, 0.36), vec3(0.47, 0.50, 0.60), 0.5 + 0.5 * dot(normal, up));
  vec3 color = paint.rgb * (sky + 0.16 * max(dot(normal, view), 0.0) + vec3(0.54, 0.50, 0.40) * direct);
  color += 0.14 * direct * pow(max(dot(normal, normalize(sun + view)), 0.0), 40.0);
  if (spacing > 0.0) {
    color += 0.04 * grid(spacing) + 0.06 * grid(10.0 * spacing);
    color = mix(color, background, smoothstep(0.2, 2.5, length(position) / length(eye)));
  }
  pixel = vec4(color, paint.a);
}`,
];

/** Loose lines and dots. */
export const MARKER = [
  `in vec3 vertex;
uniform mat4 projection;
uniform float size;
void main() {
  gl_Position = projection * vec4(vertex, 1);
  gl_PointSize = size;
}`,
  `uniform vec4 tint;
uniform float size;
out vec4 pixel;
void main() {
  if (size > 1.0 && length(gl_PointCoord - 0.5) > 0.5) discard;
  pixel = tint;
}`,
];

export class Program {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string[]} sources of its vertex and its fragment shader
   */
  constructor(gl, sources) {
    this.gl = gl;
    this.program = gl.createProgram();
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${sources[index]}`);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}`);
      gl.attachShader(this.program, shader);
    });
    for (const [name, location] of Object.entries(ATTRIBUTES)) gl.bindAttribLocation(this.program, location, name);
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(this.program)}`);
    gl.useProgram(this.program);
    gl.uniform1i(gl.getUniformLocation(this.program, "shapes"), SHAPES_UNIT);
    /** @type {Record<string, WebGLUniformLocation | null>} */
    this.locations = {};
  }

  /** @type {(uniforms: Record<string, number | number[]>) => void} */
  use(uniforms) {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(uniforms)) {
      const location = (this.locations[name] ??= gl.getUniformLocation(this.program, name));
      if (typeof value === "number") gl.uniform1f(location, value);
      else if (value.length === 2) gl.uniform2fv(location, value);
      else if (value.length === 3) gl.uniform3fv(location, value);
      else if (value.length === 4) gl.uniform4fv(location, value);
      else gl.uniformMatrix4fv(location, false, value);
    }
  }
}
