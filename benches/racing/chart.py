"""Draws scruff's lead on each scene as an SVG bar chart."""

import math
from html import escape

from .parts import Heat
from .ratios import lead, mean_leads, on_threads

TITLE = "scruff's speed over that of the fastest peer: Rapier, Box2D or Box3D, and in 3D Jolt"
WIDTH, LEFT, RIGHT, TOP = 760, 170, 48, 84
BAR, GAP = 11, 8
# Blue and orange stay apart for colour-blind readers.
COLORS = ("#2f7bd9", "#e8890c", "#2a9d6f", "#a463d6")
# The chart brings its own background, so it is legible even where the page's theme is not the system's.
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.bold { font-weight: 600 } .title { font-size: 16px; font-weight: 600 } .small { font-size: 11px }
.paper { fill: #ffffff } .grid { stroke: #d8dee4 } .par { stroke: #1f2328; stroke-dasharray: 4 3 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .paper { fill: #0d1117 } .grid { stroke: #30363d } .par { stroke: #e6edf3 }
}
"""

# A label, and a lead for each number of threads.
Row = tuple[str, list[float]]


def svg(heats: list[Heat]) -> str:
    counts = sorted({heat["threads"] for heat in heats})
    groups = rows_by_space(heats, counts)
    most = math.ceil(max(max(leads) for rows in groups for _, leads in rows))
    unit = (WIDTH - LEFT - RIGHT) / most
    bars, y = [], TOP + GAP
    for rows in groups:
        for row in rows:
            bars += draw_row(row, y, unit, "bold" if row is rows[-1] else "")
            y += BAR * len(counts) + GAP
        y += 2 * GAP
    bottom, height = y - 2 * GAP, y + 2 * GAP
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}">',
        f"<title>{TITLE}</title><style>{STYLE}</style>",
        '<rect class="paper" width="100%" height="100%" rx="6"/>',
        text(16, 24, TITLE, "title"),
        *legend(counts),
        *grid(most, unit, bottom),
        *bars,
        line(LEFT + unit, bottom, "par"),
        text(LEFT + unit, TOP - 9, "as fast as the peer", "small", "middle"),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def rows_by_space(heats: list[Heat], counts: list[int]) -> list[list[Row]]:
    """The scenes of 2D and of 3D, each followed by their mean."""
    leads, means = {(heat["scene"], heat["threads"]): lead(heat) for heat in heats}, mean_leads(heats)
    groups = []
    for space in sorted({space for space, _ in means}):
        names = sorted({name for name, _ in leads if name.upper().startswith(space)})
        rows = [(name, [leads[name, threads] for threads in counts]) for name in names]
        groups.append([*rows, (f"{space} geometric mean", [means[space, threads] for threads in counts])])
    return groups


def draw_row(row: Row, top: int, unit: float, style: str) -> list[str]:
    name, leads = row
    parts = [text(LEFT - 8, top + BAR * len(leads) / 2, name, style, "end")]
    for index, ratio in enumerate(leads):
        y = top + BAR * index
        parts.append(bar(LEFT, y, ratio * unit, index))
        parts.append(text(LEFT + ratio * unit + 4, y + BAR / 2, f"{ratio:.2f}", f"small {style}"))
    return parts


def legend(counts: list[int]) -> list[str]:
    parts = []
    for index, threads in enumerate(counts):
        x = 16 + 110 * index
        parts += [bar(x, 44, 18, index), text(x + 24, 44 + BAR / 2, on_threads(threads))]
    return parts


def grid(most: int, unit: float, bottom: int) -> list[str]:
    parts = []
    for ratio in range(0, most + 1, math.ceil(most / 12)):
        x = LEFT + ratio * unit
        parts += [line(x, bottom, "grid"), text(x, bottom + 12, f"{ratio}×", "small", "middle")]
    return parts


def bar(x: float, y: float, length: float, series: int) -> str:
    return f'<rect x="{x}" y="{y}" width="{length:.1f}" height="{BAR - 1}" fill="{COLORS[series % len(COLORS)]}"/>'


def line(x: float, bottom: int, style: str) -> str:
    return f'<path class="{style}" d="M{x:.1f} {TOP}V{bottom}"/>'


def text(x: float, middle: float, words: str, style: str = "", anchor: str = "start") -> str:
    place = f'x="{x:.1f}" y="{middle:.1f}" dy=".33em" text-anchor="{anchor}"'
    return f'<text class="{style}" {place}>{escape(words)}</text>'
