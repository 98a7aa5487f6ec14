"""Scene files: a world, what happens to it, and what should come of it."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack, cast

import numpy as np

from . import _native
from ._display import Picture, Replay, core_of
from ._errors import InvalidError, UnmetError
from ._handle import Caller, Reading
from ._listening import Progress
from ._model import ModelOptions
from ._types import Brief, Path, known
from ._world import World

if TYPE_CHECKING:
    from ._body import Body
    from ._grouping import Compound, Group
    from ._joint import Joint
    from ._shape import Shape


@dataclass(frozen=True, repr=False)
class Check(Brief):
    """How one expectation fared. `seen` is the value that decided it, at `step`, and `sentence` tells it all."""

    name: str
    verdict: Literal["held", "failed", "skipped"]
    seen: str | None
    step: int
    sentence: str


@dataclass(frozen=True, repr=False)
class Report:
    """What came of a run. `error` is what broke it off, and `step_seconds` the time inside its steps."""

    steps: int
    state_hash: int
    step_seconds: float
    checks: list[Check]
    error: str | None
    replay: Replay | None
    picture: Picture | None

    @property
    def failures(self) -> list[Check]:
        """The expectations that failed."""
        return [check for check in self.checks if check.verdict == "failed"]

    @property
    def passed(self) -> bool:
        """Whether it ran to its end with no failure."""
        return self.error is None and not self.failures

    def __repr__(self) -> str:
        result = "passed" if self.passed else self.error or f"{len(self.failures)} of {len(self.checks)} failed"
        return f"<Report {result}, steps={self.steps} hash={self.state_hash:016x}>"


def to_json(name: str, value: object) -> str:
    """NumPy's arrays and numbers count as lists and numbers."""

    def plain(value: object) -> object:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        raise TypeError(f"`{name}` must be what JSON can hold, but has {value!r}")

    try:
        return json.dumps(value, default=plain, allow_nan=False, ensure_ascii=False)
    except ValueError as error:
        raise InvalidError(f"`{name}` is not JSON: {error}") from None


class Scene(Caller):
    """A scene from its JSON text, or from the dictionary of that. Files that it names are relative to `path`.

    Its pickle holds its meshes and models, so it runs on any machine that has this version of scruff.
    """

    __slots__ = ("_core",)

    def __init__(self, scene: str | Mapping[str, Any], *, path: Path = "scene") -> None:
        self._core = _native.Scene(scene if isinstance(scene, str) else to_json("scene", scene), path)

    @classmethod
    def _around(cls, core: _native.Scene) -> Self:
        scene = cls.__new__(cls)
        scene._core = core
        return scene

    @classmethod
    def load(cls, path: Path, **options: Unpack[ModelOptions]) -> Self:
        """Reads a scene file, or makes a scene of a model's file with these `ModelOptions`."""
        return cls._around(_native.Scene.load(path, known(ModelOptions, options)))

    @classmethod
    def from_world(cls, world: World) -> Self:
        """A scene that starts as `world` now is, but for its listeners and its memory of contacts."""
        return cls._around(_native.Scene.from_world(core_of(world)))

    def __getstate__(self) -> bytes:
        return self._core.pack([])

    def __setstate__(self, pack: bytes) -> None:
        self._core = _native.Scene.unpack(pack)

    def _read(self, name: str, /, **arguments: object) -> Any:
        return self._core.get(name)

    path: Reading[str] = Reading("The path that it was read from.")
    text: Reading[str] = Reading("Its JSON.")
    dimensions: Reading[int] = Reading("2 or 3.")
    steps: Reading[int] = Reading("How many steps it runs for.")
    dt: Reading[float] = Reading("The length of a step (s).")
    notes: Reading[list[str]] = Reading("What was repaired or left out in reading its models.")

    def vary(self, changes: Mapping[str, object]) -> Self:
        """A new scene with a value at each path, as in `vary({"bodies.ball.shapes.0.friction": 0.2})`."""
        return self._around(self._core.vary([(path, to_json(path, value)) for path, value in changes.items()]))

    def build(self) -> Simulation:
        """Its world before the first step, to step and to look into yourself."""
        return Simulation(World._around(self._core.build()))

    def run(
        self,
        *,
        steps: int | None = None,
        threads: int | None = None,
        replay: bool = False,
        picture: bool = False,
        check: bool = True,
    ) -> Report:
        """Runs it to its end, or to `steps`, and puts a `replay` or a `picture` in the report if asked.

        Unless it passes it raises `UnmetError`, or without `check` only says so in the report.
        """
        report = self._run(lambda: None, steps=steps, threads=threads, replay=replay, picture=picture)
        if check and not report.passed:
            lines = [report.error, *(failure.sentence for failure in report.failures)]
            error = UnmetError("\n".join(filter(None, lines)))
            error.report = report
            raise error
        return report

    def _run(self, poll: Callable[[], object], **terms: object) -> Report:
        return self._core.run({"replay": False, "picture": False, **terms}, poll)

    def _repr_svg_(self) -> str:
        return self.build()._repr_svg_()

    def __repr__(self) -> str:
        return f"<Scene {self.path!r} {self.dimensions}D steps={self.steps}>"


class Simulation:
    """A scene's `world` with its names and actions, from `Scene.build`. It checks no expectation."""

    def __init__(self, world: World) -> None:
        self.world = world

    def step(self, *, steps: int = 1) -> Progress:
        """Applies the actions of each step, and takes it. `world.step` would leave the actions out."""
        return self.world._step("simulation", steps)

    def _find(self, sort: str, name: str) -> Any:
        return self.world._core.change(self.world, "simulation", 0, sort, {"name": name})

    def body(self, name: str) -> Body:
        """The body with this name."""
        return cast("Body", self._find("body", name))

    def shape(self, name: str) -> Shape:
        """The shape with this name."""
        return cast("Shape", self._find("shape", name))

    def joint(self, name: str) -> Joint:
        """The joint with this name. One that has broken is gone."""
        return cast("Joint", self._find("joint", name))

    def compound(self, name: str) -> Compound:
        """The compound with this name."""
        return cast("Compound", self._find("compound", name))

    def group(self, name: str) -> Group:
        """The group with this name."""
        return cast("Group", self._find("group", name))

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a Simulation cannot be pickled or copied, but its `world` can, and so can its scene")

    def _repr_svg_(self) -> str:
        return self.world._repr_svg_()

    def __repr__(self) -> str:
        return f"<Simulation of {self.world!r}>"
