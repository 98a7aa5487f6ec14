// Inspecting, plotting, linking and comparing.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { ball, box, failsAt, fixed, moving, pathOf, record, scruff, throwScene, yard } from "./scenes.mjs";
import { RED, assertNear, assertTrueDigits, numbersIn, open } from "./support.mjs";

const G = 9.81;

/** The readout of each plot, by its title's first word. */
async function readouts(replay) {
  const [titles, values] = [await replay.texts("#plots figcaption bdi"), await replay.texts("#plots output")];
  const numbers = await replay.page.$$eval("#plots output", (all) =>
    all.map((one) => [...one.querySelectorAll("b")].map((value) => value.lastChild.data).join(" ")),
  );
  assert.equal(values.length, titles.length);
  return Object.fromEntries(titles.map((title, at) => [title, numbers[at]]));
}

for (const [dimensions, length_unit, far] of [
  [2, 1, 0],
  [3, 1, 20_000],
  [2, 32, 0],
  [2, 0.01, 0],
]) {
  test(`a body's plots have only true digits, in ${dimensions}D at ${length_unit} units a metre`, async (context) => {
    const vector = (...components) => components.slice(0, dimensions).map((metres) => metres * length_unit);
    const spin = dimensions === 2 ? 3 : [0, 0, 3];
    const stone = moving("stone", vector(far, 9, 0), ball(0.5 * length_unit), { mass: 2, angular_velocity: spin });
    const { path, body } = record({ dimensions, length_unit, bodies: [{ ...stone, velocity: vector(3.21, 4, 1) }] });
    const replay = await open(context, path);
    await replay.choose("stone");
    const area = await replay.box("#plots .u-over");
    await replay.page.$eval("#plots .u-over", (one) => one.scrollIntoView({ block: "center" }));
    for (const step of [7, 33, 58]) {
      await replay.click({ x: area.x + (area.width * step) / 60, y: (await replay.box("#plots .u-over")).y + 20 });
      await replay.page.mouse.move(5, 5);
      assert.equal(await replay.step(), step);
      const [{ position, velocity }, shown] = [body("stone", step), await readouts(replay)];
      const [speed, inertia] = [Math.hypot(...velocity), (dimensions === 2 ? 0.5 : 0.4) * 2 * (0.5 * length_unit) ** 2];
      const kinetic = speed ** 2 + 4.5 * inertia;
      assertTrueDigits(shown.position, position);
      assertTrueDigits(shown.speed, speed);
      assertTrueDigits(shown.energy, [kinetic, kinetic + 2 * G * length_unit * position[1]]);
      assert.ok(numbersIn(shown.position)[1].replace(/^[0.]+|\./g, "").length >= 5, shown.position);
    }
  });
}

test("joints, shapes and contacts are found by name, and their forces are the weights", async (context) => {
  const replay = await open(context, record(yard()).path);
  await replay.scrubTo(25);
  await replay.choose("cord");
  assert.deepEqual([await replay.fact("state"), await replay.fact("breaks at")], ["distance", "90 N"]);
  const cord = await readouts(replay);
  assertNear([Number(cord.force), Number(cord.travel)], [2 * G, 2.5], 0.01);
  assertNear(parseFloat(await replay.text("#labels .force")), 2 * G, 0.01);
  await replay.scrubTo(90);
  assert.equal((await readouts(replay)).force, "none");

  await replay.scrubTo(25);
  await replay.choose("lid");
  assert.deepEqual([await replay.fact("state"), await replay.fact("friction")], ["box, solid", "0.6"]);
  await replay.choose("contact crate floor");
  assert.equal(await replay.fact("state"), "touching at 2 points");
  assertTrueDigits(await replay.fact("force"), 3 * G);

  await replay.press("Escape", "f");
  const arrows = () => replay.themed("force").then((range) => replay.find(range, "#annotations"));
  assert.equal((await arrows()).count, 0);
  await replay.press("v");
  assertNear((await replay.texts("#labels .force")).map(parseFloat), [3 * G, 2 * G], 0.05);
  await replay.press("v");
  await replay.choose("crate");
  const [arrow, contacts] = [await arrows(), await replay.find(await replay.themed("contact"))];
  assert.ok(arrow.count > 50 && arrow.y < contacts.y - 15, "the floor pushes up");
});

