// The keys. The page's help lists them.

/** @import { EventList } from "./event_list.js" */
/** @import { Viewer } from "./viewer.js" */
import { byId } from "./dom.js";
import { clamp } from "./math.js";

/** How far a key pans or orbits, as the pixels of a drag, and by what factor it zooms. */
const NUDGE = 40;
const ZOOM = 1.25;
const BUTTONS = { " ": "play", c: "contacts", j: "joints", v: "forces", x: "glass", b: "other", l: "follow", f: "fit" };

/** @type {(viewer: Viewer, events: EventList) => void} */
export function connectKeys(viewer, events) {
  const { player, camera } = viewer;
  const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
  /** @type {(by: number) => () => void} */
  const changeSpeed = (by) => () => (speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1));
  /** @type {(right: number, down: number) => (isShifted: boolean) => void} */
  const move = (right, down) => (isShifted) => {
    const isPan = camera.isFlat || !isShifted;
    camera[isPan ? "pan" : "orbit"](-right * NUDGE, -down * NUDGE);
    viewer.takeCamera(isPan);
  };
  /** @type {(factor: number) => () => void} */
  const zoom = (factor) => () => {
    camera.zoom(factor, camera.width / 2, camera.height / 2);
    viewer.takeCamera(false);
  };
  /** @type {(tab: string, id: string) => () => void} At once, so that the next key already goes into the field. */
  const enter = (tab, id) => () => {
    viewer.tab = tab;
    for (const part of viewer.parts) part.update();
    byId(id).focus();
  };
  /** @type {Record<string, (isShifted: boolean) => void>} */
  const actions = {
    arrowleft: (isShifted) => player.goTo(player.index - (isShifted ? 10 : 1)),
    arrowright: (isShifted) => player.goTo(player.index + (isShifted ? 10 : 1)),
    home: () => player.goTo(0),
    end: () => player.goTo(Infinity),
    p: () => viewer.visitNext(-1),
    n: () => viewer.visitNext(1),
    "[": () => events.visitNext(-1),
    "]": () => events.visitNext(1),
    "-": changeSpeed(-1),
    "+": changeSpeed(1),
    "=": changeSpeed(1),
    w: move(0, -1),
    a: move(-1, 0),
    s: move(0, 1),
    d: move(1, 0),
    i: zoom(1 / ZOOM),
    o: zoom(ZOOM),
    z: () => viewer.reveal(true),
    "/": enter("inspector", "find"),
    e: enter("events", "event-search"),
    "?": () => byId("help").click(),
    escape: () => viewer.inspect([]),
  };
  for (const [key, id] of Object.entries(BUTTONS)) actions[key] = () => byId(id).hidden || byId(id).click();

  addEventListener("keydown", (event) => {
    const [key, target] = [event.key.toLowerCase(), /** @type {HTMLElement} */ (event.target)];
    // Some layouts need AltGr, which comes as Control and Alt, for a bracket.
    const isModified = event.metaKey || event.ctrlKey !== event.altKey;
    if (target.matches("input[type=search], select") && key === "escape") target.blur();
    else if (actions[key] && !isModified && !isTakenBy(target, key)) {
      event.preventDefault();
      actions[key](event.shiftKey);
    }
    viewer.redraw();
  });
}

/** @type {(target: HTMLElement, key: string) => boolean} Whether the focused control has its own use for a key. */
function isTakenBy(target, key) {
  if (target.closest("dialog") || target.matches("input[type=search]")) return true;
  return target.matches("select") ? key.length > 1 || key === " " : target.matches("button") && key === " ";
}
