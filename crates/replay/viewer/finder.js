// A search field, and the things that it finds by name.

/** @import { Thing } from "./reader.js" */
/** @import { Viewer } from "./viewer.js" */
import { matcher } from "./catalog.js";
import { byId, element, fieldById } from "./dom.js";
import { List } from "./list.js";
import { shapesOfPair, sortOf } from "./tables.js";

export class Finder {
  /**
   * @param {Viewer} viewer
   * @param {string} id of the field, whose results go in `id-rows`
   * @param {string[]} sorts what it finds, in order; `contact` for those of the step on show
   * @param {(things: Thing[]) => void} choose
   */
  constructor(viewer, id, sorts, choose) {
    this.viewer = viewer;
    this.sorts = sorts;
    this.field = fieldById(id);
    this.box = byId(`${id}-rows`);
    /** @type {string | undefined} What the list was last filled for. */
    this.shown = undefined;
    /** @type {List<Thing[]>} */
    this.list = new List(
      this.box,
      (things) => this.describe(things),
      (things) => {
        this.field.value = "";
        choose(things);
      },
    );
    this.field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      this.update(false);
      if (event.key === "Enter") this.list.rows[0]?.click();
      else this.list.moveTo(0)?.focus();
    });
  }

  /** @type {(things: Thing[]) => (string | Node)[]} */
  describe(things) {
    const names = things.flatMap((thing) => [" and ", element("bdi", this.viewer.stage.catalog.nameOf(thing))]);
    return [
      element("span.sort", things.length > 1 ? "contact" : sortOf(things[0])),
      " ",
      element("span", ...names.slice(1)),
    ];
  }

  /** @type {(listsAll: boolean) => boolean} `listsAll` is for an empty field. Gives whether it lists anything. */
  update(listsAll) {
    const { stage } = this.viewer;
    const query = this.field.value.trim();
    const findsContacts = !!query && this.sorts.includes("contact");
    const state = `${findsContacts ? stage.index : ""}:${query}`;
    this.box.hidden = !query && !listsAll;
    if (this.box.hidden || this.shown === state) return !this.box.hidden;
    const matches = matcher(query);
    const contacts = (findsContacts ? stage.tables.pair.rows() : [])
      .map((row) => shapesOfPair(stage.tables, row))
      .filter((shapes) => matches(`contact ${shapes.map((shape) => stage.nameOfShape(shape)).join(" and ")}`))
      .map((shapes) => shapes.map((shape) => stage.thingAt("shape", shape)));
    this.list.setItems([...stage.catalog.search(query, this.sorts).map((thing) => [thing]), ...contacts]);
    this.shown = state;
    return true;
  }
}
