// A list of buttons, of which only a page is in the document. Tab stops at one, and the arrow keys reach the others.

import { button, element } from "./dom.js";
import { clamp } from "./math.js";
import { counted } from "./numbers.js";

const PAGE = 120;

/** @template T */
export class List {
  /**
   * @param {HTMLElement} box
   * @param {(item: T) => (string | Node)[]} describe
   * @param {(item: T) => void} choose
   */
  constructor(box, describe, choose) {
    this.box = box;
    this.describe = describe;
    this.choose = choose;
    /** @type {T[]} */
    this.items = [];
    /** @type {HTMLElement[]} Those of the page, which starts at item `first`. */
    this.rows = [];
    this.first = 0;
    /** The item that Tab stops at. */
    this.cursor = 0;
    box.addEventListener("keydown", (event) => {
      const stride = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
      if (!stride) return;
      event.preventDefault();
      this.moveTo(this.cursor + stride)?.focus();
    });
  }

  /** @type {(items: T[]) => void} */
  setItems(items) {
    [this.items, this.cursor, this.box.scrollTop] = [items, 0, 0];
    this.turnTo(0);
    this.moveTo(0);
  }

  /** @type {(first: number) => void} */
  turnTo(first) {
    this.first = first;
    this.rows = this.items.slice(first, first + PAGE).map((item, at) => {
      const press = () => {
        this.moveTo(first + at);
        this.choose(item);
      };
      return Object.assign(button(press, ...this.describe(item)), { tabIndex: -1, className: "row" });
    });
    /** @type {(count: number, word: string, index: number) => HTMLElement[]} */
    const more = (count, word, index) => {
      const made = button(() => this.moveTo(index)?.focus(), element("span", counted(count, word, word)));
      return count > 0 ? [Object.assign(made, { tabIndex: -1, className: "more" })] : [];
    };
    const after = this.items.length - first - PAGE;
    this.box.replaceChildren(...more(first, "before", first - 1), ...this.rows, ...more(after, "more", first + PAGE));
  }

  /** @type {(index: number) => HTMLElement | undefined} Scrolls to an item, and gives its row. */
  moveTo(index) {
    const { box } = this;
    const hadFocus = box.contains(document.activeElement);
    this.cursor = clamp(index, 0, Math.max(this.items.length - 1, 0));
    if (this.cursor < this.first || this.cursor >= this.first + PAGE) this.turnTo(Math.max(this.cursor - PAGE / 2, 0));
    const row = this.rows[this.cursor - this.first];
    for (const other of this.rows) other.tabIndex = other === row ? 0 : -1;
    if (!row) return undefined;
    box.scrollTop = clamp(box.scrollTop, row.offsetTop + 2 * row.offsetHeight - box.clientHeight, row.offsetTop);
    if (hadFocus) row.focus({ preventScroll: true });
    return row;
  }

  /** @type {(isCurrent: (item: T) => boolean) => void} */
  showCurrent(isCurrent) {
    this.rows.forEach((row, at) => row.setAttribute("aria-current", String(isCurrent(this.items[this.first + at]))));
  }
}
