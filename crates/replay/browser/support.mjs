// Runs scenes with the command, and opens their pages as a user would.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "scruff-replay-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Gives the page's path, and the trace of every `every`th step. */
export function record(scene, { status = 0, every = 1, options = [] } = {}) {
  writeFileSync(join(folder, "scene.json"), JSON.stringify(scene));
  const outputs = ["--replay", "page.html", "--trace", "trace.jsonl", "--every", every];
  const run = spawnSync(process.env.SCRUFF, ["run", "scene.json", ...outputs, ...options], { cwd: folder });
  assert.equal(run.status, status, `${run.error ?? ""}${run.stdout}${run.stderr}`);
  const trace = readFileSync(join(folder, "trace.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { path: join(folder, "page.html"), trace };
}

/** The test fails if the page logs an error, opens a dialog, or asks for anything but itself. */
export async function open(test, path, prepare = () => {}) {
  const page = await browser.newPage({ viewport: { width: 900, height: 560 } });
  const address = pathToFileURL(path).href,
    complaints = [];
  page.setDefaultTimeout(120_000);
  page.on("console", (message) => {
    // Reading pixels back, which only these tests do, earns a warning about speed.
    if (["error", "warning"].includes(message.type()) && !message.text().includes("ReadPixels"))
      complaints.push(message.text());
  });
  page.on("pageerror", (error) => complaints.push(error));
  page.on("dialog", (dialog) => complaints.push("a dialog") && dialog.dismiss());
  page.on("request", (request) => request.url() === address || complaints.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.addInitScript(keepDrawings);
  await page.addInitScript(prepare);
  await page.goto(address);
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

/** Ranges of red, green and blue. A body that fails is the one red thing, and contacts the one turquoise. */
export const RED = [
    [150, 255],
    [40, 82],
    [55, 100],
  ],
  TURQUOISE = [
    [70, 120],
    [225, 255],
    [200, 240],
  ];
export const WHITE = [
    [195, 255],
    [195, 255],
    [195, 255],
  ],
  KINEMATIC = [
    [50, 125],
    [80, 170],
    [150, 255],
  ];

class Replay {
  constructor(page) {
    this.page = page;
  }

  drawn() {
    return this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  async text(selector) {
    await this.drawn();
    return this.page.textContent(selector);
  }

  async step() {
    return Number((await this.text("#step")).match(/\d+/)[0]);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  scrubTo(step) {
    return this.page.fill("#scrub", String(step));
  }

  /** The numbers in one row of the selected body's state. */
  async fact(name) {
    return (await this.text(`#state dt:text-is("${name}") + dd`)).match(/-?[\d.]+/g).map(Number);
  }

  async drag(from, [right, down], button = "left") {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down({ button });
    await this.page.mouse.move(from.x + right, from.y + down, { steps: 2 });
    await this.page.mouse.up({ button });
  }

  /** How many of a canvas's pixels are within these ranges, and where their centre is on the page. */
  async find(ranges, id = "view") {
    await this.drawn();
    return this.page.evaluate(
      ([ranges, id]) => {
        const canvas = document.getElementById(id),
          { width, height } = canvas,
          { left, top } = canvas.getBoundingClientRect();
        const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
        context.drawImage(canvas, 0, 0);
        const { data } = context.getImageData(0, 0, width, height);
        let count = 0,
          x = 0,
          y = 0,
          brightness = 0;
        for (let pixel = 0; pixel < width * height; pixel++) {
          if (
            ranges.every(
              ([least, most], channel) => data[4 * pixel + channel] >= least && data[4 * pixel + channel] <= most,
            )
          ) {
            [count, x, y] = [count + 1, x + (pixel % width), y + Math.floor(pixel / width)];
            brightness += data[4 * pixel] + data[4 * pixel + 1] + data[4 * pixel + 2];
          }
        }
        return { count, x: left + x / count, y: top + y / count, brightness };
      },
      [ranges, id],
    );
  }
}

export function assertNear(actual, expected, tolerance) {
  const [seen, wanted] = [[actual].flat(), [expected].flat()];
  const isNear = seen.length === wanted.length && seen.every((value, at) => Math.abs(value - wanted[at]) <= tolerance);
  assert.ok(isNear, `${seen} is not within ${tolerance} of ${wanted}`);
}
