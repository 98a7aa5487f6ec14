"""Turns each part's raw results into tables, and into points that hold or do not."""

from dataclasses import dataclass

from .parts import GROWTH, Heat, Times
from .ratios import Figure, lead, mean_leads, on_threads, step
from .runs import ENGINES, Result

LEAST_MEAN_LEAD = {"2D": 2.8, "3D": 3.6}
LEAST_LEAD = 1.8
LEAST_MECHANISM_LEAD = 1.0
MOST_GROWTH = 1.5
MOST_IDLE_COST = 1.1
MOST_SERIAL_PERCENT = 5.0
# A shorter step (s) has too little work to share, and its serial share is shown but not judged.
LONG_STEP = 1e-3
MOST_DEBUG_COST = 1.2
ENGINE_TITLES = ["Rapier", "Box", "Jolt", "scruff"]
# Marks the figure of an engine that failed one of the scene's expectations.
WRONG = "†"


@dataclass
class Point:
    """A target, and the figures that must all meet it, by name."""

    title: str
    figures: dict[str, float]
    target: float
    is_floor: bool = False

    def misses(self) -> list[str]:
        sign = 1 if self.is_floor else -1
        return [name for name, figure in self.figures.items() if sign * figure < sign * self.target]

    def worst(self) -> tuple[str, float]:
        return (min if self.is_floor else max)(self.figures.items(), key=lambda item: item[1])


@dataclass
class Section:
    title: str
    heading: list[str]
    rows: list[list[str]]
    points: list[Point]


def label(heat: Heat) -> str:
    return f"{heat['scene']} on {on_threads(heat['threads'])}"


def engine_cells(heat: Heat, figure: Figure, size: float) -> list[str]:
    """Each engine's figure, in a unit of this `size`. The cell of one that did not race is empty."""
    results = map(heat["results"].get, ENGINES)
    return [f"{WRONG if own['faults'] else ''}{figure(own) / size:.3f}" if own else "" for own in results]


def side_by_side(title: str, unit: str, size: float, heats: list[Heat], figure: Figure, least: float = 1.0) -> Section:
    """One figure of every engine, in a `unit` of this `size`. scruff should have the `least` lead in every heat."""
    rows, leads = [], {}
    for heat in heats:
        bodies = heat["results"]["scruff"]["bodies"]
        cells = engine_cells(heat, figure, size)
        rows.append([heat["scene"], f"{bodies:,}", str(heat["threads"]), *cells, f"{lead(heat, figure):.2f}"])
        leads[f"{label(heat)} ({bodies:,} bodies)"] = lead(heat, figure)
    heading = ["Scene", "Bodies", "Threads", *ENGINE_TITLES, "Ratio"]
    return Section(f"{title} ({unit})", heading, rows, [Point(title, leads, least, is_floor=True)])


def step_times(heats: list[Heat]) -> Section:
    """A row for each scene, with the times on the fewest threads and the ratio on each number of them."""
    counts = sorted({heat["threads"] for heat in heats})
    leads, means = {(heat["scene"], heat["threads"]): lead(heat) for heat in heats}, mean_leads(heats)
    rows, points = [], []
    for heat in (heat for heat in heats if heat["threads"] == counts[0]):
        times = engine_cells(heat, step, 1e-3)
        rows.append([heat["scene"], *times, *(f"{leads[heat['scene'], threads]:.2f}" for threads in counts)])
    for space in sorted({space for space, _ in means}):
        own = {on_threads(threads): means[space, threads] for threads in counts}
        blanks = [""] * len(ENGINES)
        rows.append([f"**{space}, geometric mean**", *blanks, *(f"**{mean:.2f}**" for mean in own.values())])
        points.append(Point(f"Step time, {space} geometric mean", own, LEAST_MEAN_LEAD[space], is_floor=True))
    each = {label(heat): lead(heat) for heat in heats}
    points.append(Point("Step time, each scene", each, LEAST_LEAD, is_floor=True))
    heading = ["Scene", *ENGINE_TITLES, *(f"Ratio on {on_threads(threads)}" for threads in counts)]
    return Section(f"Step time (ms on {on_threads(counts[0])})", heading, rows, points)


def slowest_steps(heats: list[Heat]) -> Section:
    section = side_by_side("Slowest later step", "ms", 1e-3, heats, lambda result: result["slowest_step"])
    section.heading.append("scruff's is step")
    for row, heat in zip(section.rows, heats, strict=True):
        row.append(str(heat["results"]["scruff"]["slowest_step_number"]))
    return section


