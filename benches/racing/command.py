"""Races scruff against Rapier, Box2D, Box3D and Jolt, and says which of its targets hold.

parts:
  scenes      step time, building, the slowest step, memory and the serial share, on every scene
  mechanisms  step time on copies of a robot arm, a quadruped, a crane and a tower
  small       step time with about 10 and 100 bodies
  growth      time and memory for each body, at ten times the size
  idle        1,000 awake bodies beside a million static or sleeping shapes
  debug       a user's debug build against release

Exit status: 1 if scruff failed a scene's expectations, 2 if the race could not be run.
"""

import argparse
import json
import math
import os
import platform
import re
import sys
import time
from pathlib import Path

from . import chart, report
from .parts import Race
from .programs import TARGET, RaceError
from .scenes import MECHANISMS, SCENES
from .scenes.builder import Json

# Each part, and the programs that it runs.
PARTS = {
    "scenes": ["peers", "scruff"],
    "mechanisms": ["peers", "scruff"],
    "small": ["peers", "scruff"],
    "growth": ["scruff"],
    "idle": ["probe"],
    "debug": ["probe", "debug_probe"],
}


def main() -> int:
    arguments = parse()
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        results = load(arguments.redraw) if arguments.redraw else race(arguments)
        text = report.markdown(results)
        (arguments.out / "race.md").write_text(text, encoding="utf-8")
        if results.get("scenes"):
            (arguments.chart or arguments.out / "race.svg").write_text(chart.svg(results["scenes"]), encoding="utf-8")
    except (RaceError, OSError) as error:
        print(f"race: {error}", file=sys.stderr)
        return 2
    print(f"{text}\nSaved in {arguments.out}")
    return 1 if report.faults(results, of_peers=False) else 0


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help="the parts to run (default: all)")
    add("--only", default="", metavar="TEXT,...", help="only the scenes with one of these in their names")
    add("--scale", default=1.0, type=float, metavar="X", help="about X times the bodies in each scene")
    add("--threads", default=[1, 2], type=counts, metavar="N,...", help="default: 1,2")
    add("--repeat", default=3, type=count, metavar="N", help="runs of each engine on each scene (default: 3)")
    add("--out", default=TARGET / "race", type=Path, metavar="DIR", help="default: target/race")
    add("--chart", type=Path, metavar="FILE.svg", help="default: race.svg in --out")
    add("--redraw", nargs="+", type=Path, metavar="FILE.json", help="report saved results; a later file's parts win")
    add("--scruff", type=program, metavar="BIN", help="use this build of scruff, and the `probe` beside it")
    add("--peers", type=program, metavar="BIN", help="use this build of the peers")
    add("--debug-probe", type=program, metavar="BIN", help="use this debug build of `probe`")
    arguments = parser.parse_args()
    words, known = arguments.only.split(","), [*SCENES, *MECHANISMS]
    arguments.names = [name for name in known if any(word in name for word in words)]
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"there is no part `{unknown[0]}`; there are: {', '.join(PARTS)}")
    if unknown := [word for word in words if not any(word in name for name in known)]:
        parser.error(f"no scene has `{unknown[0]}` in its name; there are: {', '.join(known)}")
    if not 0 < arguments.scale < math.inf:
        parser.error("--scale must be above 0")
    return arguments


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def counts(text: str) -> list[int]:
    return sorted(set(map(count, text.split(","))))


def program(text: str) -> Path:
    return Path(text).resolve()


def race(arguments: argparse.Namespace) -> Json:
    given = {name: getattr(arguments, name) for name in ("scruff", "peers", "debug_probe")}
    setup = Race(arguments.names, arguments.scale, arguments.threads, arguments.repeat, arguments.out, given)
    parts = [part for part in PARTS if part in (arguments.parts or PARTS)]
    start = time.monotonic()
    # Everything is built before anything is timed.
    for path in [getattr(setup, name) for part in parts for name in PARTS[part]]:
        if not path.is_file():
            raise RaceError(f"there is no program {path}")
    results: Json = {"setup": describe(setup), "seconds": {"compiling": time.monotonic() - start}}
    for part in parts:
        start = time.monotonic()
        results[part] = getattr(setup, part)()
        results["seconds"][part] = time.monotonic() - start
        print(f"{part} took {results['seconds'][part]:.0f} s", file=sys.stderr)
        (arguments.out / "race.json").write_text(json.dumps(results) + "\n")
    return results


def describe(setup: Race) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text() if cpuinfo.exists() else "")
    machine = f"{model[1] if model else platform.machine()}, {os.cpu_count()} logical cores, {platform.system()}"
    return f"{machine}. Scale {setup.scale:g}, repeat {setup.laps}."


def load(paths: list[Path]) -> Json:
    results: Json = {"seconds": {}}
    for path in paths:
        try:
            saved = json.loads(path.read_text())
            results |= saved | {"setup": saved["setup"], "seconds": results["seconds"] | saved["seconds"]}
        except (ValueError, KeyError, TypeError) as error:
            raise RaceError(f"{path} does not hold the results of a race") from error
    return results
