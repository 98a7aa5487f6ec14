// @ts-check
// The timeline: a lane for each sort of event, a line and a pin for each mark.

/** @type {(frames: Frame[], step: number) => number} From 0 at the first frame to 1 at the last. */
const shareOf = (frames, step) =>
  clamp((step - frames[0].step) / (frames[frames.length - 1].step - frames[0].step || 1), 0, 1);

/** @type {(canvas: HTMLCanvasElement, recording: Recording) => void} */
function drawLanes(canvas, { frames, marks }) {
  const width = canvas.clientWidth,
    height = canvas.clientHeight,
    bar = 2;
  const kinds = [...EVENT_KINDS.entries()].filter(([kind]) => frames.some((frame) => frame.counts[kind]));
  const lanes = [...new Set(kinds.map(([, { lane }]) => lane))],
    laneHeight = (height - 4) / lanes.length;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  context.scale(devicePixelRatio, devicePixelRatio);
  /** @type {(step: number) => number} */
  const xOf = (step) => Math.round(shareOf(frames, step) * (width - bar));

  // The rarest kinds come last, to lie on top.
  for (const [kind, { color, lane }] of kinds.reverse()) {
    const counts = new Float64Array(width + 1);
    for (const frame of frames) counts[xOf(frame.step)] += frame.counts[kind];
    const most = Math.max(...counts);
    context.fillStyle = color;
    counts.forEach((count, x) => {
      const tall = (laneHeight - 1) * (0.35 + 0.65 * Math.sqrt(count / most));
      if (count) context.fillRect(x, 2 + (lanes.indexOf(lane) + 1) * laneHeight - tall, bar, tall);
    });
  }
  for (const mark of marks) {
    context.fillStyle = mark.isFailure ? "#ff6675" : "#93a0b8";
    context.fillRect(xOf(mark.step), 0, bar, height);
  }
}

/** @type {(recording: Recording, visit: (mark: Mark) => void) => HTMLElement[]} Earlier failures lie on top. */
function pinsOf({ frames, marks }, visit) {
  return [...marks].reverse().map((mark) => {
    const pin = element("button");
    pin.className = mark.isFailure ? "failure" : "note";
    pin.title = `Step ${mark.step}: ${mark.text}`;
    pin.tabIndex = -1;
    pin.style.left = `calc(1px + ${shareOf(frames, mark.step)} * (100% - 2px))`;
    pin.onclick = () => visit(mark);
    return pin;
  });
}
