"""One run of an engine on a scene, and what several such runs come to."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from . import judge, programs
from .scenes.builder import Json

PEERS = ("rapier", "box", "jolt")
ENGINES = (*PEERS, "scruff")


def engines_for(dimensions: int) -> list[str]:
    return [engine for engine in ENGINES if engine != "jolt" or dimensions == 3]


@dataclass
class Run:
    steps: list[float]
    summary: Json
    faults: list[str]


class Result(TypedDict):
    """An engine's runs on one scene. Times are in seconds, and a list has an item for each run."""

    bodies: int
    step: list[float]
    build_and_first_step: list[float]
    slowest_step: float
    slowest_step_number: int
    serial: list[float] | None
    memory_bytes: int | None
    faults: list[str]


@dataclass
class Entrant:
    """An engine, with a scene to run and the file that has it."""

    engine: str
    program: Path
    scene: Json
    path: Path
    threads: int

    def run(self) -> Run:
        timings = self.path.with_suffix(".csv")
        if self.engine == "scruff":
            outputs = ["--timings", timings, "--trace", "-", "--every", self.scene["steps"]]
            done = programs.run([self.program, "run", self.path, "--threads", self.threads, *outputs], (0, 1))
        else:
            done = programs.run([self.program, self.engine, self.path, self.threads, timings])
        last, summary = map(json.loads, done.stdout.splitlines()[-2:])
        with timings.open() as rows:
            steps = [float(row["seconds"]) for row in csv.DictReader(rows)]
        timings.unlink()
        if len(steps) != self.scene["steps"]:
            raise programs.RaceError(f"{self.engine} stopped after {len(steps)} steps of {self.path}")
        faults = judge.faults(self.scene, last["bodies"]) or ([done.stderr.strip()] if done.returncode else [])
        return Run(steps, summary["summary"], faults)


def in_turns(count: int, laps: int) -> list[int]:
    """The order in which `count` entrants run. Each lap begins with another, so that noise hits all alike."""
    return [(lap + place) % count for lap in range(laps) for place in range(count)]


def compete(entrants: list[Entrant], laps: int) -> list[Result]:
    runs: list[list[Run]] = [[] for _ in entrants]
    for index in in_turns(len(entrants), laps):
        runs[index].append(entrants[index].run())
    return [combine(own, len(entrant.scene["bodies"])) for entrant, own in zip(entrants, runs, strict=True)]


def combine(runs: list[Run], bodies: int) -> Result:
    # Noise hits another step in each run, while a step that is slow by nature is slow in all of them.
    later_steps = [min(times) for times in zip(*(run.steps[1:] for run in runs), strict=True)]
    summaries, count = [run.summary for run in runs], len(runs[0].steps)
    memory = [summary["memory_bytes"] for summary in summaries]
    return Result(
        bodies=bodies,
        step=[sum(run.steps) / count for run in runs],
        build_and_first_step=[run.summary["build_seconds"] + run.steps[0] for run in runs],
        slowest_step=max(later_steps),
        slowest_step_number=later_steps.index(max(later_steps)) + 2,
        serial=[summary["serial_seconds"] / count for summary in summaries if "serial_seconds" in summary] or None,
        memory_bytes=None if None in memory else min(memory),
        faults=next((run.faults for run in runs if run.faults), []),
    )