test("bodies, shapes, joints and contacts can be picked", async (context) => {
  const expect = [{ joint: "cord", of: "force", step: 9, max: 1 }, failsAt(25, "crate")];
  const replay = await open(context, record(yard(expect), { status: 1 }).path);
  const picked = async (place) => replay.click(place).then(() => replay.texts("#sort, #name"));
  await replay.press("Escape", "f");
  const lamp = await replay.find(RED);
  assert.deepEqual(await picked({ x: lamp.x, y: lamp.y - 50 }), ["cord", "joint"]);
  await replay.scrubTo(25);
  const crate = await replay.find(RED);
  assert.deepEqual(await picked(crate), ["crate", "body"]);
  assert.deepEqual(await picked(crate), ["lid", "shape"]);
  assert.deepEqual(await picked({ x: crate.left, y: crate.y + (crate.right - crate.left) / 2 }), [
    "lid and floor/0",
    "pair",
  ]);
  await picked(crate);
  await replay.page.keyboard.down("Shift");
  assert.deepEqual(await picked({ x: lamp.x + 8, y: lamp.y + 8 }), ["crate and lamp", "pair"]);
  await replay.page.keyboard.up("Shift");
  assert.equal(await replay.fact("state"), "no contact at this step");
});

test("a pair says why it does or does not interact, as the engine does", async (context) => {
  const high = { group: "0x8000000000000000", mask: -7 };
  const shapes = {
    plain: {},
    picky: { filter: { collision: { group: 2, mask: 6 } } },
    high: { filter: { collision: high, sensor: high, fluid: high } },
    eye: { sensor: true, filter: { sensor: { mask: 1 } } },
    pool: { fluid: {}, filter: { fluid: { mask: 1 } } },
    both: { fluid: {}, sensor: true, filter: { sensor: { group: 0 } } },
    cousin: { group: "left" },
  };
  const bodies = Object.entries(shapes).map(([name, more], at) => moving(name, [3 * at, 0], ball(0.5, more)));
  bodies.push(
    moving("packed", [0, 5], ball(0.5), { compound: "inner" }),
    moving("tied", [3, 5], ball(0.5), { group: "left" }),
    fixed("wall", [6, 5], ball(0.5)),
    fixed("rock", [9, 5], ball(0.5, { fluid: {} })),
  );
  const { path } = record({
    dimensions: 2,
    steps: 9,
    groups: [
      { name: "left", parent: "clan" },
      { name: "clan", ignore: true },
      { name: "right", parent: "clan" },
    ],
    compounds: [
      { name: "outer", group: "right" },
      { name: "inner", parent: "outer" },
    ],
    bodies,
    joints: [{ type: "filter", bodies: ["plain", "tied"] }],
    actions: [{ step: 5, shape: "plain/0", set: { filter: { collision: { mask: 0 } } } }],
  });
  const replay = await open(context, path);
  const reasons = new Set();
  for (const [at, { name: a }] of bodies.entries()) {
    for (const [b, step] of [...bodies.slice(Math.max(at, 1)).map(({ name }) => [name, 0]), ["plain", 9]]) {
      await replay.page.evaluate((hash) => (location.hash = hash), `#step=${step}&select=body:${a}&select=body:${b}`);
      await replay.page.waitForFunction(
        (names) => document.getElementById("name").textContent === names,
        {},
        `${a} and ${b}`,
      );
      const reason = await replay.page.$eval(".reason", (one) => one.textContent);
      assert.equal(reason, scruff(0, "explain", "scene.json", a, b, "--step", step).trim());
      reasons.add(reason.match(/same body|common group|neither|joint|^sensor|^fluid|^collision|^no collision: the/)[0]);
    }
  }
  assert.equal(reasons.size, 8);
});

test("the address keeps the step, the selection and the view", async (context) => {
  const { path } = record(throwScene(3), { status: 1 });
  const replay = await open(context, path);
  await replay.press("n", "Shift+A", "Shift+W", "d", "i", "c");
  await replay.choose("post");
  const before = await replay.find(RED);
  await replay.page.waitForFunction(() => location.hash.includes("select=body:post"));
  const linked = await open(context, path, { hash: await replay.page.evaluate(() => location.hash) });
  const after = await linked.find(RED);
  assert.deepEqual([await linked.step(), await linked.text("#name")], [100, "post"]);
  assert.equal(await linked.text("#contacts[aria-pressed=true]"), "Contacts");
  assertNear([after.x, after.y, (100 * after.count) / before.count], [before.x, before.y, 100], 1);

  const mangled = await open(context, path, { hash: "#step=x&select=body:nobody&view=1,NaN&panel=%&mark=9" });
  assert.ok((await mangled.step()) === 20 && (await mangled.find(RED)).count > 100);
});

