// @ts-check
// Which frame is on show, and the passing of time.

class Player {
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

  /** @type {(index: number) => void} Pauses there. */
  goTo(index) {
    this.index = clamp(index, 0, this.frames.length - 1);
    this.time = this.frame.time;
    this.isPlaying = false;
  }

  /** @type {(step: number) => number} The index of the nearest frame. */
  indexOf(step) {
    let low = 0,
      high = this.frames.length - 1;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.frames[middle].step <= step) low = middle;
      else high = middle;
    }
    return step - this.frames[low].step < this.frames[high].step - step ? low : high;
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
