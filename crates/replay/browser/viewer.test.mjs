// What a user can do with a replay, judged by the page's text and pixels against the run's trace.

import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { KINEMATIC, RED, TURQUOISE, WHITE, assertNear, open, record } from "./support.mjs";

const ANY = [
  [0, 255],
  [0, 255],
  [0, 255],
];
const ball = (radius, more) => ({ type: "ball", radius, ...more });
const box = (half_extents, more) => ({ type: "box", half_extents, ...more });
const failsAt = (step, body) => ({ body, of: "speed", step, min: 999 });

/** A ball is thrown beside a post, and lands on a floor. */
function throwScene(dimensions) {
  const vector = (...components) => components.slice(0, dimensions);
  return {
    dimensions,
    steps: 150,
    bodies: [
      { name: "floor", type: "static", position: vector(0, -0.5, 0), shapes: [box(vector(6, 0.5, 3))] },
      { name: "ball", position: vector(-2, 3, 0), velocity: vector(1, 0, 0.2), shapes: [ball(0.6)] },
      { name: "post", type: "kinematic", position: vector(3, 1, 0), shapes: [box(vector(0.4, 1, 0.4))] },
    ],
    expect: [failsAt(100, "ball"), failsAt(20, "ball")],
  };
}

for (const dimensions of [2, 3]) {
  test(`in ${dimensions}D it opens at the first failure, and bodies answer to clicks`, async (context) => {
    const { path, trace } = record(throwScene(dimensions), { status: 1 }),
      replay = await open(context, path);
    assert.deepEqual(
      [await replay.step(), await replay.text("#verdict"), await replay.text("#name")],
      [20, "2 failures", "ball"],
    );
    assert.match(await replay.text("#marks [aria-current=true]"), /step 20.*expected speed/);
    for (const step of [20, 149, 3, 77]) {
      await replay.scrubTo(step);
      assertNear(await replay.fact("position"), trace[step].bodies[1].position, 1e-3);
      assertNear(await replay.fact("velocity"), trace[step].bodies[1].velocity, 1e-3);
      assertNear(await replay.fact("rotation"), trace[step].bodies[1].rotation, 1e-3);
    }
    await replay.press("p", "Escape");
    for (const [color, name] of [
      [KINEMATIC, "post"],
      [RED, "ball"],
    ]) {
      const { x, y } = await replay.find(color);
      await replay.page.mouse.click(x, y);
      assert.equal(await replay.text("#name"), name);
      await replay.press("Escape");
    }
  });

  test(`in ${dimensions}D the view pans, zooms${dimensions === 3 ? ", orbits" : ""} and fits`, async (context) => {
    const replay = await open(context, record(throwScene(dimensions), { status: 1 }).path),
      from = { x: 450, y: 400 };
    await replay.press("Escape", "f");
    const start = await replay.find(RED);
    await replay.drag(from, [60, 30], dimensions === 2 ? "left" : "right");
    const panned = await replay.find(RED);
    assertNear([panned.x - start.x, panned.y - start.y], [60, 30], dimensions === 2 ? 1 : 6);
    await replay.page.mouse.move(panned.x, panned.y);
    await replay.page.mouse.wheel(0, -250);
    const zoomed = await replay.find(RED);
    assert.ok(zoomed.count > 2 * panned.count);
    assertNear([zoomed.x, zoomed.y], [panned.x, panned.y], 6);
    await replay.press("f");
    assertNear((await replay.find(RED)).x, start.x, 1);
    if (dimensions === 3) {
      assert.ok(start.x < (await replay.find(KINEMATIC)).x);
      await replay.drag({ x: 200, y: 400 }, [450, 0]);
      assert.ok((await replay.find(RED)).x > (await replay.find(KINEMATIC)).x, "from behind they change sides");
    }
  });
}

