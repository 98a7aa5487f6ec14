"""Races `scruff.Batch` against `mujoco.rollout` on Gymnasium's models, and against the same batch in Rust.

    pip install mujoco gymnasium && python bench/rollout.py

`docs/python.md` has the method and the figures.
"""

import argparse
import json
import pathlib
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import gymnasium
import mujoco
import mujoco.rollout
import numpy as np
from numpy.typing import NDArray

import scruff

Numbers = NDArray[np.floating]

ASSETS = pathlib.Path(gymnasium.__file__).parent / "envs/mujoco/assets"
COPIES = 64
# A random control lasts this long (s), which every step that is tried divides.
HOLD = 0.06
DIVISIONS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 60)
FINEST = 240
# In controls: the timed run, the run to the states that accuracy is judged from, and the run that it is judged over.
TIMED, SETTLING, JUDGED = 50, 15, 5
# The most that the median copy's joints may stray from the engine's own finest run (rad, root mean square).
TOLERANCE = 0.05


class Run(NamedTuple):
    """Joint positions after each control, the state at the end, and the time taken."""

    positions: Numbers
    end: Any
    seconds: float


class Scruff:
    def __init__(self, path: pathlib.Path) -> None:
        self.model = scruff.Model(path)
        # With one substep, a step is what MuJoCo means by one.
        self.world = scruff.World(3, gravity=self.model.gravity, substeps=1)
        self.robot = self.world.add_model(self.model)

    def run(self, controls: Numbers, division: int, threads: int = 2, start: Any = None) -> Run:
        batch = scruff.Batch(self.world, COPIES, controls=[self.robot], dt=HOLD / division, threads=threads)
        batch.reset(state=start)
        # MuJoCo takes a control and gives a state in every step, so we do too.
        each_step = np.repeat(controls, division, axis=1).astype(np.float32)
        began = time.perf_counter()
        seen = batch.rollout(each_step)
        seconds = time.perf_counter() - began
        positions = np.where(seen.diverged[..., None], np.nan, seen.positions)
        return Run(positions[:, division - 1 :: division], seen.state[:, -1], seconds)


class MuJoCo:
    def __init__(self, path: pathlib.Path) -> None:
        self.model = mujoco.MjModel.from_xml_path(str(path))
        self.own_step = float(self.model.opt.timestep)
        is_scalar = self.model.jnt_type >= int(mujoco.mjtJoint.mjJNT_SLIDE)
        self.columns = 1 + self.model.jnt_qposadr[is_scalar]

    def run(self, controls: Numbers, division: int, threads: int = 2, start: Any = None) -> Run:
        self.model.opt.timestep = HOLD / division
        data = [mujoco.MjData(self.model) for _ in range(threads)]
        if start is None:
            physics = mujoco.mjtState.mjSTATE_FULLPHYSICS
            start = np.zeros((1, mujoco.mj_stateSize(self.model, physics)))
            mujoco.mj_getState(self.model, data[0], start[0], physics)
        each_step = np.repeat(controls, division, axis=1)
        began = time.perf_counter()
        states, _ = mujoco.rollout.rollout(self.model, data, start, each_step)
        seconds = time.perf_counter() - began
        # It stops the clock of a copy that has diverged.
        is_running = np.diff(states[:, :, 0], axis=1, prepend=start[:, :1] + np.zeros((COPIES, 1))) > 0
        positions = np.where(is_running[..., None], states[..., self.columns], np.nan)
        return Run(positions[:, division - 1 :: division], states[:, -1], seconds)


def errors(engine: Scruff | MuJoCo, controls: Numbers) -> Callable[[int], float]:
    """For a division, how far the joints stray; infinitely far if a copy diverges in the timed run."""
    start, judged = engine.run(controls[:, :SETTLING], 60).end, controls[:, SETTLING : SETTLING + JUDGED]
    finest = engine.run(judged, FINEST, start=start).positions

    def error(division: int) -> float:
        if np.isnan(engine.run(controls, division).positions).any():
            return np.inf
        strays = engine.run(judged, division, start=start).positions - finest
        return float(np.median(np.sqrt((strays[:, -1] ** 2).mean(axis=1))))

    return error


