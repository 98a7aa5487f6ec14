// The panel about the selection: its state, what it leads to, and its plots.

/** @import { Facts } from "./facts.js" */
/** @import { Viewer } from "./viewer.js" */
import { button, byId, element, showText } from "./dom.js";
import { breakForceOf, factsOf, linksOf, pairFactsOf } from "./facts.js";
import { Finder } from "./finder.js";
import { Plot } from "./plot.js";
import { rowOf, sortOf } from "./tables.js";

const MOST_LINKS = 20;

/** @type {(facts: Facts, others?: Facts) => HTMLElement} With the other run's values, where they differ. */
function listOf(facts, others = []) {
  const twins = new Map(others);
  const rows = facts.flatMap(([label, value]) => {
    const twin = twins.get(label) ?? value;
    return [element("dt", label), element("dd", value), ...(twin === value ? [] : [element("dd.other", twin)])];
  });
  return element("dl", ...rows);
}

export class Inspector {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    /** @type {Plot[]} */
    this.plots = [];
    /** @type {Record<string, string>} What each part was last made for. */
    this.shown = {};
    /** Whether the control that made the selection is about to vanish, so that the heading should take the focus. */
    this.takesFocus = false;
    this.finder = new Finder(viewer, "find", ["body", "joint", "shape", "contact"], (things) => this.choose(things));
    this.partner = new Finder(viewer, "partner", ["body", "shape"], ([thing]) =>
      this.choose([viewer.selection[0], thing]),
    );
    byId("zoom").onclick = () => viewer.reveal(true);
    byId("deselect").onclick = () => viewer.inspect([]);
  }

  /** @type {(part: string, subject: string) => boolean} Whether a part was last made for something else. */
  isNew(part, subject) {
    const isNew = this.shown[part] !== subject;
    this.shown[part] = subject;
    return isNew;
  }

  /** @type {(things: string[]) => void} */
  choose(things) {
    this.takesFocus = true;
    this.viewer.inspect(things);
    this.viewer.reveal(false);
  }

  /** @returns {void} */
  showSelection() {
    const { stage, other, selection } = this.viewer;
    const names = selection.flatMap((thing) => [" and ", element("bdi", stage.catalog.nameOf(thing))]);
    byId("name").replaceChildren(...names.slice(1));
    showText("sort", selection.length > 1 ? "pair" : sortOf(selection[0]));
    byId("pairing").hidden = selection.length > 1 || sortOf(selection[0]) === "joint";

    const twins = selection.flatMap((thing) => this.viewer.twinOf(thing) ?? []);
    const histories = [
      stage.historyOf(selection),
      ...(other && twins.length === selection.length ? [other.historyOf(twins)] : []),
    ];
    for (const plot of this.plots) plot.remove();
    this.plots = histories[0].quantities.flatMap((quantity, at) => {
      const runs = histories.map(({ steps, values }) => ({
        steps,
        values: values[at] ?? quantity.parts.map(() => []),
      }));
      if (runs[0].values[0].every((value) => value === null)) return [];
      const bound =
        quantity.label === "force" ? [-Infinity, this.breakForce(histories[0].exists.indexOf(true))] : undefined;
      return [new Plot(byId("plots"), this.viewer, { ...quantity, runs, bound })];
    });
    byId("selection").scrollTop = byId("inspector").scrollTop = 0;
  }

  /** @type {(frame: number) => number} That of the selected joint, which this frame has; or else infinite. */
  breakForce(frame) {
    const { stage, selection } = this.viewer;
    const tables = sortOf(selection[0]) === "joint" ? stage.stream.tables(frame) : undefined;
    return tables ? breakForceOf(tables, rowOf(tables, selection[0]) ?? 0) : Infinity;
  }

  /** @returns {void} */
  showState() {
    const { viewer } = this;
    const { stage, selection } = viewer;
    const other = viewer.otherHere();
    const parts =
      selection.length > 1
        ? pairFactsOf(stage, selection).flatMap(({ reason, facts }) => [element("p.reason", reason), listOf(facts)])
        : [listOf(factsOf(stage, selection[0]), other && factsOf(other, viewer.twinOf(selection[0])))];
    byId("state").replaceChildren(...parts);

    // The links are kept while they are the same, so that one can be pressed as the run plays.
    const links = linksOf(stage, selection);
    if (!this.isNew("links", JSON.stringify(links))) return;
    this.takesFocus ||= byId("links").contains(document.activeElement);
    const rows = [...new Set(links.map((link) => link.heading))].map((heading) => {
      const own = links.filter((link) => link.heading === heading);
      const buttons = own
        .slice(0, MOST_LINKS)
        .map(({ things, name }) => button(() => this.choose(things), element("bdi", name)));
      const more = own.length > MOST_LINKS ? [element("small", `and ${own.length - MOST_LINKS} more`)] : [];
      return element("p.chips", element("small", heading), ...buttons, ...more);
    });
    byId("links").replaceChildren(...rows);
  }

  /** @returns {void} */
  restyle() {
    this.shown.selection = "";
  }

  /** @returns {void} */
  update() {
    const { selection, tab, player } = this.viewer;
    if (tab !== "inspector") return;
    byId("selection").hidden = this.finder.update(!selection.length);
    if (byId("selection").hidden) return;
    this.partner.update(false);
    if (this.isNew("selection", String(selection))) this.showSelection();
    if (this.isNew("state", `${selection} ${player.index}`)) this.showState();
    for (const plot of this.plots) plot.update();
    if (this.takesFocus) byId("name").focus();
    this.takesFocus = false;
  }
}
