// Keeps the step, the selection and the view in the page's address, so that a link shows what its sender saw.

/** @import { Viewer } from "./viewer.js" */
import { fieldById, isPressed, setPressed } from "./dom.js";
import { LAYERS, TABS } from "./panels.js";
import { sortOf } from "./tables.js";

/** Browsers limit how often an address may change (ms). */
const PAUSE = 350;
const SWITCHES = [...LAYERS, "follow"];
const FIELDS = { search: "event-search", kind: "event-kind" };

/** @type {(viewer: Viewer) => string} */
function addressOf({ player, selection, stage, camera, framing, tab, mark, recording }) {
  const fields = [
    ["step", player.frame.step],
    ...selection.map((thing) => ["select", stage.catalog.referenceTo(thing)]),
    ["view", framing === "auto" ? ["auto", ...camera.numbers.slice(-2)] : camera.numbers],
    ["show", SWITCHES.filter(isPressed)],
    ["panel", tab],
    ...(mark ? [["mark", recording.marks.indexOf(mark)]] : []),
    ...Object.entries(FIELDS)
      .map(([key, id]) => [key, fieldById(id).value])
      .filter(([, value]) => value),
  ];
  const query = new URLSearchParams(fields.map((field) => field.map(String)));
  return `#${query}`.replaceAll("%2C", ",").replaceAll("%3A", ":");
}

/** @type {(viewer: Viewer) => void} What the address leaves out, or has wrong, stays as it is. */
function obey(viewer) {
  const { recording, stage, camera } = viewer;
  const query = new URLSearchParams(location.hash.slice(1));
  const [step, show, panel] = [parseInt(query.get("step") ?? ""), query.get("show"), query.get("panel")];
  const mark = recording.marks[parseInt(query.get("mark") ?? "")];
  if (mark) viewer.visit(mark);
  if (Number.isFinite(step)) viewer.seek(step);
  if (query.has("select") || query.has("view")) {
    const things = query.getAll("select").flatMap((reference) => stage.catalog.resolve(reference) ?? []);
    const isPair = things.every((thing) => ["body", "shape"].includes(sortOf(thing)));
    viewer.inspect(things.filter((thing) => sortOf(thing) !== "group").slice(0, isPair ? 2 : 1));
  }
  if (show !== null) for (const id of SWITCHES) setPressed(id, show.split(",").includes(id));
  if (panel === "" || (panel && TABS.includes(panel) && (panel !== "marks" || viewer.mark))) viewer.tab = panel;
  for (const [key, id] of Object.entries(FIELDS)) fieldById(id).value = query.get(key) ?? "";

  const view = query.get("view")?.split(",") ?? [];
  const isAuto = view[0] === "auto";
  const numbers = isAuto ? [...camera.numbers.slice(0, -2), ...view.slice(1).map(Number)] : view.map(Number);
  if (numbers.length === camera.numbers.length && numbers.every(Number.isFinite)) {
    [camera.numbers, viewer.framing, viewer.placed] = [numbers, isAuto ? "auto" : "free", viewer.player.index];
  } else if (query.has("select")) {
    viewer.reveal(false);
  }
  viewer.redraw();
}

/** @type {(viewer: Viewer) => void} */
export function connectAddress(viewer) {
  // In a notebook's frame the page has no address, and may not be given one.
  if (location.protocol === "about:") return;
  /** @type {number | undefined} */
  let timer;
  // An untouched page keeps its plain address, so that it opens at the first failure when it is written anew.
  let isTouched = false;
  for (const type of ["pointerdown", "keydown", "wheel", "input"]) {
    addEventListener(type, () => (isTouched = true), { capture: true, passive: true });
  }
  const write = () => {
    timer = undefined;
    history.replaceState(null, "", addressOf(viewer));
  };
  viewer.onDrawn.push(() => (timer ??= isTouched ? setTimeout(write, PAUSE) : undefined));
  addEventListener("hashchange", () => obey(viewer));
  if (location.hash) obey(viewer);
}
