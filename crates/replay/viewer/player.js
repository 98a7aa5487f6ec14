// Which frame is on show, and the passing of time.

/** @import { Frame, View } from "./reader.js" */
import { clamp, mixedBox } from "./math.js";

/** @type {(frames: {step: number}[], step: number) => number} They are in order of their steps. */
export function nearestIndex(frames, step) {
  let [low, high] = [0, frames.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (frames[middle].step <= step) low = middle;
    else high = middle;
  }
  return high > low && frames[high].step - step <= step - frames[low].step ? high : low;
}

export class Player {
  /** @param {Frame[]} frames */
  constructor(frames) {
    this.frames = frames;
    this.index = 0;
    this.time = frames[0].time;
    this.isPlaying = false;
  }

  /** @returns {Frame} */
  get frame() {
    return this.frames[this.index];
  }

  /** @returns {number} How far it is on the way to the next frame. */
  get share() {
    const next = this.frames[this.index + 1];
    return next && this.isPlaying ? (this.time - this.frame.time) / (next.time - this.frame.time) || 0 : 0;
  }

  /** @returns {View} What to show of this moment. */
  get view() {
    const [{ share }, now, next] = [this, this.frame.view, (this.frames[this.index + 1] ?? this.frame).view];
    return { bounds: mixedBox(now.bounds, next.bounds, share), subject: mixedBox(now.subject, next.subject, share) };
  }

  /** @type {(index: number) => void} Pauses there. */
  goTo(index) {
    this.index = clamp(index, 0, this.frames.length - 1);
    this.time = this.frame.time;
    this.isPlaying = false;
  }

  /** @type {(step: number) => number} The index of the nearest frame. */
  indexOf(step) {
    return nearestIndex(this.frames, step);
  }

  /** @returns {void} */
  toggle() {
    const { isPlaying } = this;
    this.goTo(!isPlaying && this.index === this.frames.length - 1 ? 0 : this.index);
    this.isPlaying = !isPlaying;
  }

  /** @type {(seconds: number) => void} */
  advance(seconds) {
    this.time += seconds;
    while (this.frames[this.index + 1]?.time <= this.time) this.index++;
    if (this.index === this.frames.length - 1) this.goTo(this.index);
  }
}
