// @ts-check
// Joins the parts, and draws whenever something has changed.

/** If frames take longer than this, moving ones are drawn as drafts (ms). */
const SLOW_FRAME = 45;
/** A draft's pixels to one of the page's. */
const DRAFT_DENSITY = 0.7;
/** How long after the last change a draft is replaced (ms). */
const SETTLING = 250;
/** A world with more contacts or joints than this opens with them hidden. */
const CLUTTER = 300;
const NO_WEBGL =
  "This browser has no WebGL 2, so the world cannot be drawn. The timeline, marks and events still work. " +
  "Turn on graphics acceleration, or draw a step with: scruff run SCENE --picture FILE.svg";

class Viewer {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.player = new Player(recording.frames);
    this.stage = new Stage(recording);
    this.camera = new Camera(recording);
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("view"));
    this.scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
    this.speed = /** @type {HTMLSelectElement} */ (byId("speed"));
    /** @type {Renderer | undefined} */
    this.renderer = undefined;
    /** @type {string | undefined} A body's id. */
    this.selected = undefined;
    /** @type {Frame | undefined} The one whose events are listed. */
    this.listed = undefined;
    this.isDue = false;
    /** When the last frame began, and how many in a row have been slow. */
    this.pace = { last: -Infinity, wasPlaying: false, slow: 0, timer: 0 };
  }

  /** @returns {void} */
  open() {
    const { recording, stage } = this,
      [first] = recording.marks;
    showHeadings(recording, (mark) => this.visit(mark));
    for (const connect of [connectButtons, connectKeys, connectPointer]) connect(this);
    this.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.canvas.addEventListener("webglcontextrestored", () => this.startRenderer());
    this.startRenderer();
    this.resize();
    new ResizeObserver(() => this.resize()).observe(this.canvas);

    stage.show(0, 0);
    const start = stage.subject();
    if (first?.isFailure) this.visit(first);
    stage.show(this.player.index, 0);
    this.camera.fit(union(start, stage.subject()));
    byId("contacts").ariaPressed = String(recording.isFlat && stage.bodies.rows().length < CLUTTER);
    byId("joints").ariaPressed = String(stage.joints.rows().length < CLUTTER);
  }

  /** @returns {void} */
  startRenderer() {
    const gl = this.canvas.getContext("webgl2", { alpha: false });
    this.renderer = gl ? new Renderer(gl) : undefined;
    showNotice(gl ? "" : NO_WEBGL);
    this.redraw();
  }

  /** @returns {void} */
  resize() {
    const { canvas, camera } = this;
    [camera.width, camera.height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    drawLanes(/** @type {HTMLCanvasElement} */ (byId("lanes")), this.recording);
    this.redraw();
  }

  /** @type {(mark: Mark) => void} */
  visit(mark) {
    this.player.goTo(this.player.indexOf(mark.step));
    this.select(mark.body ?? this.selected);
  }

  /** @type {(id: string | undefined) => void} */
  select(id) {
    this.selected = id;
    this.redraw();
  }

  /** @returns {void} */
  redraw() {
    if (!this.isDue) requestAnimationFrame((now) => this.tick(now));
    this.isDue = true;
  }

  /** @type {(now: number) => void} */
  tick(now) {
    const { player, pace } = this,
      elapsed = now - pace.last;
    this.isDue = false;
    if (player.isPlaying && pace.wasPlaying) {
      player.advance((Math.min(elapsed, 500) / 1000) * Number(this.speed.value));
      if (pace.slow < 3) pace.slow = elapsed > SLOW_FRAME ? pace.slow + 1 : 0;
    }
    [pace.last, pace.wasPlaying] = [now, player.isPlaying];
    const isDraft = pace.slow >= 3;
    this.draw(isDraft);
    clearTimeout(pace.timer);
    if (player.isPlaying) this.redraw();
    else if (isDraft) pace.timer = setTimeout(() => this.draw(false), SETTLING);
  }

  /** @type {(isDraft: boolean) => void} */
  draw(isDraft) {
    const { recording, player, stage, camera } = this;
    const density = isDraft ? DRAFT_DENSITY : devicePixelRatio;
    const [width, height] = [camera.width, camera.height].map((pixels) => Math.round(pixels * density));
    if (width !== this.canvas.width || height !== this.canvas.height) Object.assign(this.canvas, { width, height });
    stage.show(player.index, player.share);
    const selected = stage.rowOf(this.selected);
    if (isPressed("follow") && selected !== undefined) camera.target = stage.poses[selected].position;
    stage.findGlass(isPressed("glass") && !camera.isFlat ? camera.eye : undefined);
    const failures = recording.marks.filter((mark) => mark.isFailure && player.indexOf(mark.step) === player.index);
    const failed = new Set(failures.map((mark) => stage.rowOf(mark.body)));
    this.renderer?.draw(stage, camera, {
      selected,
      failed,
      isDraft,
      contacts: isPressed("contacts"),
      joints: isPressed("joints"),
    });

    this.scrub.valueAsNumber = player.frame.step;
    byId("keys").hidden = !isPressed("help");
    showClock(player, recording.marks);
    showCensus(stage, camera);
    showBody(stage, this.selected, selected);
    if (this.listed !== player.frame) showEvents(recording, (this.listed = player.frame), (id) => this.select(id));
  }
}

readRecording(byId("recording").textContent ?? "")
  .then((recording) => (recording.frames.length ? new Viewer(recording).open() : showNotice("Nothing was recorded.")))
  .catch((error) => showNotice(`This replay cannot be shown. It may be damaged, or the browser too old. (${error})`));
