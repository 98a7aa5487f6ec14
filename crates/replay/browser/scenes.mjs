// Small scenes, and the command that runs them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

const folder = mkdtempSync(join(tmpdir(), "scruff-replay-"));
after(() => rmSync(folder, { recursive: true }));

/** Gives what the command prints. */
export function scruff(status, ...options) {
  const run = spawnSync(process.env.SCRUFF, options, { cwd: folder, encoding: "utf8" });
  assert.equal(run.status, status, `${run.error ?? ""}${run.stdout}${run.stderr}`);
  return run.stdout;
}

export const pathOf = (name) => join(folder, name);

/** Gives the page's path, the trace of every `every`th step, and a body's entry in that by its name and line. */
export function record(scene, { status = 0, every = 1, options = [], name = "scene" } = {}) {
  writeFileSync(pathOf(`${name}.json`), JSON.stringify(scene));
  scruff(status, "run", `${name}.json`, "--replay", "{}.html", "--trace", "{}.jsonl", "--every", every, ...options);
  const lines = readFileSync(pathOf(`${name}.jsonl`), "utf8")
    .trim()
    .split("\n");
  const trace = lines.map((line) => JSON.parse(line));
  const body = (name, line) => trace[line].bodies.find((body) => body.name === name);
  return { path: pathOf(`${name}.html`), trace, body };
}

export const ball = (radius, more) => ({ type: "ball", radius, ...more });
export const box = (half_extents, more) => ({ type: "box", half_extents, ...more });
export const moving = (name, position, shape, more) => ({ name, position, shapes: [shape].flat(), ...more });
export const fixed = (name, position, shape) => moving(name, position, shape, { type: "static" });
export const failsAt = (step, body) => ({ body, of: "speed", step, min: 999 });

/** A ball is thrown beside a post, and lands on a floor. */
export function throwScene(dimensions) {
  const vector = (...components) => components.slice(0, dimensions);
  return {
    dimensions,
    steps: 150,
    bodies: [
      fixed("floor", vector(0, -0.5, 0), box(vector(6, 0.5, 3))),
      moving("ball", vector(-2, 3, 0), ball(0.6), { velocity: vector(1, 0, 0.2) }),
      moving("post", vector(3, 1, 0), box(vector(0.4, 1, 0.4)), { type: "kinematic" }),
    ],
    expect: [failsAt(100, "ball"), failsAt(20, "ball")],
  };
}

/** A lamp of 2 kg hangs on a cord until a blow at step 80, a crate of 3 kg rests, and a stone drops through a hoop. */
export const yard = (expect = []) => ({
  dimensions: 2,
  steps: 150,
  bodies: [
    fixed("floor", [0, -0.5], box([7, 0.5])),
    fixed("beam", [3, 5], box([0.5, 0.1])),
    moving("lamp", [3, 2.5], ball(0.4), { mass: 2, can_sleep: false }),
    moving("crate", [0, 0.8], box([0.8, 0.8], { name: "lid" }), { mass: 3 }),
    moving("stone", [-4, 4], ball(0.3), { mass: 1 }),
    fixed("frame", [-4, 2], box([0.7, 0.1], { name: "hoop", sensor: true })),
  ],
  joints: [
    {
      name: "cord",
      type: "distance",
      bodies: ["beam", "lamp"],
      anchors: [
        [3, 5],
        [3, 2.5],
      ],
      break_force: 90,
    },
  ],
  actions: [
    { step: 80, body: "lamp", impulse: [0, -8] },
    { step: 110, body: "stone", remove: true },
  ],
  expect,
});