test("it plays, pauses, steps and scrubs, and its timeline has events and failures", async (context) => {
  const { path, trace } = record(throwScene(2), { status: 1 }),
    replay = await open(context, path),
    { page } = replay;
  const moves = { ArrowRight: 21, "Shift+ArrowLeft": 11, End: 150, p: 100, Home: 0, ArrowLeft: 0, n: 20 };
  for (const [key, step] of Object.entries(moves)) {
    await replay.press(key);
    assert.equal(await replay.step(), step, key);
  }
  for (const [button, step] of [
    ["#forward", 21],
    ["#back", 20],
    ["#pins button:first-child", 100],
  ]) {
    await page.click(button);
    assert.equal(await replay.step(), step, button);
  }
  const bar = await page.locator("#scrub").boundingBox();
  await replay.drag({ x: bar.x + 0.9 * bar.width, y: bar.y + 15 }, [-0.7 * bar.width, 0]);
  assertNear(await replay.step(), 30, 1);

  const landing = trace.find((line) => line.events?.length).step;
  assertNear(
    ((
      await replay.find(
        [
          [240, 250],
          [160, 170],
          [60, 70],
        ],
        "lanes",
      )
    ).x -
      bar.x) /
      bar.width,
    landing / 150,
    0.01,
  );
  await replay.scrubTo(landing);
  assert.equal(await replay.text("#events"), "collision begins floor and ball");

  await replay.press("Home", "-", "-", "-", " ");
  await page.waitForFunction(() => document.getElementById("scrub").value > 1);
  await replay.press(" ");
  const paused = await replay.step();
  await page.waitForTimeout(700);
  assert.deepEqual([await replay.step(), paused < 150, await page.inputValue("#speed")], [paused, true, "0.05"]);
  await page.selectOption("#speed", "8");
  await page.click("#play");
  await page.waitForSelector("#step:text-is('step 150 of 150')");
  assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
});

test("contacts and joints toggle, sleepers are dim, and fluids and sensors are seen through", async (context) => {
  const { path } = record({
    dimensions: 2,
    steps: 120,
    bodies: [
      { name: "floor", type: "static", shapes: [{ type: "halfspace", normal: [0, 1] }] },
      { name: "crate", position: [0, 1], shapes: [box([1, 1], { density: 5 })] },
      { name: "bob", position: [3, 2], shapes: [ball(0.2)] },
      {
        name: "cover",
        type: "static",
        position: [0, 1],
        shapes: [box([1.5, 1.5], { fluid: {} }), ball(1.6, { sensor: true })],
      },
    ],
    joints: [
      {
        type: "distance",
        bodies: ["floor", "bob"],
        anchors: [
          [3, 4],
          [3, 2],
        ],
      },
    ],
    actions: [{ step: 100, body: "crate", remove: true }],
  });
  const replay = await open(context, path);
  await replay.scrubTo(5);
  for (const [color, button] of [
    [TURQUOISE, "#contacts"],
    [WHITE, "#joints"],
  ]) {
    assert.ok((await replay.find(color)).count > 10, button);
    await replay.page.click(button);
    assert.equal((await replay.find(color)).count, 0, button);
  }
  const brightness = [];
  for (const step of [5, 99, 100]) {
    await replay.scrubTo(step);
    brightness.push((await replay.find(ANY)).brightness);
  }
  assert.ok(brightness[0] > 1.01 * brightness[1] && brightness[1] > 1.01 * brightness[2], `${brightness}`);
});

test("bodies and shapes come, change and go, and an error is marked", async (context) => {
  const lift = (name, x) => ({
    name,
    type: "kinematic",
    position: [x, 0],
    shapes: [box([1, 1]), box([1, 1], { position: [0, 3] })],
  });
  const actions = [
    { step: 2, shape: "old/1", remove: true },
    { step: 3, body: "old", remove: true },
    { step: 4, add: lift("new", 4) },
    { step: 5, shape: "new/0", set: { sensor: true } },
    { step: 6, body: "old", impulse: [1, 0] },
  ];
  const replay = await open(context, record({ dimensions: 2, bodies: [lift("old", 0)], actions }, { status: 2 }).path);
  assert.match(await replay.text("#marks"), /step 5.*`old` does not exist/);
  const seen = [];
  for (let step = 1; step <= 5; step++) seen.push(await replay.scrubTo(step).then(() => replay.find(KINEMATIC)));
  assertNear(
    seen.map(({ count }) => count / seen[0].count),
    [1, 0.5, 0, 1, 0.5],
    0.03,
  );
  await replay.page.mouse.click(seen[4].x, seen[4].y);
  assert.equal(await replay.text("#name"), "new");
  await replay.scrubTo(1);
  assert.match(await replay.text("#state"), /not in the world/);
});

