// The way from a failed expectation to its cause.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ball, box, failsAt, fixed, moving, record, throwScene, yard } from "./scenes.mjs";
import { RED, assertNear, assertTrueDigits, open } from "./support.mjs";

/** Whether an element is wholly on the screen, and nothing covers its ends. */
const isInView = (replay, selector) =>
  replay.page.$eval(selector, (one) => {
    const { left, top, bottom } = one.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => one.contains(document.elementFromPoint(left + 5, y)));
  });

test("every kind of failure marks all that it is about, and its text is in view", async (context) => {
  const failures = [
    [{ joint: "cord", of: "force", step: 10, max: 1 }, ["beam", "cord", "lamp"]],
    [{ bodies: ["crate", "lamp"], of: "distance", step: 20, max: 1 }, ["crate", "lamp"]],
    [{ event: "begin", shapes: ["hoop", "stone/0"], max: 0 }, ["hoop (frame)", "stone"]],
    [{ body: "*", of: "position.y", step: 70, min: 2 }, ["crate", "stone"]],
    [{ joint: "cord", of: "exists", steps: [0, 150], equals: true }, ["beam", "cord (gone)", "lamp"]],
    [{ name: "the stone is there", body: "stone", of: "speed", step: 120, min: 0 }, ["stone (gone)"]],
  ];
  const replay = await open(context, record(yard(failures.map(([expectation]) => expectation)), { status: 1 }).path);
  for (const [index, [, names]] of failures.entries()) {
    assert.deepEqual((await replay.texts("#labels .failure")).sort(), names);
    assert.match(await replay.text("#mark-place"), new RegExp(`expect\\[${index}\\]`));
    assert.ok(await isInView(replay, "#mark-text"));
    assert.equal((await replay.find(RED)).count > 100, index < 5);
    await replay.press("n");
  }
  assert.match(await replay.text("#mark-text"), /^`the stone is there`: expected/);
});

test("no ordinary body is red, and many failures at one step are all reached", async (context) => {
  const bodies = Array.from({ length: 30 }, (_, at) => moving(`b${at}`, [at % 6, Math.floor(at / 6)], ball(0.4)));
  const expect = bodies.map(({ name }) => failsAt(9, name));
  const replay = await open(context, record({ dimensions: 2, steps: 9, bodies, expect }, { status: 1 }).path);
  assert.equal((await replay.texts("#mark-rows .row")).length, 30);
  await replay.click("#mark-previous");
  assert.match(await replay.text("#mark-text"), /`b29`/);
  assert.ok((await isInView(replay, "#mark-text")) && (await isInView(replay, "#mark-rows [aria-current=true]")));
  await replay.press("p");
  assert.match(await replay.text("#mark-text"), /`b28`/);
  await replay.press("Escape", "f", "Home");
  assert.equal((await replay.find([200, 0, 0, 255, 150, 190])).count, 0, "nor pink, nor coral");
});

test("a failure and the error that came later are both there", async (context) => {
  const scene = yard([failsAt(30, "crate")]);
  scene.actions.push({ step: 100, joint: "cord", set: { limits: [0, 1] } });
  const replay = await open(context, record(scene, { status: 2 }).path);
  assert.deepEqual([await replay.step(), await replay.text("#verdict")], [30, "2 failures"]);
  await replay.press("n");
  assert.match(await replay.text("#mark"), /step 99[^]*`cord` does not exist/);
  assert.ok((await replay.texts("#labels .failure")).includes("lamp"));
});

