"""The parts of the race. Each gives its raw results, ready to be saved as JSON."""

import csv
import json
import os
import sys
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypedDict

from . import programs
from .runs import Entrant, Result, compete, engines_for, in_turns
from .scenes import MECHANISMS, SCENES, generate
from .scenes.builder import Json

GROWTH = 10
# The scales at which the pyramids have about 10 and about 100 bodies.
SMALL_WORLDS = [("2d-pyramid", 0.0016), ("2d-pyramid", 0.02), ("3d-pyramid", 0.005), ("3d-pyramid", 0.04)]
# A small world's step takes microseconds, so it needs this many to be timed.
SMALL_STEPS = 2000
MANY_THREADS = max(8, min(32, os.cpu_count() or 1))

# The seconds that each thing took, by its name.
Times = dict[str, float]


class Heat(TypedDict):
    """A scene on some number of threads, and the result of each entrant."""

    scene: str
    threads: int
    results: dict[str, Result]


@dataclass
class Race:
    names: list[str]
    scale: float
    threads: list[int]
    laps: int
    folder: Path
    # The programs that the user gave, by the name of their property here. The others are built on first use.
    given: dict[str, Path | None]

    @cached_property
    def scruff(self) -> Path:
        return self.given["scruff"] or programs.build_scruff()

    @cached_property
    def peers(self) -> Path:
        return self.given["peers"] or programs.build_peers()

    @cached_property
    def debug_probe(self) -> Path:
        return self.given["debug_probe"] or programs.build_debug_probe()

    @property
    def probe(self) -> Path:
        return self.scruff.with_stem("probe")

    def scenes(self) -> list[Heat]:
        """The engines on every scene."""
        return self.side_by_side(SCENES)

    def mechanisms(self) -> list[Heat]:
        """The engines on copies of machines and towers, which a peer may get wrong."""
        return self.side_by_side(MECHANISMS)

    def small(self) -> list[Heat]:
        """The engines on tiny pyramids."""
        heats, threads = [], sorted({*self.threads, MANY_THREADS})
        for name, scale in SMALL_WORLDS:
            heats += self.heats(name, *self.write(name, scale, steps=SMALL_STEPS), threads, self.laps + 2)
        return heats

    def growth(self) -> list[Heat]:
        """scruff on one thread, on every scene and on a larger one. Those runs are long, so there are fewer."""
        heats = []
        for name in self.chosen(SCENES):
            files = [self.write(name, scale) for scale in (self.scale, GROWTH * self.scale)]
            results = compete([Entrant("scruff", self.scruff, *file, 1) for file in files], max(1, self.laps // 3))
            heats.append(
                announced(Heat(scene=name, threads=1, results=dict(zip(("usual", "large"), results, strict=True))))
            )
            files[1][1].unlink()
        return heats

    def idle(self) -> Times:
        """Awake bodies beside a million idle shapes."""
        return probed(self.probe, "idle")

    def debug(self) -> dict[str, Times]:
        """The same calls from a release build and from a user's debug build."""
        probes = [self.probe, self.debug_probe]
        least: list[Times] = [{}, {}]
        for index in in_turns(len(probes), self.laps + 2):
            for name, seconds in probed(probes[index], "calls").items():
                least[index][name] = min(seconds, least[index].get(name, seconds))
        return dict(zip(("release", "debug"), least, strict=True))

    def chosen(self, among: Container[str]) -> list[str]:
        return [name for name in self.names if name in among]

    def side_by_side(self, among: Container[str]) -> list[Heat]:
        heats = []
        for name in self.chosen(among):
            heats += self.heats(name, *self.write(name, self.scale), self.threads, self.laps)
        return heats

    def write(self, name: str, scale: float, **changes: int) -> tuple[Json, Path]:
        scene, path = generate(name, scale) | changes, self.folder / "scenes" / f"{name}-x{scale:g}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(scene, separators=(",", ":")))
        return scene, path

    def heats(self, name: str, scene: Json, path: Path, thread_counts: list[int], laps: int) -> list[Heat]:
        heats, engines = [], engines_for(scene["dimensions"])
        for threads in thread_counts:
            program = {engine: self.scruff if engine == "scruff" else self.peers for engine in engines}
            results = compete([Entrant(engine, program[engine], scene, path, threads) for engine in engines], laps)
            heats.append(announced(Heat(scene=name, threads=threads, results=dict(zip(engines, results, strict=True)))))
        return heats


def probed(program: Path, what: str) -> Times:
    return {name: float(seconds) for name, seconds in csv.reader(programs.run([program, what]).stdout.splitlines())}


def announced(heat: Heat) -> Heat:
    """Shows progress."""
    times = [f"{name} {1e3 * min(result['step']):.4f}" for name, result in heat["results"].items()]
    print(f"{heat['scene']}, threads {heat['threads']}, ms a step: {', '.join(times)}", file=sys.stderr)
    return heat
