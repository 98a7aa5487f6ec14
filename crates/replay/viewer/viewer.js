// What is on show: the step, the selection and the view. It draws whenever one of them has changed.

/** @import { Box } from "./math.js" */
/** @import { Mark, Recording, Thing, View } from "./reader.js" */
/** @import { Shape } from "./stage.js" */
import { annotate } from "./annotations.js";
import { Camera } from "./camera.js";
import { canvasById, fieldById, isPressed, setPressed, showNotice } from "./dom.js";
import { add, centerOf, grown, norm, subtract, union } from "./math.js";
import { readTheme } from "./paint.js";
import { findGlass } from "./pick.js";
import { Player, nearestIndex } from "./player.js";
import { Renderer } from "./renderer.js";
import { Stage } from "./stage.js";
import { CONTACT, JOINT, JOINT_TYPES, pairsOf, rowOf, shapeTest, sortOf } from "./tables.js";

/** If frames take longer than this, moving ones are drawn as drafts (ms). */
const SLOW_FRAME = 45;
/** A draft's pixels to one of the page's. */
const DRAFT_DENSITY = 0.7;
/** How long after the last change a draft is replaced (ms). */
const SETTLING = 250;
/** A world with more bodies or joints than this opens with its contacts or joints hidden. */
const CLUTTER = 300;
/** What is smaller than this across is a dot (px). */
const DOT = 6;
const NO_WEBGL =
  "This browser has no WebGL 2, so the world cannot be drawn. Everything else still works. " +
  "Turn on graphics acceleration, or draw a step with: scruff run SCENE --picture FILE.svg";

/** @typedef {{update: () => void, restyle?: () => void}} Part something that shows the viewer's state */

export class Viewer {
  /** @param {Recording[]} recordings */
  constructor([recording, other]) {
    this.recording = recording;
    this.player = new Player(recording.frames);
    this.stage = new Stage(recording);
    /** @type {Stage | undefined} The run that it is compared with. */
    this.other = other && new Stage(other);
    this.camera = new Camera(recording);
    this.canvas = canvasById("view");
    this.theme = readTheme();
    /** @type {Renderer | undefined} */
    this.renderer = undefined;
    /** @type {Part[]} */
    this.parts = [];
    /** @type {(() => void)[]} What depends on where the camera is. */
    this.onDrawn = [];
    /** @type {Thing[]} Nothing, one thing, or two bodies or shapes as a pair. */
    this.selection = [];
    /** @type {Mark | undefined} The one whose text is shown. */
    this.mark = recording.marks.find((mark) => mark.isFailure) ?? recording.marks[0];
    /** The panel that is open, if one is. */
    this.tab = this.mark ? "marks" : "events";
    /** @type {"auto" | "riding" | "free" | View} It shows each frame's view, moves as that does, or holds one. */
    this.framing = "auto";
    /** The frame that the camera was last placed for. */
    this.placed = 0;
    this.isDue = false;
    /** When the last frame began, and how many in a row have been slow. */
    this.pace = { last: -Infinity, wasPlaying: false, slow: 0, timer: 0 };
  }

