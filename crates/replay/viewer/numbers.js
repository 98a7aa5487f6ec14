// Numbers as text, with no more digits than were recorded.

/** As in `src/quantized.rs`. */
const EXPONENT_BIAS = 50;

const FLOAT = new Float32Array(1);
const FLOAT_BITS = new Uint32Array(FLOAT.buffer);

/** @type {(bits: number) => number} */
export function floatOf(bits) {
  FLOAT_BITS[0] = bits;
  return FLOAT[0];
}

/** @type {(code: number, digits: number) => number} Undoes `significant` in `src/quantized.rs`. */
export function significantOf(code, digits) {
  const [size, end] = [Math.abs(code), 10 ** digits];
  return Math.sign(code) * Number(`${size % end}e${Math.floor(size / end) - EXPONENT_BIAS - digits + 1}`);
}

/** @type {(value: number) => string} The fewest digits that give this `f32` back, as in a trace. */
export function single(value) {
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}

/** @type {(value: number, decimals: number) => string} For an `f32` that was rounded to so many decimals. */
export function fixed(value, decimals) {
  const lastBit = 2 ** (Math.floor(Math.log2(Math.abs(value))) - 23);
  if (lastBit > 10 ** -decimals) return single(Math.fround(value));
  return decimals < 0 ? `${Math.round(value * 10 ** decimals)}e${-decimals}` : value.toFixed(decimals);
}

/** @type {(value: number, digits: number) => string} */
export const rounded = (value, digits) => (value ? value.toPrecision(digits).replace("e+", "e") : "0");

/** @type {(value: number) => string} For a round number, without the error of the sum that gave it. */
export const plain = (value) => String(Number(value.toPrecision(12)));

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
