// The view of the world and the player, judged by the page's text and pixels against the run's trace.

import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { ball, box, failsAt, fixed, moving, record, throwScene, yard } from "./scenes.mjs";
import { ANY, KINEMATIC, RED, assertNear, assertTrueDigits, isDark, open } from "./support.mjs";

for (const dimensions of [2, 3]) {
  const vector = (...components) => components.slice(0, dimensions);

  test(`in ${dimensions}D it opens at the first failure, and bodies answer to clicks`, async (context) => {
    const { path, body } = record(throwScene(dimensions), { status: 1 });
    const replay = await open(context, path);
    assert.deepEqual([await replay.step(), await replay.text("#verdict")], [20, "2 failures"]);
    assert.match(await replay.text("#mark"), /step 20[^]*expected speed/);
    for (const [color, name] of [
      [KINEMATIC, "post"],
      [RED, "ball"],
    ]) {
      await replay.click(await replay.find(color));
      assert.equal(await replay.text("#name"), name);
    }
    for (const step of [20, 149, 3, 77]) {
      await replay.scrubTo(step);
      for (const key of ["position", "velocity", "rotation"]) {
        assertTrueDigits(await replay.fact(key), body("ball", step)[key]);
      }
    }
  });

  test(`in ${dimensions}D the view pans, zooms${dimensions === 3 ? ", orbits" : ""} and fits`, async (context) => {
    const replay = await open(context, record(throwScene(dimensions), { status: 1 }).path);
    await replay.press("Escape", "f");
    const start = await replay.find(RED);
    await replay.drag({ x: 450, y: 400 }, [60, 30], dimensions === 2 ? "left" : "right");
    const panned = await replay.find(RED);
    assertNear([panned.x - start.x, panned.y - start.y], [60, 30], dimensions === 2 ? 1 : 6);
    await replay.page.mouse.move(Math.round(panned.x), Math.round(panned.y));
    await replay.page.mouse.wheel({ deltaY: -250 });
    await replay.drawn();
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

  for (const down of [[0, 1, 0], dimensions === 2 ? [1, 0, 0] : [0, 0, -1]]) {
    test(`in ${dimensions}D with gravity along ${String(down)} things fall down, to a ground`, async (context) => {
      const along = (length) => vector(...down.map((part) => part * length));
      const bodies = [
        fixed("ground", along(3), { type: "halfspace", normal: along(-1) }),
        moving("stone", along(0), ball(0.5)),
        moving("post", vector(...(down[0] ? [0, 2, 0] : [2, 0, 0])), ball(0.3), { type: "kinematic" }),
      ];
      const expect = [failsAt(0, "stone"), failsAt(60, "stone")];
      const replay = await open(
        context,
        record({ dimensions, gravity: along(10), bodies, expect }, { status: 1 }).path,
      );
      await replay.press("Escape", "f");
      const [high, post] = [await replay.find(RED), await replay.find(KINEMATIC)];
      await replay.press("End");
      const low = await replay.find(RED);
      assert.ok(low.y > high.y + 100 && Math.abs(low.x - high.x) < 15 && (down[0] || post.x > high.x));
      await replay.click({ x: low.x - 120, y: low.y + 70 });
      assert.equal(await replay.text("#name"), "ground");
    });
  }
}

/** Its ring has a label only while its middle is in view. Its size is that of its outline. */
async function assertInView(replay, name, steps) {
  await replay.choose(name);
  await replay.press("f");
  for (const step of steps) {
    await replay.scrubTo(step);
    assert.ok((await replay.texts("#labels .selected")).includes(name), `at step ${step}`);
    const { left, right } = await replay.find(await replay.themed("text", 40));
    assert.ok(right - left >= 9, `${name} is ${right - left} px wide at step ${step}`);
  }
}

test("the view keeps to the action, however far it goes and whenever it starts", async (context) => {
  const ground = fixed("ground", [0, 0], { type: "halfspace", normal: [0, 1] });
  const shot = moving("shot", [0, 0.5], ball(0.2), { velocity: [40, 25] });
  let replay = await open(context, record({ dimensions: 2, steps: 400, bodies: [ground, shot] }).path);
  await assertInView(replay, "shot", [0, 100, 200, 300, 400]);

  const actions = [{ step: 20, add: moving("late", [300, 4], ball(0.3)) }];
  replay = await open(context, record({ dimensions: 2, steps: 90, bodies: [ground], actions }).path);
  await assertInView(replay, "late", [20, 90]);

  const ledge = fixed("ledge", [0, -0.5], box([5, 0.5]));
  const bodies = [ledge, moving("keeper", [0, 0.3], ball(0.3)), moving("leaper", [6, 1], ball(0.3))];
  replay = await open(context, record({ dimensions: 2, steps: 500, bodies }).path);
  await assertInView(replay, "keeper", [0, 60, 120, 500]);
});

test("each failure is framed with its surroundings, and followed from there", async (context) => {
  const bodies = [
    moving("ground", [0, -0.5], box([200, 0.5]), { type: "kinematic" }),
    moving("shot", [0, 0.5], ball(0.15), { velocity: [30, 8] }),
  ];
  const scene = { dimensions: 2, steps: 200, bodies, expect: [failsAt(5, "shot"), failsAt(180, "shot")] };
  const replay = await open(context, record(scene, { status: 1 }).path);
  for (const step of [5, 180]) {
    assert.equal(await replay.step(), step);
    assert.ok((await replay.find(RED)).count > 150 && (await replay.find(KINEMATIC)).count > 5000);
    await replay.press("n");
  }
  await replay.scrubTo(60);
  assert.deepEqual(await replay.texts("#labels .selected"), ["shot"]);
});

test("it plays, pauses, steps and scrubs, and its timeline has events and failures", async (context) => {
  const { path, trace } = record(throwScene(2), { status: 1 });
  const replay = await open(context, path);
  const { page } = replay;
  const moves = { ArrowRight: 21, "Shift+ArrowLeft": 11, End: 150, p: 100, Home: 0, ArrowLeft: 0, n: 20 };
  for (const [key, step] of Object.entries(moves)) {
    await replay.press(key);
    assert.equal(await replay.step(), step, key);
  }
  for (const [button, step] of Object.entries({ "#forward": 21, "#back": 20, "#pins button:last-child": 100 })) {
    await replay.click(button);
    assert.equal(await replay.step(), step, button);
  }
  const bar = await replay.box("#scrub");
  await replay.drag({ x: Math.round(bar.x + 0.9 * bar.width), y: Math.round(bar.y + 15) }, [-0.7 * bar.width, 0]);
  assertNear(await replay.step(), 30, 1);
  const landing = trace.find((line) => line.events?.length).step;
  const lane = await replay.find(await replay.themed("collision", 6), "#lanes");
  assertNear((lane.x - bar.x) / bar.width, landing / 150, 0.01);

  await replay.press("Home", "-", "-", "-", " ");
  await page.waitForFunction(() => document.getElementById("scrub").value > 1);
  await replay.press(" ");
  const paused = await replay.step();
  await new Promise((done) => setTimeout(done, 700));
  const speed = await page.$eval("#speed", (field) => field.value);
  assert.deepEqual([await replay.step(), paused < 150, speed], [paused, true, "0.05"]);
  await page.select("#speed", "8");
  await replay.click("#play");
  await page.waitForFunction(() => document.getElementById("step").textContent === "step 150 of 150");
  await page.waitForSelector("#play[aria-pressed=false]");
});

test("contacts and joints toggle, sleepers are dim, and fluids and sensors are seen through", async (context) => {
  const scene = yard();
  scene.bodies.push(
    fixed("cover", [0, 1], [box([1.5, 1.5], { fluid: { density: 0.01 } }), ball(1.6, { sensor: true })]),
  );
  scene.actions = [{ step: 100, body: "crate", remove: true }];
  const replay = await open(context, record(scene).path);
  await replay.scrubTo(5);
  for (const [color, button] of Object.entries({ contact: "#contacts", text: "#joints" })) {
    const range = await replay.themed(color, color === "text" ? 48 : 25);
    const shown = (await replay.find(range)).count;
    await replay.click(button);
    assert.ok(shown > 10 && (await replay.find(range)).count === 0, button);
  }
  await replay.choose("cover");
  await replay.press("z", "i", "i", "i", "Escape");
  const brightness = [];
  for (const step of [5, 99, 100]) brightness.push(await replay.scrubTo(step).then(() => replay.find(ANY)));
  const [awake, asleep, gone] = brightness.map((found) => found.brightness);
  // The crate covers over 10,000 pixels, and each should change by at least 10 levels in each channel.
  assert.ok(awake - asleep > 3e5 && (isDark ? asleep - gone : gone - asleep) > 3e5, `${awake} ${asleep} ${gone}`);
});

test("bodies and shapes come, change and go", async (context) => {
  const lift = (name, x) =>
    moving(name, [x, 0], [box([1, 1]), box([1, 1], { position: [0, 3] })], { type: "kinematic" });
  const actions = [
    { step: 2, shape: "old/1", remove: true },
    { step: 3, body: "old", remove: true },
    { step: 4, add: lift("new", 4) },
    { step: 5, shape: "new/0", set: { sensor: true } },
  ];
  const replay = await open(context, record({ dimensions: 2, bodies: [lift("old", 0)], actions }).path);
  assert.deepEqual(await replay.texts("#event-rows .row"), ["3 removed old", "4 added new"]);
  const seen = [];
  for (let step = 1; step <= 5; step++) seen.push(await replay.scrubTo(step).then(() => replay.find(KINEMATIC)));
  assertNear(
    seen.map(({ count }) => count / seen[0].count),
    [1, 0.5, 0, 1, 0.5],
    0.03,
  );
  await replay.click(seen[4]);
  assert.equal(await replay.text("#name"), "new");
  await replay.scrubTo(1);
  assert.match(await replay.text("#state"), /not in the world/);
});

test("a long run keeps to its budget, and to the steps around a failure found at the end", async (context) => {
  const steps = 20_000;
  const spinner = (x) => ({ position: [x, 0], angular_velocity: x, shapes: [ball(0.3)] });
  const bodies = [{ name: "shot", velocity: [0, 10], shapes: [ball(0.3)] }, ...[1, 2, 3, 4, 5, 6].map(spinner)];
  const expect = [{ body: "shot", of: "position.y", steps: [0, steps], over: "max", min: 1e4 }];
  const scene = { dimensions: 2, gravity: [0, -0.1], sleep: false, steps, bodies, expect };
  const { path, body } = record(scene, { status: 1, every: steps, options: ["--replay-budget", "1"] });
  assert.ok(statSync(path).size <= 1e6);
  const replay = await open(context, path);
  const peak = await replay.step();
  assertNear(peak, (60 * 10) / 0.1, 20);
  assert.match(await replay.text("#mark output"), new RegExp(`step ${peak}(499|500)\\.`));
  await replay.press("Shift+ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowLeft");
  assert.equal(await replay.step(), peak - 30);
  await replay.press("Home", "ArrowRight");
  assert.ok((await replay.step()) > 1);
  await replay.press("End");
  await replay.click("#inspector-tab");
  assertTrueDigits(await replay.fact("position"), body("shot", 1).position);
});

test("5,000 bodies take a handful of draw calls", async (context) => {
  const place = (index) => [index % 50, Math.floor(index / 2500), Math.floor(index / 50) % 50];
  const shape = (index) => (index % 2 ? ball(0.2 + index * 2e-5) : box([0.3, 0.2 + index * 2e-5, 0.3]));
  const bodies = Array.from({ length: 5000 }, (_, at) => moving(null, place(at), shape(at), { type: "kinematic" }));
  const prepare = () => {
    const { prototype } = WebGL2RenderingContext;
    const draw = prototype.drawElementsInstanced;
    window.calls = 0;
    prototype.drawElementsInstanced = function (...all) {
      window.calls++;
      draw.apply(this, all);
    };
  };
  const replay = await open(context, record({ dimensions: 3, steps: 1, bodies }).path, { prepare });
  assert.ok((await replay.find(KINEMATIC)).count > 20_000);
  await replay.page.evaluate(() => (window.calls = 0));
  await replay.press("ArrowRight");
  assert.match(await replay.text("#census"), /5,000 bodies/);
  const calls = await replay.page.evaluate(() => window.calls);
  assert.ok(calls > 0 && calls < 30, `${calls}`);
});

test("it says so if there is no WebGL, or if the page is damaged", async (context) => {
  const { path } = record(throwScene(3), { status: 1 });
  const prepare = () => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind) {
      return kind === "2d" ? getContext.call(this, kind) : null;
    };
  };
  const replay = await open(context, path, { prepare });
  assert.match(await replay.text("#notice"), /no WebGL 2.*--picture/);
  assert.deepEqual([await replay.step(), await replay.text("#mark-things")], [20, "ball"]);
  writeFileSync(path, readFileSync(path).subarray(0, -400));
  assert.match(await (await open(context, path)).text("#notice"), /damaged/);
});
