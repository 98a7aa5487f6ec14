// The colour of each shape, from the recording's palette and the page's theme.

/** @import { Vec } from "./math.js" */
/** @import { Shape, Stage } from "./stage.js" */
import { themed } from "./dom.js";
import { mixed } from "./math.js";
import { Form, colorOf } from "./reader.js";
import { BODY } from "./tables.js";

/** @typedef {{background: Vec, ink: Vec, contact: Vec, other: Vec}} Theme */
/**
 * @typedef {object} Look
 * @property {Theme} theme
 * @property {(shape: number) => boolean} isSelected
 * @property {(shape: number) => boolean} hasFailed
 * @property {Shape[]} ghosts the shapes of the other run
 * @property {number[]} joints the rows to draw
 * @property {number[]} contacts likewise
 * @property {boolean} isDraft speed matters more than detail
 */

/** @type {() => Theme} */
export function readTheme() {
  const [background, ink, contact, other] = ["scene", "text", "contact", "other"].map((name) =>
    colorOf(parseInt(themed(name).slice(1), 16)),
  );
  return { background, ink, contact, other };
}

/** @type {(shape: Shape, stage: Stage, look: Look) => number[]} Its colour and its opacity. */
export function paintOf({ row, body, color, role, mesh, isStatic, isGlass }, stage, look) {
  const { palette, isFlat } = stage.recording;
  const opacity = isGlass ? palette.glass : palette.opacity[role];
  // A floor in full red would drown the body that failed to meet it.
  const own = look.hasFailed(row) ? mixed(palette.failure, color, isStatic && !role && !isFlat ? 0.45 : 0) : color;
  if (own === color && stage.tables.body.get(body, BODY.asleep)) {
    return [...mixed(color, palette.sleep, palette.sleepShare), opacity];
  }
  const fading = role || isFlat || !isStatic ? 0 : mesh.form === Form.PLANE ? 0.66 : 0.36;
  return [...mixed(own, look.theme.background, fading), opacity];
}
