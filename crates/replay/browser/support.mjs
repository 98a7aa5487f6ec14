// Opens pages as a user would, in the browser that `run` has chosen.

import assert from "node:assert/strict";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const { CHROMIUM, FIREFOX } = process.env;
const CHROMIUM_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];

/** Chromium shows the dark theme, and Firefox the light one. */
export const isDark = !FIREFOX;
const browser = await puppeteer.launch(
  FIREFOX
    ? { browser: "firefox", executablePath: FIREFOX, extraPrefsFirefox: { "webgl.force-enabled": true } }
    : { executablePath: CHROMIUM, args: [...CHROMIUM_FLAGS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] },
);
after(() => browser.close());

/** The test fails if the page logs an error, opens a dialog, or asks for anything but itself. */
export async function open(test, path, { size = [1100, 640], hash = "", prepare = () => {} } = {}) {
  const [page, address, complaints] = [await browser.newPage(), pathToFileURL(path).href, []];
  await page.setViewport({ width: size[0], height: size[1] });
  if (isDark) await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
  page.setDefaultTimeout(120_000);
  page.on("console", (message) => {
    // Reading pixels back, which only these tests do, earns a warning about speed.
    const isComplaint = ["error", "warn"].includes(message.type()) && !message.text().includes("ReadPixels");
    if (isComplaint) complaints.push(message.text());
  });
  page.on("pageerror", (error) => complaints.push(error));
  page.on("dialog", (dialog) => complaints.push("a dialog") && dialog.dismiss());
  page.on("request", (request) => {
    if (![address, "blob:", "data:"].some((own) => request.url().startsWith(own))) complaints.push(request.url());
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.evaluateOnNewDocument(keepDrawings);
  await page.evaluateOnNewDocument(prepare);
  await page.goto(address + hash);
  await page.waitForFunction(() => !document.getElementById("notice").textContent.startsWith("Loading"));
  return new Replay(page);
}

/** Lets the view's pixels be read after they have been shown. */
function keepDrawings() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
  };
}

/** Each has the least red, green and blue, and the most. What has failed is the one red thing. */
export const RED = [120, 25, 35, 255, 85, 105];
export const KINEMATIC = [35, 55, 170, 125, 170, 255];
export const ANY = [0, 0, 0, 255, 255, 255];

class Replay {
  constructor(page) {
    this.page = page;
  }

  /** Waits for the page's frame, and for the one in which plots learn their size. */
  drawn() {
    return this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  /** Of each element that is on show. */
  async texts(selector) {
    await this.drawn();
    return this.page.$$eval(selector, (all) =>
      all.filter((one) => one.checkVisibility()).map((one) => one.textContent),
    );
  }

  async text(selector) {
    return (await this.texts(selector))[0];
  }

  async box(selector) {
    await this.drawn();
    return this.page.$eval(selector, (one) => one.getBoundingClientRect().toJSON());
  }

  async step() {
    return Number((await this.text("#step")).match(/\d+/)[0]);
  }

  /** Each is a key, or `Shift+` and a key. */
  async press(...keys) {
    for (const key of keys) {
      const isShifted = key.startsWith("Shift+");
      if (isShifted) await this.page.keyboard.down("Shift");
      await this.page.keyboard.press(key.replace("Shift+", ""));
      if (isShifted) await this.page.keyboard.up("Shift");
      await this.drawn();
    }
  }

  async click(target) {
    await this.drawn();
    await (target.x ? this.page.mouse.click(Math.round(target.x), Math.round(target.y)) : this.page.click(target));
  }

  /** Selects by name, with the keyboard. */
  async choose(query) {
    await this.press("/");
    await this.page.keyboard.type(query);
    await this.press("Enter");
  }

  scrubTo(step) {
    const scrub = (field, value) =>
      Object.assign(field, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    return this.page.$eval("#scrub", scrub, step);
  }

  /** One row of the selection's state, or with `other` the row below it. */
  async fact(label, other = false) {
    await this.drawn();
    const find = (terms, label, other) => {
      const value = terms.find((term) => term.textContent === label).nextElementSibling;
      return (other ? value.nextElementSibling : value).textContent;
    };
    return this.page.$$eval("#state dt", find, label, other);
  }

  async drag(from, [right, down], button = "left") {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down({ button });
    await this.page.mouse.move(Math.round(from.x + right), from.y + down, { steps: 2 });
    await this.page.mouse.up({ button });
  }

  /** The range of colours near one of the theme's. */
  async themed(name, spread = 25) {
    const read = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
    const channels = (await this.page.evaluate(read, name)).match(/\w\w/g).map((pair) => parseInt(pair, 16));
    return [-spread, spread].flatMap((by) => channels.map((channel) => channel + by));
  }

  /** How many of a canvas's pixels are within a range of colours, and their centre and extent on the page. */
  async find(range, selector = "#view") {
    await this.drawn();
    const search = (canvas, range) => {
      const [{ width, height }, place] = [canvas, canvas.getBoundingClientRect()];
      const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
      context.drawImage(canvas, 0, 0);
      const { data } = context.getImageData(0, 0, width, height);
      const found = { count: 0, x: 0, y: 0, brightness: 0, left: 1e9, right: -1e9 };
      for (let at = 0; at < data.length; at += 4) {
        const [red, green, blue] = [data[at], data[at + 1], data[at + 2]];
        if (red < range[0] || green < range[1] || blue < range[2] || data[at + 3] < 128) continue;
        if (red > range[3] || green > range[4] || blue > range[5]) continue;
        const [x, y] = [place.left + ((at / 4) % width), place.top + Math.floor(at / 4 / width)];
        [found.count, found.x, found.y] = [found.count + 1, found.x + x, found.y + y];
        [found.left, found.right] = [Math.min(found.left, x), Math.max(found.right, x)];
        found.brightness += red + green + blue;
      }
      return { ...found, x: found.x / found.count, y: found.y / found.count };
    };
    return this.page.$eval(selector, search, range);
  }
}

export const numbersIn = (text) => text.match(/-?\d+(\.\d+)?(e-?\d+)?/g);

export function assertNear(actual, expected, tolerance) {
  const [seen, wanted] = [[actual].flat(), [expected].flat()];
  const isNear = seen.length === wanted.length && seen.every((value, at) => Math.abs(value - wanted[at]) <= tolerance);
  assert.ok(isNear, `${String(seen)} is not within ${tolerance} of ${String(wanted)}`);
}

/** Each number in `text` is within half its last digit of the truth, which is itself known only as an `f32`. */
export function assertTrueDigits(text, expected) {
  const [shown, truths] = [numbersIn(text), [expected].flat()];
  assert.equal(shown.length, truths.length, text);
  shown.forEach((number, at) => {
    const [digits, exponent = 0] = number.split("e");
    const lastDigit = 10 ** (exponent - (digits.split(".")[1]?.length ?? 0));
    assertNear(Number(number), truths[at], lastDigit / 2 + Math.abs(truths[at]) * 2 ** -22);
  });
}
