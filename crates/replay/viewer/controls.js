// @ts-check
// The buttons, the keyboard and the pointer.

/** A press that moves fewer pixels than this is a click. */
const CLICK_SLACK = 4;

/** @type {(viewer: Viewer) => void} */
function connectButtons(viewer) {
  const { player } = viewer,
    { frames } = player;
  /** @type {Record<string, () => void>} */
  const actions = {
    play: () => player.toggle(),
    back: () => player.goTo(player.index - 1),
    forward: () => player.goTo(player.index + 1),
    fit: () => viewer.camera.fit(viewer.stage.subject()),
  };
  for (const id of ["contacts", "joints", "glass", "follow", "help"]) {
    actions[id] = () => (byId(id).ariaPressed = String(!isPressed(id)));
  }
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  Object.assign(viewer.scrub, { min: frames[0].step, max: frames[frames.length - 1].step });
  viewer.scrub.oninput = () => player.goTo(player.indexOf(viewer.scrub.valueAsNumber));
  for (const type of ["click", "input"]) addEventListener(type, () => viewer.redraw());
}

/** @type {(viewer: Viewer) => void} */
function connectKeys(viewer) {
  const { player, speed } = viewer,
    marks = [...viewer.recording.marks].sort((a, b) => a.step - b.step);
  /** @type {(by: number) => void} */
  const changeSpeed = (by) => void (speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1));
  /** @type {(mark: Mark | undefined) => void} */
  const visit = (mark) => mark && viewer.visit(mark);
  /** @type {Record<string, (stride: number) => void>} */
  const actions = {
    arrowleft: (stride) => player.goTo(player.index - stride),
    arrowright: (stride) => player.goTo(player.index + stride),
    home: () => player.goTo(0),
    end: () => player.goTo(Infinity),
    n: () => visit(marks.find((mark) => player.indexOf(mark.step) > player.index)),
    p: () => visit(marks.filter((mark) => player.indexOf(mark.step) < player.index).at(-1)),
    "-": () => changeSpeed(-1),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    escape: () => viewer.select(undefined),
  };
  const buttons = { " ": "play", c: "contacts", j: "joints", x: "glass", l: "follow", f: "fit", "?": "help" };
  for (const [key, id] of Object.entries(buttons)) actions[key] = () => byId(id).click();
  addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event.shiftKey ? 10 : 1);
    viewer.redraw();
  });
  // Some browsers press the focused button when Space is let go.
  addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
}

/** @type {(viewer: Viewer) => void} */
function connectPointer(viewer) {
  const { canvas, camera, stage } = viewer;
  /** @type {Map<number, Vec>} Where each finger or button that is down was last seen. */
  const pointers = new Map();
  let travel = 0;
  canvas.onpointerdown = (event) => {
    travel = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, [event.offsetX, event.offsetY, 0]);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const before = pointers.get(event.pointerId),
      now = [event.offsetX, event.offsetY, 0];
    if (!before) return;
    const [right, down] = subtract(now, before),
      other = [...pointers.values()].find((place) => place !== before);
    pointers.set(event.pointerId, now);
    travel += Math.hypot(right, down);
    if (other) {
      camera.pan(right / 2, down / 2);
      camera.zoom(
        norm(subtract(before, other)) / (norm(subtract(now, other)) || 1),
        (now[0] + other[0]) / 2,
        (now[1] + other[1]) / 2,
      );
    } else {
      camera[camera.isFlat || event.shiftKey || event.buttons > 1 ? "pan" : "orbit"](right, down);
    }
    viewer.redraw();
  };
  canvas.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travel < CLICK_SLACK && event.button === 0) {
      const row = stage.pick(...camera.ray(event.offsetX, event.offsetY), CLICK_SLACK * camera.pixel);
      viewer.select(row === undefined ? undefined : stage.idOf(row));
    }
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a touchpad comes as a wheel with Control, in small amounts.
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
      camera.zoom(Math.exp(clamp(pixels, -300, 300) * 0.002), event.offsetX, event.offsetY);
      viewer.redraw();
    },
    { passive: false },
  );
}