  /** @returns {void} */
  open() {
    const { recording, stage, canvas } = this;
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => this.startRenderer());
    this.startRenderer();
    new ResizeObserver(() => this.redraw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      this.theme = readTheme();
      for (const part of this.parts) part.restyle?.();
      this.redraw();
    });
    setPressed("contacts", recording.isFlat && stage.tables.body.rows().length < CLUTTER);
    setPressed("joints", stage.tables.joint.rows().length < CLUTTER);
    if (this.mark?.isFailure) this.visit(this.mark);
  }

  /** @returns {void} */
  startRenderer() {
    const gl = this.canvas.getContext("webgl2", { alpha: false });
    this.renderer = gl ? new Renderer(gl) : undefined;
    showNotice(gl ? "" : NO_WEBGL);
    this.redraw();
  }

  /** @type {(step: number) => void} */
  seek(step) {
    this.player.goTo(this.player.indexOf(step));
    this.redraw();
  }

  /** @type {(mark: Mark) => void} */
  visit(mark) {
    const { things } = mark;
    this.seek(mark.step);
    const isPair = things.length === 2 && things.every((thing) => sortOf(thing) !== "joint");
    this.selection = things.slice(0, isPair ? 2 : 1);
    [this.mark, this.tab, this.framing, this.placed] = [mark, "marks", mark.view ?? "auto", this.player.index];
    setPressed("follow", !!mark.view);
  }

  /** @type {(direction: number) => void} Goes to the next mark, or with -1 the one before. */
  visitNext(direction) {
    const { player, mark } = this;
    const marks = direction > 0 ? this.recording.marks : [...this.recording.marks].reverse();
    const next =
      mark && this.marksHere().includes(mark)
        ? marks[marks.indexOf(mark) + 1]
        : marks.find(({ step }) => direction * (player.indexOf(step) - player.index) > 0);
    if (next) this.visit(next);
  }

  /** @returns {Mark[]} */
  marksHere() {
    return this.recording.marks.filter(({ step }) => this.player.indexOf(step) === this.player.index);
  }

  /** @type {(things: Thing[]) => void} Selects them, and opens the inspector. */
  inspect(things) {
    this.selection = things;
    if (things.length) this.tab = "inspector";
    this.redraw();
  }

  /** @returns {Box | undefined} Around the selection and a joint's bodies, but for what is static among them. */
  focus() {
    const { stage, selection } = this;
    const joint = selection.length && sortOf(selection[0]) === "joint" ? rowOf(stage.tables, selection[0]) : undefined;
    const joined = joint === undefined ? [] : stage.bodiesOfJoint(joint).map((row) => stage.thingAt("body", row));
    const moving = [...selection, ...joined].filter((thing) => !stage.isStatic(thing));
    const boxes = (moving.length ? moving : selection).flatMap(
      (at) => stage.boundsOf(at) ?? stage.lastBoundsOf(at) ?? [],
    );
    return boxes.length ? boxes.reduce(union) : undefined;
  }

  /** @type {(always: boolean) => void} Zooms to the selection if it is out of view or a dot, or always. */
  reveal(always) {
    const { camera } = this;
    this.place();
    const box = this.focus();
    if (!box) return;
    const size = norm(subtract(box.max, box.min));
    if (
      always ||
      !camera.shows(centerOf(box)) ||
      (size > camera.metre / 1000 && size < DOT * camera.pixelAt(centerOf(box)))
    ) {
      const margin = Math.min(3 * size, size / 4 + 3 * camera.metre) || camera.metre;
      this.framing = { bounds: grown(box, margin), subject: box };
      setPressed("follow", true);
    }
    this.redraw();
  }

  /** @returns {void} */
  fit() {
    this.framing = "auto";
    setPressed("follow", false);
    this.redraw();
  }

  /** @type {(isPan: boolean) => void} The user has moved the camera. */
  takeCamera(isPan) {
    this.framing = !isPan && (this.framing === "auto" || this.framing === "riding") ? "riding" : "free";
    if (isPan) setPressed("follow", false);
    this.redraw();
  }

  /** @type {(thing: Thing) => Thing | undefined} The same thing in the other run. */
  twinOf(thing) {
    return this.other?.catalog.resolve(this.stage.catalog.referenceTo(thing));
  }

  /** @returns {Stage | undefined} The other run, if it has the step on show. */
  otherHere() {
    const { other } = this;
    return other?.recording.frames[other.index].step === this.player.frame.step ? other : undefined;
  }

  /** @returns {Shape[]} The other run's shapes, but for those that lie exactly on one of this run's. */
  ghosts() {
    const other = this.otherHere();
    /** @type {(shape: Shape) => string} */
    const placeOf = ({ position, rotation, box }) => String([position, rotation, box.max]);
    const own = new Set(other ? this.stage.shapes.map(placeOf) : []);
    return other?.shapes.filter((shape) => !own.has(placeOf(shape))) ?? [];
  }

  /** @returns {Record<string, number[]>} The rows of the joints and the contacts that are drawn. */
  shown() {
    const { tables } = this.stage;
    const pairs = new Set(pairsOf(tables, this.selection));
    const showsAll = isPressed("contacts");
    const contacts = showsAll || pairs.size ? tables.contact.rows() : [];
    const joints = isPressed("joints") ? tables.joint.rows() : [];
    return {
      contacts: contacts.filter((row) => showsAll || pairs.has(tables.contact.get(row, CONTACT.pair) - 1)),
      joints: joints.filter((row) => JOINT_TYPES[tables.joint.get(row, JOINT.type) - 1] !== "filter"),
    };
  }

  /** @returns {void} */
  redraw() {
    if (!this.isDue) requestAnimationFrame((now) => this.tick(now));
    this.isDue = true;
  }

  /** @type {(now: number) => void} */
  tick(now) {
    const { player, pace } = this;
    const elapsed = now - pace.last;
    this.isDue = false;
    if (player.isPlaying && pace.wasPlaying) {
      player.advance((Math.min(elapsed, 500) / 1000) * Number(fieldById("speed").value));
      if (pace.slow < 3) pace.slow = elapsed > SLOW_FRAME ? pace.slow + 1 : 0;
    }
    [pace.last, pace.wasPlaying] = [now, player.isPlaying];
    const here = this.marksHere();
    if (here.length && !(this.mark && here.includes(this.mark))) this.mark = here[0];
    this.pose();
    // The panels come first, since they decide how much room the view has.
    for (const part of this.parts) part.update();
    const isDraft = pace.slow >= 3;
    this.draw(isDraft);
    clearTimeout(pace.timer);
    if (player.isPlaying) this.redraw();
    else if (isDraft) pace.timer = setTimeout(() => this.draw(false), SETTLING);
  }

  /** @returns {void} Brings the stages to the player's moment. */
  pose() {
    const { player, stage, other } = this;
    stage.show(player.index, player.share);
    other?.show(nearestIndex(other.recording.frames, player.frame.step), player.share);
  }

  /** @returns {void} Brings the camera there too. */
  place() {
    const { player, camera, canvas, placed } = this;
    if (this.stage.index !== player.index) this.pose();
    [camera.width, camera.height, this.placed] = [canvas.clientWidth || 1, canvas.clientHeight || 1, player.index];
    const isFollowing = isPressed("follow") && this.selection.length > 0;
    const other = isPressed("other") ? this.otherHere() : undefined;
    if (this.framing === "auto") {
      const views = [player.view, ...(other ? [other.recording.frames[other.index].view] : [])];
      camera.fit(views.map((view) => camera.boxOf(view)).reduce(union));
    } else if (typeof this.framing === "object") {
      camera.fit(camera.boxOf(this.framing));
    } else if (this.framing === "riding" && !isFollowing) {
      const [now, before] = [player.index, placed].map((index) => centerOf(camera.boxOf(player.frames[index].view)));
      camera.target = add(camera.target, subtract(now, before));
    }
    const box = isFollowing && (placed !== player.index || player.isPlaying) ? this.focus() : undefined;
    if (box && camera.keepInView(centerOf(box))) this.framing = "free";
  }

  /** @type {(isDraft: boolean) => void} */
  draw(isDraft) {
    const { stage, camera, canvas, selection, theme } = this;
    this.place();
    const density = isDraft ? DRAFT_DENSITY : devicePixelRatio;
    const [width, height] = [camera.width, camera.height].map((pixels) => Math.round(pixels * density));
    if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
    findGlass(stage, isPressed("glass") && !camera.isFlat ? camera.eye : undefined);
    const failed = this.marksHere().flatMap((mark) => (mark.isFailure ? mark.things : []));
    // The edges of a whole terrain would hide what it is paired with.
    const outlined = selection.filter((thing) => camera.isFlat || selection.length < 2 || !stage.isStatic(thing));
    const [isSelected, hasFailed] = [outlined, failed].map((things) => shapeTest(stage.tables, things));
    const ghosts = isPressed("other") ? this.ghosts() : [];
    const { joints, contacts } = this.shown();
    this.renderer?.draw(stage, camera, { theme, isSelected, hasFailed, ghosts, joints, contacts, isDraft });
    annotate(stage, camera, selection, failed, isPressed("forces"));
    for (const listener of this.onDrawn) listener();
  }
}
