// The names of a run's things, and the things that have a name.

/** @import { Recording, Thing } from "./reader.js" */
import { sortOf } from "./tables.js";

/** @type {(query: string) => (text: string) => boolean} Whether a text has every word of the query, in any case. */
export function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

export class Catalog {
  /** @param {Recording} recording */
  constructor({ names }) {
    this.names = names;
    /** @type {Map<string, Thing>} By `sort:name`, the first that has each. */
    this.named = new Map();
    for (const [thing, name] of [...names].reverse()) {
      if (name !== undefined) this.named.set(`${sortOf(thing)}:${name}`, thing);
    }
  }

  /** @type {(thing: Thing) => string} */
  nameOf(thing) {
    return this.names.get(thing) ?? thing;
  }

  /** @type {(shape: Thing, body: Thing) => string} A body stands for its first shape, unless that has a name. */
  nameOnBody(shape, body) {
    const [own, owner] = [this.names.get(shape), this.nameOf(body)];
    if (own === undefined || own === `${owner}/0`) return owner;
    return own.startsWith(`${owner}/`) ? own : `${own} (${owner})`;
  }

  /** @type {(thing: Thing) => string} What finds it again in another run of its scene: its name, or else its id. */
  referenceTo(thing) {
    const reference = `${sortOf(thing)}:${this.names.get(thing)}`;
    return this.named.get(reference) === thing ? reference : thing;
  }

  /** @type {(reference: string) => Thing | undefined} */
  resolve(reference) {
    return this.names.has(reference) ? reference : this.named.get(reference);
  }

  /** @type {(query: string, sorts: string[]) => Thing[]} One whose whole name it is comes first. */
  search(query, sorts) {
    const [matches, whole] = [matcher(query), query.trim().toLowerCase()];
    const found = [...this.names.keys()].filter(
      (thing) => sorts.includes(sortOf(thing)) && matches(`${sortOf(thing)} ${this.nameOf(thing)}`),
    );
    /** @type {(thing: Thing) => number} */
    const rank = (thing) => (this.nameOf(thing).toLowerCase() === whole ? -1 : sorts.indexOf(sortOf(thing)));
    return found.sort((a, b) => rank(a) - rank(b));
  }
}
