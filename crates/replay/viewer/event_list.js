// The list of all events, to search, filter and jump through.

/** @import { WorldEvent } from "./reader.js" */
/** @import { Viewer } from "./viewer.js" */
import { matcher } from "./catalog.js";
import { byId, element, fieldById, showText } from "./dom.js";
import { List } from "./list.js";
import { counted, rounded } from "./numbers.js";
import { IMPACT_DIGITS } from "./reader.js";
import { sortOf } from "./tables.js";

/** By their numbers in `src/events.rs`. Each family has a colour of that name, and a lane of the timeline. */
export const EVENT_KINDS = [
  { label: "joint breaks", family: "break", lane: 0 },
  { label: "sensor begins", family: "sensor", lane: 0 },
  { label: "sensor ends", family: "sensor", lane: 0 },
  { label: "fluid begins", family: "fluid", lane: 1 },
  { label: "fluid ends", family: "fluid", lane: 1 },
  { label: "added", family: "body", lane: 3 },
  { label: "removed", family: "body", lane: 3 },
  { label: "collision begins", family: "collision", lane: 2 },
  { label: "collision ends", family: "collision", lane: 2 },
  { label: "hit", family: "hit", lane: 2 },
  { label: "wakes", family: "sleep", lane: 3 },
  { label: "sleeps", family: "sleep", lane: 3 },
];

export class EventList {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    /** @type {List<WorldEvent>} */
    this.list = new List(
      byId("event-rows"),
      (event) => this.describe(event),
      (event) => this.visit(event),
    );
    /** @type {WorldEvent | undefined} The one that was visited last. */
    this.visited = undefined;
    /** What the list was last filtered by, and the frame that it was last scrolled for. */
    this.shown = { filter: "", index: -1 };
    this.total = viewer.recording.frames.flatMap((frame) => frame.counts).reduce((sum, [, count]) => sum + count, 0);
    byId("event-previous").onclick = () => this.visitNext(-1);
    byId("event-next").onclick = () => this.visitNext(1);
    byId("event-search").addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.visitNext(event.shiftKey ? -1 : 1, true);
    });
  }

  /** @type {(event: WorldEvent) => string[]} Its names, with a word between each two. */
  namesOf({ things }) {
    const { catalog } = this.viewer.stage;
    if (things.length === 4)
      return [catalog.nameOnBody(things[0], things[2]), "and", catalog.nameOnBody(things[1], things[3])];
    const names = things.map((thing) => catalog.nameOf(thing));
    if (names.length === 3) return [names[0], "between", names[1], "and", names[2]];
    return names.length === 2 ? [names[0], "and", names[1]] : names;
  }

  /** @type {(event: WorldEvent) => (string | Node)[]} */
  describe(event) {
    const { label, family } = EVENT_KINDS[event.kind];
    const names = this.namesOf(event).flatMap((text, at) => [" ", at % 2 ? text : element("bdi", text)]);
    const unit = this.viewer.recording.metre === 1 ? "m/s" : "units/s";
    const speed = event.speed ? [" ", element("small", `at ${rounded(event.speed, IMPACT_DIGITS)}\u00a0${unit}`)] : [];
    const kind = element("b", label);
    kind.style.color = `var(--${family})`;
    return [element("span.when", String(event.step)), " ", element("span", kind, ...names, ...speed)];
  }

  /** @returns {void} */
  filter() {
    const [query, family] = [fieldById("event-search").value, fieldById("event-kind").value];
    if (this.shown.filter === `${family}:${query}`) return;
    this.shown = { filter: `${family}:${query}`, index: -1 };
    const [{ recording, stage }, matches] = [this.viewer, matcher(query)];
    const found = recording.events.filter(({ kind, things }) => {
      if (family && EVENT_KINDS[kind].family !== family) return false;
      return (
        !query || matches([EVENT_KINDS[kind].label, ...things.map((thing) => stage.catalog.nameOf(thing))].join(" "))
      );
    });
    this.list.setItems(found);
    const [all, lost] = [counted(recording.events.length, "event"), this.total - recording.events.length];
    const count = query || family ? `${found.length.toLocaleString("en")} of ${all}` : all;
    showText(
      "event-count",
      lost > 0 ? `${count}; ${counted(lost, "more", "more")} did not fit the page's budget` : count,
    );
  }

  /** @type {(event: WorldEvent) => boolean} */
  isHere({ step }) {
    return this.viewer.player.indexOf(step) === this.viewer.player.index;
  }

  /** @type {(event: WorldEvent) => void} */
  visit(event) {
    const { viewer } = this;
    this.visited = event;
    viewer.seek(event.step);
    viewer.selection = event.things.filter((thing) => sortOf(thing) === sortOf(event.things[0]));
    viewer.reveal(false);
  }

  /** @type {(direction: number, wraps?: boolean) => void} Goes to the next listed, or with -1 the one before. */
  visitNext(direction, wraps = false) {
    this.filter();
    const { visited, viewer } = this;
    const items = direction > 0 ? this.list.items : [...this.list.items].reverse();
    const next =
      visited && this.isHere(visited) && items.includes(visited)
        ? items[items.indexOf(visited) + 1]
        : items.find(({ step }) => direction * (step - viewer.player.frame.step) >= 0);
    const chosen = next ?? (wraps ? items[0] : undefined);
    if (!chosen) return;
    this.visit(chosen);
    [viewer.tab, this.shown.index] = ["events", -1];
  }

  /** @returns {void} */
  update() {
    const { viewer, list, visited } = this;
    if (viewer.tab !== "events") return void (this.shown.index = -1);
    this.filter();
    const isAtVisited = !!visited && this.isHere(visited) && list.items.includes(visited);
    if (this.shown.index !== viewer.player.index) {
      const next = list.items.findIndex((event) =>
        isAtVisited ? event === visited : event.step >= viewer.player.frame.step,
      );
      list.moveTo(next < 0 ? Infinity : next);
      this.shown.index = viewer.player.index;
    }
    list.showCurrent((event) => (isAtVisited ? event === visited : this.isHere(event)));
  }
}