def race(name: str, repeats: int, rust: str) -> None:
    path = ASSETS / f"{name}.xml"
    ours, theirs = Scruff(path), MuJoCo(path)
    low, high = ours.model.control_ranges.T
    controls = np.random.default_rng(0).uniform(low, high, (COPIES, TIMED, len(low)))
    engines: list[Scruff | MuJoCo] = [ours, theirs]
    judges = [errors(engine, controls) for engine in engines]
    own = round(HOLD / theirs.own_step)
    largest = [next((each for each in DIVISIONS if judge(each) <= TOLERANCE), DIVISIONS[-1]) for judge in judges]

    for label, divisions in (("own", [own, own]), ("largest", largest)):
        pairs = list(zip(engines, divisions, strict=True))
        cells = [
            f"{1000 * HOLD / each:.3g} ms, {judge(each):.3f}" for judge, each in zip(judges, divisions, strict=True)
        ]
        for threads in (1, 2):
            times = [[engine.run(controls, each, threads).seconds for engine, each in pairs] for _ in range(repeats)]
            rates = COPIES * TIMED * HOLD / np.min(times, axis=0)
            cells.append(f"{rates[0]:.0f}, {rates[1]:.0f}: **{rates[0] / rates[1]:.2f}**")
        print(f"| {name} | {label} | {' | '.join(cells)} |", flush=True)
    for threads in (1, 2):
        cost = overhead(ours, np.repeat(controls, largest[0], axis=1), HOLD / largest[0], threads, repeats, rust)
        print(f"    a call for each step takes {cost:.3f} times Rust's time on {threads}", flush=True)


def overhead(ours: Scruff, controls: Numbers, dt: float, threads: int, repeats: int, rust: str) -> float:
    """Python's time over Rust's, for the same steps. Both must end on the same bits."""
    by_step, times = np.ascontiguousarray(controls.swapaxes(0, 1), "<f4"), []
    with tempfile.TemporaryDirectory() as folder:
        by_step.tofile(path := f"{folder}/controls")
        for _ in range(repeats):
            batch = scruff.Batch(ours.world, COPIES, controls=[ours.robot], bodies=[], dt=dt, threads=threads)
            began = time.perf_counter()
            for row in by_step:
                batch.step(row)
            seconds = time.perf_counter() - began
            arguments = [rust, ours.model.path, path, COPIES, threads, np.float32(dt)]
            rust_seconds, state_hash = subprocess.check_output(list(map(str, arguments))).split()
            if int(state_hash) != batch.world(-1).state_hash:
                raise SystemExit("Python and Rust did not take the same steps")
            times.append([seconds, float(rust_seconds)])
    python, native = np.min(times, axis=0)
    return float(python / native)


def build_rust() -> str:
    command = ["cargo", "build", "--release", "--example=batch", "--message-format=json-render-diagnostics"]
    lines = subprocess.check_output(command, cwd=pathlib.Path(__file__).parent).splitlines()
    return str(next(filter(None, (json.loads(line).get("executable") for line in lines))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="*", default=["ant", "half_cheetah", "humanoid"])
    parser.add_argument("--repeats", type=int, default=5, help="each time is the least of this many")
    parser.add_argument("--rust", help="the program of batch.rs; by default it is built")
    arguments = parser.parse_args()
    rust = arguments.rust or build_rust()
    mujoco.set_mju_user_warning(lambda _: None)
    print(
        "| model | step | scruff: step, error | MuJoCo: step, error | 1 thread | 2 threads |",
        "| --- " * 6 + "|",
        sep="\n",
    )
    for name in arguments.models:
        race(name, arguments.repeats, rust)


if __name__ == "__main__":
    main()