test("the keyboard alone reaches everything, and Space presses a focused button", async (context) => {
  const replay = await open(context, record(yard([failsAt(25, "crate")]), { status: 1 }).path);
  const tabTo = async (selector) => {
    for (let count = 0; !(await replay.page.$(`${selector}:focus`)); count++) {
      assert.ok(count < 40, selector);
      await replay.page.keyboard.press("Tab");
    }
  };
  await tabTo("#forces");
  await replay.press(" ");
  assert.deepEqual(await replay.texts(":is(#forces, #play)[aria-pressed=true]"), ["Forces"]);
  await tabTo("#help");
  await replay.press(" ");
  assert.match(await replay.text("#keys"), /previous or next failure/);
  await replay.press("Escape");
  const start = await replay.find(RED);
  await replay.press("d", "s");
  const moved = await replay.find(RED);
  assertNear([start.x - moved.x, start.y - moved.y], [40, 40], 1);
  await replay.press("i");
  assertNear((await replay.find(RED)).count / start.count, 1.25 ** 2, 0.1);

  await replay.press("/", "l", "ArrowDown", "ArrowDown", " ");
  assert.equal(await replay.text("#name"), "lamp");
  await tabTo("#links button");
  await replay.press("Enter");
  assert.equal(await replay.text("#name"), "cord");
  await replay.choose("lamp");
  await tabTo("#partner");
  await replay.page.keyboard.type("beam");
  await replay.press("Enter");
  assert.match(await replay.text(".reason"), /a joint between the bodies of `lamp\/0` and `beam\/0`/);

  await replay.press("e");
  await tabTo("#event-rows .row");
  await replay.press("ArrowDown", " ");
  assert.equal(await replay.step(), parseInt(await replay.text("#event-rows :focus")));
  const step = await replay.step();
  await tabTo("#forward");
  await replay.press(" ");
  assert.equal(await replay.step(), step + 1);
});

for (const dimensions of [2, 3]) {
  test(`in ${dimensions}D one page shows two runs, and opens where they part`, async (context) => {
    const scene = { ...throwScene(dimensions), expect: [] };
    scene.bodies.push(moving("crate", [5, 0.5, 2].slice(0, dimensions), box([0.5, 0.5, 0.5].slice(0, dimensions))));
    const first = record(scene, { name: "first" });
    scene.actions = [{ step: 17, body: "ball", impulse: [-2, 0, 0].slice(0, dimensions) }];
    scene.bodies.reverse();
    const second = record(scene, { name: "second" });
    scruff(
      1,
      "diff",
      "first.jsonl",
      "second.jsonl",
      "--within",
      "0.001",
      "--replay",
      "both.html",
      "--replay-budget",
      "1",
    );
    assert.ok(statSync(pathOf("both.html")).size <= 1e6);
    const replay = await open(context, pathOf("both.html"));
    assert.deepEqual([await replay.step(), await replay.texts("#labels .failure")], [17, ["ball"]]);
    await replay.scrubTo(70);
    const [a, b] = [first, second].map((run) => run.body("ball", 70).position);
    assertTrueDigits(await replay.text("#mark output b"), Math.hypot(...a.map((part, axis) => part - b[axis])));
    await replay.click("#inspector-tab");
    assertTrueDigits(await replay.fact("position"), a);
    assertTrueDigits(await replay.fact("position", true), b);
    assertTrueDigits((await readouts(replay)).position, [...a, ...b]);

    await replay.press("f");
    const [outline, own] = [await replay.themed("other", 20), await replay.find(await replay.themed("text", 20))];
    const ghost = await replay.find(outline);
    assert.ok(ghost.count > 30 && ghost.x < own.x - 30);
    await replay.press("b");
    assert.ok((await replay.find(outline)).count < ghost.count / 4);
  });
}
