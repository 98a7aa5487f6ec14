// The failures and notes: the current one in full, with its plot, above the list of all.

/** @import { Mark } from "./reader.js" */
/** @import { Viewer } from "./viewer.js" */
import { button, byId, element, showText } from "./dom.js";
import { List } from "./list.js";
import { counted, single } from "./numbers.js";
import { Plot } from "./plot.js";

const MOST_LINKS = 12;

/** @type {(mark: Mark) => string[]} What it says, and the place in a scene file with which that may begin. */
function partsOf({ text }) {
  const [, place = "", message = text] = text.match(/^(.+?:\d+:\d+: \S+): ([^]*)$/) ?? [];
  return [message, place];
}

export class MarkList {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    const { marks, unlisted } = viewer.recording;
    this.viewer = viewer;
    /** @type {Mark | undefined} */
    this.shown = undefined;
    /** @type {Plot | undefined} */
    this.plot = undefined;
    /** @type {List<Mark>} */
    this.list = new List(
      byId("mark-rows"),
      (mark) => [
        element(mark.isFailure ? "span.when.failure" : "span.when", String(mark.step)),
        " ",
        element("span", partsOf(mark)[0]),
      ],
      (mark) => viewer.visit(mark),
    );
    this.list.setItems(marks);
    byId("mark-rows").hidden = byId("mark-steps").hidden = marks.length < 2;
    const more = unlisted[0] + unlisted[1];
    showText("mark-count", more ? `and ${counted(more, "more", "more")}, which the page has no room for` : "");
    byId("mark-previous").onclick = () => this.turn(-1);
    byId("mark-next").onclick = () => this.turn(1);
    byId("banner").onclick = () => (viewer.tab = "marks");
  }

  /** @type {(direction: number) => void} */
  turn(direction) {
    const { marks } = this.viewer.recording;
    this.viewer.visit(
      marks[(marks.findIndex((mark) => mark === this.shown) + direction + marks.length) % marks.length],
    );
  }

  /** @type {(mark: Mark) => void} */
  show(mark) {
    const { viewer } = this;
    const [{ marks }, [message, place]] = [viewer.recording, partsOf(mark)];
    const heading = `${mark.isFailure ? (viewer.other ? "Differs at step" : "Failed at step") : "Step"} ${mark.step}`;
    const title = button(() => viewer.visit(mark), heading);
    title.className = mark.isFailure ? "failure" : "";
    byId("mark-title").replaceChildren(title);
    showText("mark-number", `${marks.indexOf(mark) + 1} of ${marks.length}`);
    showText("mark-text", message);
    showText("mark-place", place);
    const links = mark.things.slice(0, MOST_LINKS).map((thing) => {
      const inspect = () => {
        viewer.inspect([thing]);
        viewer.reveal(false);
      };
      return button(inspect, element("bdi", viewer.stage.catalog.nameOf(thing)));
    });
    if (mark.things.length === 2 && mark.things.every((thing) => !thing.startsWith("joint"))) {
      links.push(button(() => viewer.inspect(mark.things), "How they interact"));
    }
    const more = mark.things.length - MOST_LINKS;
    byId("mark-things").replaceChildren(...links, ...(more > 0 ? [element("small", `and ${more} more`)] : []));

    this.plot?.remove();
    this.plot =
      mark.plot &&
      new Plot(byId("mark-plot"), viewer, {
        ...mark.plot,
        unit: "",
        moment: mark.isFailure ? mark.step : undefined,
        format: mark.plot.isFlag ? (value) => String(value > 0) : single,
        runs: [
          {
            steps: mark.plot.samples.map(([step]) => step),
            values: [mark.plot.samples.map(([, value]) => (Number.isNaN(value) ? null : value))],
          },
        ],
        parts: [""],
      });
    // Its readout takes room from the list.
    this.plot?.update();
    this.list.moveTo(marks.indexOf(mark));
    this.list.showCurrent((other) => other === mark);
    byId("marks").scrollTop = byId("mark").scrollTop = 0;
    this.shown = mark;
  }

  /** @returns {void} */
  restyle() {
    this.shown = undefined;
  }

  /** @returns {void} */
  update() {
    const { mark, tab } = this.viewer;
    const isHidden = mark?.isFailure && tab !== "marks" && this.viewer.marksHere().includes(mark);
    showText("banner", mark && isHidden ? partsOf(mark)[0] : "");
    byId("banner").title = mark?.text ?? "";
    if (!mark || tab !== "marks") return;
    if (mark !== this.shown) this.show(mark);
    this.plot?.update();
  }
}