test("hostile names stay text", async (context) => {
  const name = `</script><!--<img src=x onerror=alert(1)>"'\`\${1}&amp;\u0000\u001b\u2028é`,
    scene = throwScene(2);
  scene.bodies[1].name = name;
  scene.expect = [failsAt(100, name)];
  const { path, trace } = record(scene, { status: 1 }),
    replay = await open(context, path);
  assert.equal(await replay.text("#name"), name);
  assert.ok((await replay.text("#marks")).includes("<img src=x"));
  await replay.scrubTo(trace.find((line) => line.events?.length).step);
  assert.ok((await replay.text("#events")).includes(name));
  assert.equal(await replay.page.locator("img").count(), 0);
});

test("a long run keeps to its budget, and to the steps around a failure found at the end", async (context) => {
  const steps = 20_000,
    spinner = (x) => ({ position: [x, 0], angular_velocity: x, shapes: [ball(0.3)] });
  const bodies = [{ name: "shot", velocity: [0, 10], shapes: [ball(0.3)] }, ...[1, 2, 3, 4, 5, 6].map(spinner)];
  const expect = [{ body: "shot", of: "position.y", steps: [0, steps], over: "max", min: 1e4 }];
  const scene = { dimensions: 2, gravity: [0, -0.1], sleep: false, steps, bodies, expect };
  const { path, trace } = record(scene, { status: 1, every: steps, options: ["--replay-budget", "1"] });
  assert.ok(statSync(path).size <= 1e6);
  const replay = await open(context, path),
    peak = await replay.step();
  assertNear(peak, (60 * 10) / 0.1, 20);
  assert.match(await replay.text("#marks"), new RegExp(`step ${peak}`));
  await replay.press("Shift+ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowLeft");
  assert.equal(await replay.step(), peak - 30);
  await replay.press("Home", "ArrowRight");
  assert.ok((await replay.step()) > 1);
  await replay.press("End");
  assertNear(await replay.fact("position"), trace[1].bodies[0].position, 1e-3);
});

test("5,000 bodies take a handful of draw calls", async (context) => {
  const place = (index) => [index % 50, Math.floor(index / 2500), Math.floor(index / 50) % 50];
  const shape = (index) => (index % 2 ? ball(0.2 + index * 2e-5) : box([0.3, 0.2 + index * 2e-5, 0.3]));
  const bodies = Array.from({ length: 5000 }, (_, index) => ({
    type: "kinematic",
    position: place(index),
    shapes: [shape(index)],
  }));
  const replay = await open(context, record({ dimensions: 3, steps: 1, bodies }).path, () => {
    const { prototype } = WebGL2RenderingContext,
      draw = prototype.drawElementsInstanced;
    window.calls = 0;
    prototype.drawElementsInstanced = function (...all) {
      window.calls++;
      draw.apply(this, all);
    };
  });
  assert.ok((await replay.find(KINEMATIC)).count > 20_000);
  await replay.page.evaluate(() => (window.calls = 0));
  await replay.press("ArrowRight");
  assert.match(await replay.text("#census"), /5,000 bodies/);
  const calls = await replay.page.evaluate(() => window.calls);
  assert.ok(calls > 0 && calls < 30, `${calls}`);
});

test("it says so if there is no WebGL, or if the page is damaged", async (context) => {
  const { path } = record(throwScene(3), { status: 1 });
  const replay = await open(context, path, () => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind) {
      return kind === "2d" ? getContext.call(this, kind) : null;
    };
  });
  assert.match(await replay.text("#notice"), /no WebGL 2.*--picture/);
  assert.deepEqual([await replay.step(), await replay.text("#name")], [20, "ball"]);
  writeFileSync(path, readFileSync(path).subarray(0, -400));
  assert.match(await (await open(context, path)).text("#notice"), /damaged/);
});