test("a failure's plot has the trace's values, the bound and the moment, and a click on it seeks", async (context) => {
  const expect = [
    { body: "stone", of: "position.y", steps: [10, 100], min: 2.5 },
    { body: "stone", of: "position", step: 60, equals: [-1, 4], within: 0.5 },
    { event: "begin", bodies: ["lamp", "floor"], max: 0 },
  ];
  const { path, trace, body } = record(yard(expect), { status: 1 });
  const replay = await open(context, path);
  const failure = trace.findIndex((_, step) => body("stone", step).position[1] < 2.5);
  assert.equal(await replay.text("#mark .bound"), "allowed: at least 2.5 in steps 10 to 100");
  const area = await replay.box("#mark .u-over");
  const moment = await replay.find(await replay.themed("failure", 10), "#mark canvas");
  assertNear(((moment.x - area.x) / area.width) * 150, failure, 1);
  const bound = await replay.find(await replay.themed("allowed", 10), "#mark canvas");
  assertNear((area.bottom - bound.y) / area.height, (0.15 + (2.5 - 0.3) / (4 - 0.3)) / 1.3, 0.03);

  for (const step of [15, 90, 130]) {
    await replay.click({ x: area.x + (area.width * step) / 150, y: area.y + 20 });
    assert.equal(await replay.step(), step);
    assert.equal(await replay.text("#mark output b"), String(body("stone", step)?.position[1] ?? "none"));
  }
  await replay.press("Home", "n", "n");
  assertTrueDigits(await replay.text("#mark output b"), Math.hypot(3, 4 - body("stone", 60).position[1]));
  await replay.press("n");
  const landing = trace.find(({ events }) => events.some(({ bodies }) => String(bodies) === "floor,lamp")).step;
  assert.deepEqual([await replay.step(), await replay.text("#mark output b")], [landing, "1"]);
  await replay.press("ArrowLeft");
  assert.equal(await replay.text("#mark output b"), "0");
});

test("the list has every event of the trace by name, to search, filter and jump through", async (context) => {
  const scene = yard();
  const drops = Array.from({ length: 12 }, (_, at) => moving(`drop${at}`, [8 + at, 4], ball(0.2)));
  scene.bodies.push(fixed("arch", [13.5, 2], box([7, 0.1], { name: "finish line", sensor: true })), ...drops);
  const { path, trace } = record(scene);
  const replay = await open(context, path);
  const named = (shape, body) => (shape === `${body}/0` ? body : `${shape} (${body})`);
  const traced = trace.flatMap(({ step, events = [] }) =>
    events.map(({ event, interaction, shapes, bodies }) => {
      return `${step} ${interaction} ${event}s ${named(shapes[0], bodies[0])} and ${named(shapes[1], bodies[1])}`;
    }),
  );
  const rows = async () => (await replay.texts("#event-rows .row")).map((row) => row.replace(/ at \S+\u00a0m\/s$/, ""));
  assert.deepEqual(
    (await rows()).filter((row) => /begins|ends/.test(row)),
    traced,
  );

  await replay.page.select("#event-kind", "break");
  assert.deepEqual(await rows(), ["80 joint breaks cord between beam and lamp"]);
  await replay.click("#event-rows .row");
  assert.deepEqual([await replay.step(), await replay.texts("#labels .selected")], [80, ["cord (gone)"]]);

  await replay.page.select("#event-kind", "");
  await replay.press("Home", "e");
  await replay.page.keyboard.type("FINISH begins");
  const crossings = traced.filter((row) => row.includes("begins finish line"));
  assert.deepEqual([await rows(), crossings.length], [crossings, 12]);
  await replay.press("Enter", "Escape", "]", "]", "[");
  assert.equal(await replay.step(), parseInt(crossings[1]));
  assert.deepEqual(await replay.texts("#event-rows [aria-current=true]"), [crossings[1]]);
});

test("a later impact is listed as a hit, and a long list is paged", async (context) => {
  const tray = {
    type: "chain",
    points: [
      [-2, 3],
      [-2, 0],
      [2, 0],
      [2, 3],
    ],
    friction: 0,
  };
  const bodies = [
    fixed("tray", [0, 0], tray),
    moving("puck", [0, 0.5], ball(0.5, { restitution: 1 }), { velocity: [30, 0] }),
  ];
  const { path, trace } = record({ dimensions: 2, steps: 1500, bodies });
  const replay = await open(context, path);
  const hits = trace.filter((line) => line.hits);
  await replay.page.select("#event-kind", "hit");
  assert.ok(hits.length > 150 && (await replay.text("#event-count")).startsWith(`${hits.length} of`));
  await replay.press("End", "[");
  const [when, speed] = await replay.texts("#event-rows [aria-current=true] :is(.when, small)");
  assert.equal(Number(when), hits.at(-1).step);
  assertTrueDigits(speed, hits.at(-1).hits[0].speed);
});

