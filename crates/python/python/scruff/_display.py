"""Pictures and replays, which a notebook shows by itself."""

from __future__ import annotations

import html
import pathlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _native
from ._types import Path, whole

if TYPE_CHECKING:
    from ._body import Body
    from ._joint import Joint
    from ._shape import Shape
    from ._world import World


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawing of a world."""

    svg: str

    def save(self, path: Path) -> None:
        """Writes it as an SVG file."""
        pathlib.Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Picture of {len(self.svg):,} characters>"


@dataclass(frozen=True, repr=False)
class Replay:
    """A run as one web page, which needs nothing else."""

    html: str

    def save(self, path: Path) -> None:
        """Writes it as an HTML file."""
        pathlib.Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and keys apart from the notebook's.
        page, style = html.escape(self.html), "width: 100%; height: 640px; border: 0"
        return (
            f'<iframe title="Replay" sandbox="allow-scripts" allowfullscreen style="{style}" srcdoc="{page}"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<Replay of {len(self.html):,} characters>"


class Recorder:
    """Records a world for a replay. One that would take more than `megabytes` loses steps evenly."""

    def __init__(self, title: str = "scruff", *, megabytes: int = 32) -> None:
        self._core = _native.Recorder(title, whole("megabytes", megabytes, 1, 500) * 1_000_000)

    def record(self, world: World) -> None:
        """Records `world` as it is now, with the events of its last step."""
        self._core.record(core_of(world))

    def name(self, thing: Body | Shape | Joint, name: str) -> None:
        """Names something for the whole replay."""
        self._core.name(thing, name)

    def mark(self, text: str, *about: Body | Shape | Joint, failure: bool = False) -> None:
        """Puts a note on the timeline, at the step recorded last. The page opens at the first failure."""
        self._core.mark(text, failure, about)

    def replay(self) -> Replay:
        """What it has seen so far."""
        return Replay(self._core.html().decode())

    def save(self, path: Path) -> None:
        """Writes that as an HTML file."""
        self.replay().save(path)

    def _repr_html_(self) -> str:
        return self.replay()._repr_html_()

    def __repr__(self) -> str:
        return f"<Recorder of {self._core.frames()} frames>"


def core_of(world: World) -> _native.Core:
    core = getattr(world, "_core", None)
    if not isinstance(core, _native.Core):
        raise TypeError(f"`world` must be a scruff.World, but is {world!r}")
    return core
