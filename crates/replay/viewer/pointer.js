// The mouse and fingers on the view.

/** @import { Vec } from "./math.js" */
/** @import { Viewer } from "./viewer.js" */
import { clamp, norm, subtract } from "./math.js";
import { pick } from "./pick.js";
import { sortOf } from "./tables.js";

/** @type {(event: PointerEvent) => number} How far a click may move, or miss (px). */
const slackOf = (event) => (event.pointerType === "touch" ? 12 : 5);

/** @type {(viewer: Viewer, event: PointerEvent) => void} Clicking again takes the next thing that is there. */
function click(viewer, event) {
  const { stage, camera, selection } = viewer;
  const choices = pick(stage, camera, [event.offsetX, event.offsetY, 0], slackOf(event), viewer.shown());
  const body = choices.find(([thing]) => sortOf(thing) === "body");
  if (event.shiftKey && body && selection.length && sortOf(selection[0]) !== "joint") {
    return viewer.inspect([selection[0], ...body]);
  }
  const current = choices.findIndex((choice) => String(choice) === String(selection));
  // A failure's body is selected before its inspector is open, and the first click on it should only open that.
  const stride = current >= 0 && viewer.tab !== "inspector" ? 0 : 1;
  viewer.inspect(choices[(current + stride) % choices.length] ?? []);
}

/** @type {(viewer: Viewer) => void} */
export function connectPointer(viewer) {
  const { canvas, camera } = viewer;
  /** @type {Map<number, Vec>} Where each finger or button that is down was last seen. */
  const pointers = new Map();
  let isDrag = false;
  canvas.onpointerdown = (event) => {
    isDrag = pointers.size > 0;
    pointers.set(event.pointerId, [event.offsetX, event.offsetY, 0]);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const [before, now] = [pointers.get(event.pointerId), [event.offsetX, event.offsetY, 0]];
    if (!before || !(isDrag ||= norm(subtract(now, before)) >= slackOf(event))) return;
    const [right, down] = subtract(now, before);
    const other = [...pointers.values()].find((place) => place !== before);
    const isPan = camera.isFlat || event.shiftKey || event.buttons > 1;
    pointers.set(event.pointerId, now);
    if (other) {
      const factor = norm(subtract(before, other)) / (norm(subtract(now, other)) || 1);
      camera.pan(right / 2, down / 2);
      camera.zoom(factor, (now[0] + other[0]) / 2, (now[1] + other[1]) / 2);
    } else {
      camera[isPan ? "pan" : "orbit"](right, down);
    }
    viewer.takeCamera(isPan && !other);
  };
  canvas.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && !isDrag && event.button === 0) click(viewer, event);
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.oncontextmenu = (event) => event.preventDefault();
  /** @type {(event: WheelEvent) => void} */
  const wheel = (event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as a wheel with Control, in small amounts.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    camera.zoom(Math.exp(clamp(pixels, -300, 300) * 0.002), event.offsetX, event.offsetY);
    viewer.takeCamera(false);
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}