test("hostile names stay text, in the panels and in a link", async (context) => {
  const [name, scene] = [
    `</script><!--<img src=x onerror=alert(1)>"'\`\${1}&amp;#,:\u0000\u001b\u2028é`,
    throwScene(2),
  ];
  scene.bodies[1].name = name;
  scene.expect = [{ ...failsAt(100, name), name }];
  const { path } = record(scene, { status: 1 });
  const replay = await open(context, path);
  assert.ok((await replay.text("#mark-text")).includes("<img src=x"));
  assert.equal(await replay.text("#labels .failure"), name);
  await replay.click("#events-tab");
  assert.ok((await replay.text("#event-rows")).includes(name));
  await replay.choose("img");
  await replay.page.waitForFunction(() => location.hash.includes("panel=inspector"));
  assert.equal((await replay.page.$$("img")).length, 0);
  const linked = await open(context, path, { hash: await replay.page.evaluate(() => location.hash) });
  assert.equal(await linked.text("#name"), name);
});

for (const size of [
  [390, 760],
  [320, 568],
  [740, 360],
]) {
  test(`on a phone of ${size.join(" by ")} the world stays visible and targets fit a finger`, async (context) => {
    const scene = throwScene(3);
    scene.expect.push(failsAt(21, "ball"));
    const replay = await open(context, record(scene, { status: 1 }).path, { size });
    const inspect = () => {
      const shown = [...document.querySelectorAll("button, input, select")].filter((one) => one.checkVisibility());
      // A phone on its side is known by its coarse pointer, which a test's window lacks.
      const least = innerWidth > innerHeight ? 24 : 44;
      const small = shown
        .filter((one) => Math.min(one.offsetWidth, one.offsetHeight) < least)
        .map((one) => one.outerHTML);
      const view = document.getElementById("view").getBoundingClientRect();
      const spots = [0.1, 0.5, 0.9].flatMap((x) =>
        [0.1, 0.5, 0.9].map((y) => [x * view.width, view.top + y * view.height]),
      );
      const broken = [];
      const walker = document.createTreeWalker(document.querySelector("aside"), NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        for (const { 0: word, index } of walker.currentNode.data.matchAll(/[\w.]+/g)) {
          const range = new Range();
          range.setStart(walker.currentNode, index);
          range.setEnd(walker.currentNode, index + word.length);
          if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word);
        }
      }
      return {
        small,
        broken,
        covered: spots.filter((spot) => document.elementFromPoint(...spot).id !== "view"),
        overflows: [...document.querySelectorAll("html, header, footer, section, article")].some(
          (one) => one.scrollWidth > one.clientWidth,
        ),
        isLarge: view.width * view.height > 0.3 * innerWidth * innerHeight,
      };
    };
    const good = { small: [], broken: [], covered: [], overflows: false, isLarge: true };
    for (const tab of ["marks", "events", "inspector"]) {
      await replay.click(`#${tab}-tab`);
      assert.ok((await replay.find(RED)).count > 60);
      assert.deepEqual(await replay.page.evaluate(inspect), good, tab);
    }
    const before = await replay.box("#view");
    await replay.click("#close");
    const after = await replay.box("#view");
    assert.ok(after.width * after.height > 1.5 * before.width * before.height);
    for (const step of [21, 20]) {
      await replay.click("#pins button");
      assert.equal(await replay.step(), step, "marks that share a pin take turns");
    }
    assert.ok(await isInView(replay, "#mark-text"));
    await replay.click("#menu");
    assert.deepEqual((await replay.page.evaluate(inspect)).small, []);
  });
}
