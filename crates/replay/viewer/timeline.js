// The timeline: a lane for each family of events, a line and a pin for each mark, and the scrubber.

/** @import { Mark } from "./reader.js" */
/** @import { Viewer } from "./viewer.js" */
import { button, byId, canvasById, element, fieldById, freshContext, themed } from "./dom.js";
import { EVENT_KINDS } from "./event_list.js";
import { clamp } from "./math.js";

/** The width of a bar (px). */
const BAR = 2;

export class Timeline {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    const { frames } = viewer.recording;
    this.viewer = viewer;
    this.scrub = fieldById("scrub");
    this.first = frames[0].step;
    this.last = frames[frames.length - 1].step;
    Object.assign(this.scrub, { min: this.first, max: this.last });
    this.scrub.oninput = () => viewer.seek(this.scrub.valueAsNumber);
    new ResizeObserver(() => this.restyle()).observe(byId("timeline"));
  }

  /** @type {(step: number) => number} */
  xOf(step) {
    const share = clamp((step - this.first) / (this.last - this.first || 1), 0, 1);
    return Math.round(share * (byId("timeline").clientWidth - BAR));
  }

  /** @returns {void} */
  drawLanes() {
    const { frames, marks } = this.viewer.recording;
    const canvas = canvasById("lanes");
    const [context, height] = [freshContext(canvas), canvas.clientHeight];
    const columns = EVENT_KINDS.map(() => new Float64Array(canvas.clientWidth + 1));
    for (const { step, counts } of frames) for (const [kind, count] of counts) columns[kind][this.xOf(step)] += count;
    const kinds = EVENT_KINDS.map((kind, at) => ({ ...kind, counts: columns[at], most: Math.max(...columns[at]) }));
    const lanes = [...new Set(kinds.filter((kind) => kind.most).map((kind) => kind.lane))].sort();
    const laneHeight = (height - 4) / lanes.length;
    // The rarest kinds come last, to lie on top.
    for (const { family, lane, counts, most } of kinds.reverse()) {
      context.fillStyle = themed(family);
      counts.forEach((count, x) => {
        const tall = (laneHeight - 1) * (0.35 + 0.65 * Math.sqrt(count / most));
        if (count) context.fillRect(x, 2 + (lanes.indexOf(lane) + 1) * laneHeight - tall, BAR, tall);
      });
    }
    for (const mark of marks) {
      context.fillStyle = themed(mark.isFailure ? "failure" : "faint");
      context.fillRect(this.xOf(mark.step), 0, BAR, height);
    }
  }

  /** @returns {void} Marks whose pins would overlap share one, which visits them in turn. */
  placePins() {
    const { viewer } = this;
    const width = parseFloat(themed("pin"));
    /** @type {Mark[][]} */
    const groups = [];
    for (const mark of viewer.recording.marks) {
      const group = groups.at(-1);
      if (group && this.xOf(mark.step) - this.xOf(group[0].step) < width) group.push(mark);
      else groups.push([mark]);
    }
    const pins = groups.map((marks) => {
      const visit = () => {
        const current = marks.findIndex((mark) => mark === viewer.mark && viewer.marksHere().includes(mark));
        viewer.visit(marks[(current + 1) % marks.length]);
      };
      const pin = button(visit, element("span", marks.length > 1 ? String(marks.length) : "!"));
      pin.className = marks.some((mark) => mark.isFailure) ? "failure" : "note";
      pin.title = `Step ${marks[0].step}: ${marks[0].text}`;
      pin.tabIndex = -1;
      pin.style.left = `${this.xOf(marks[0].step) + BAR / 2}px`;
      return pin;
    });
    byId("pins").replaceChildren(...pins);
  }

  /** @returns {void} */
  restyle() {
    this.drawLanes();
    this.placePins();
  }

  /** @returns {void} */
  update() {
    this.scrub.valueAsNumber = this.viewer.player.frame.step;
  }
}