def serial_shares(heats: list[Heat]) -> list[Section]:
    """The share that counts is Amdahl's: of the whole work, which is a step on one thread."""
    alone = {heat["scene"]: step(heat["results"]["scruff"]) for heat in heats if heat["threads"] == 1}
    rows, shares = [], {}
    for heat in heats:
        result = heat["results"]["scruff"]
        if heat["threads"] > 1 and heat["scene"] in alone and result["serial"]:
            serial = min(result["serial"])
            share = serial / alone[heat["scene"]]
            if alone[heat["scene"]] > LONG_STEP:
                shares[label(heat)] = 100 * share
            percentages = f"{share:.1%}", f"{serial / step(result):.1%}"
            rows.append([heat["scene"], str(heat["threads"]), f"{1e3 * serial:.3f}", *percentages])
    heading = ["Scene", "Threads", "Serial (ms)", "Of a step on 1 thread", "Of a step on these threads"]
    point = Point(f"Serial share of a step over {1e3 * LONG_STEP:g} ms (%)", shares, MOST_SERIAL_PERCENT)
    return [Section("Serial share", heading, rows, [point] if shares else [])] if rows else []


def memory(result: Result) -> float:
    """The system counts in pages, and a tiny world may fit in those that the process has already."""
    return max(result["memory_bytes"] or 0, 4096)


def has_memory(heats: list[Heat]) -> bool:
    return all(result["memory_bytes"] is not None for heat in heats for result in heat["results"].values())


def scenes(heats: list[Heat]) -> list[Section]:
    start = side_by_side("Building and first step", "ms", 1e-3, heats, lambda run: min(run["build_and_first_step"]))
    peak = [side_by_side("Peak memory", "MB", 1e6, heats, memory)] if has_memory(heats) else []
    return [step_times(heats), start, slowest_steps(heats), *peak, *serial_shares(heats)]


def mechanisms(heats: list[Heat]) -> list[Section]:
    return [side_by_side("Step time of mechanisms", "ms", 1e-3, heats, step, LEAST_MECHANISM_LEAD)]


def small(heats: list[Heat]) -> list[Section]:
    return [side_by_side("Step time of small worlds", "µs", 1e-6, heats, step)]


def per_body(what: str, unit: str, size: float, heats: list[Heat], figure: Figure) -> Section:
    rows, ratios = [], {}
    for heat in heats:
        results = heat["results"]["usual"], heat["results"]["large"]
        usual, large = (figure(result) / size / result["bodies"] for result in results)
        ratios[heat["scene"]] = large / usual
        bodies = [f"{result['bodies']:,}" for result in results]
        rows.append([heat["scene"], *bodies, f"{usual:.1f}", f"{large:.1f}", f"{large / usual:.2f}"])
    title = f"{what} for each body, at {GROWTH} times the size"
    heading = ["Scene", "Bodies", "Bodies, large", f"Each ({unit})", f"Each, large ({unit})", "Ratio"]
    return Section(title, heading, rows, [Point(title, ratios, MOST_GROWTH)])


def growth(heats: list[Heat]) -> list[Section]:
    peak = [per_body("Memory", "bytes", 1, heats, memory)] if has_memory(heats) else []
    return [per_body("Step time", "ns", 1e-9, heats, step), *peak]


def costs(title: str, heading: list[str], pairs: dict[str, tuple[float, float]], most: float) -> Section:
    """Pairs of times, of which the second should be at `most` so many times the first."""
    ratios = {name: second / first for name, (first, second) in pairs.items()}
    rows = [[name, *(f"{1e6 * time:.3f}" for time in pair), f"{ratios[name]:.2f}"] for name, pair in pairs.items()]
    return Section(f"{title} (µs)", [*heading, "Ratio"], rows, [Point(title, ratios, most)])


def idle(times: Times) -> list[Section]:
    pairs = {name: (times[f"{name[:2]} alone"], time) for name, time in times.items() if not name.endswith("alone")}
    title = "1,000 awake bodies beside a million idle shapes"
    return [costs(title, ["Idle shapes", "Alone", "Beside them"], pairs, MOST_IDLE_COST)]


def debug(builds: dict[str, Times]) -> list[Section]:
    pairs = {name: (time, builds["debug"][name]) for name, time in builds["release"].items()}
    return [costs("A user's debug build", ["Call", "Release", "Debug"], pairs, MOST_DEBUG_COST)]
