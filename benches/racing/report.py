"""Writes a race's results as Markdown."""

from collections.abc import Callable
from typing import Any

from . import sections
from .runs import PEERS
from .scenes.builder import Json
from .sections import Point, Section

SECTIONS: dict[str, Callable[[Any], list[Section]]] = {
    "scenes": sections.scenes,
    "mechanisms": sections.mechanisms,
    "small": sections.small,
    "growth": sections.growth,
    "idle": sections.idle,
    "debug": sections.debug,
}


def markdown(results: Json) -> str:
    found = [section for part, make in SECTIONS.items() if results.get(part) for section in make(results[part])]
    blocks = ["# The race", results["setup"]]
    for section in found:
        blocks += [f"## {section.title}", table(section.heading, section.rows)]
    verdicts = [verdict(point) for section in found for point in section.points]
    blocks += ["## Verdict", table(["Point", "Target", "Worst", "Where", "Holds"], verdicts, numeric=False)]
    blocks += expectations(results)
    blocks.append("Time taken: " + ", ".join(f"{part} {took:.0f} s" for part, took in results["seconds"].items()) + ".")
    return "\n\n".join(blocks) + "\n"


def faults(results: Json, of_peers: bool) -> list[str]:
    """The first unmet expectation of each entrant that had one."""
    return [
        f"{entrant}, {sections.label(heat)} ({result['bodies']:,} bodies): `{result['faults'][0]}`"
        for part in ("scenes", "mechanisms", "small", "growth")
        for heat in results.get(part, [])
        for entrant, result in heat["results"].items()
        if result["faults"] and (entrant in PEERS) == of_peers
    ]


def expectations(results: Json) -> list[str]:
    blocks = []
    headings = "NOT VALID: scruff failed", f"The figures marked {sections.WRONG} count, though a peer failed"
    for of_peers, text in zip((False, True), headings, strict=True):
        if found := faults(results, of_peers):
            blocks += [f"{text} an expectation:", "\n".join(f"- {fault}" for fault in found)]
    return blocks or ["No run failed an expectation."]


def verdict(point: Point) -> list[str]:
    (where, worst), misses = point.worst(), point.misses()
    holds = f"**no**: {len(misses)} of {len(point.figures)} miss" if misses else "yes"
    return [point.title, f"{'≥' if point.is_floor else '≤'} {point.target:g}", f"{worst:.2f}", where, holds]


def table(heading: list[str], rows: list[list[str]], numeric: bool = True) -> str:
    """Padded, so that it can be read in a terminal too. If it is `numeric`, only its first column is text."""
    widths = [max(3, *map(len, column)) for column in zip(heading, *rows, strict=True)]
    is_right = [numeric and column > 0 for column in range(len(widths))]
    rule = ["-" * (width - 1) + (":" if right else "-") for width, right in zip(widths, is_right, strict=True)]

    def line(cells: list[str]) -> str:
        padded = [
            cell.rjust(wide) if right else cell.ljust(wide)
            for cell, wide, right in zip(cells, widths, is_right, strict=True)
        ]
        return f"| {' | '.join(padded)} |"

    return "\n".join(map(line, [heading, rule, *rows]))
