"""The figures that the tables and the chart share."""

import statistics
from collections.abc import Callable

from .parts import Heat
from .runs import PEERS, Result

Figure = Callable[[Result], float]


def step(result: Result) -> float:
    return min(result["step"])


def lead(heat: Heat, figure: Figure = step) -> float:
    """The best peer's figure over scruff's: above 1, scruff is ahead."""
    results = heat["results"]
    return min(figure(results[peer]) for peer in PEERS if peer in results) / figure(results["scruff"])


def mean_leads(heats: list[Heat]) -> dict[tuple[str, int], float]:
    """The geometric mean of the leads in step time, by "2D" or "3D" and the number of threads."""
    groups: dict[tuple[str, int], list[float]] = {}
    for heat in heats:
        groups.setdefault((heat["scene"][:2].upper(), heat["threads"]), []).append(lead(heat))
    return {group: statistics.geometric_mean(leads) for group, leads in sorted(groups.items())}


def on_threads(threads: int) -> str:
    return "1 thread" if threads == 1 else f"{threads} threads"
