"""The world."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar, Unpack, cast

from numpy.typing import ArrayLike

from . import _native
from ._body import Body
from ._building import Building
from ._character import Character, Movement
from ._display import Picture, Recorder
from ._events import Event, StatusEvent
from ._grouping import Compound, Group
from ._handle import Handle, Reading, Setting, keywords
from ._joint import Joint
from ._listening import Listener, Progress
from ._model import Instance
from ._queries import QueryFilter
from ._shape import Shape
from ._types import STEP, Array, Brief, Pair, Points, Vector, floats, known, whole
from ._vehicle import Vehicle

Thing = TypeVar("Thing", bound=Handle | Instance)


@dataclass(frozen=True, repr=False, eq=False)
class Settings(Brief):
    """A world's settings, as `World.configure` explains them. `None` is the default for its `length_unit`."""

    gravity: Array | None
    length_unit: float
    substeps: int
    sleep: bool
    contact_hertz: float
    slop: float | None
    bounce_threshold: float | None
    max_speed: float | None
    max_angular_speed: float


@dataclass(frozen=True, repr=False, eq=False)
class Push(Brief):
    """What an explosion did to one body."""

    body: Body
    impulse: Array
    angular_impulse: Any


class Snapshot:
    """A world at one moment, without its listeners, from `World.snapshot`."""

    def __init__(self, world: World) -> None:
        self._core, self.steps = world._core.snapshot(), world.steps

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot, (World._around(_native.Core.from_snapshot(self._core)),)

    def __repr__(self) -> str:
        return f"<Snapshot at step {self.steps}>"


class World(Building):
    """Bodies, the joints between them, and the listeners that hear of their interactions, in 2 or 3 `dimensions`.

    The same calls give the same bits on any machine and any number of threads. Units are metres, kilograms, seconds
    and radians, and y is up. The keywords are those of `configure`.

    A pickle or a copy goes on exactly as the original does, and has its listeners.
    """

    __slots__ = ("__weakref__",)

    def __init__(
        self,
        dimensions: int,
        *,
        gravity: Vector | None = None,
        substeps: int | None = None,
        sleep: bool | None = None,
        length_unit: float | None = None,
    ) -> None:
        self._adopt(_native.Core(dimensions, keywords(locals())))

    @classmethod
    def _around(cls, core: _native.Core) -> Self:
        world = cls.__new__(cls)
        world._adopt(core)
        return world

    def _read(self, name: str, /, **arguments: object) -> Any:
        return self._core.read(self, "world", 0, name, arguments)

    def _change(self, name: str, /, **arguments: object) -> Any:
        return self._core.change(self, "world", 0, name, arguments)

    gravity: Setting[Array, Vector] = Setting("The acceleration of free fall; 9.81 m/s² along -y by default.")
    settings: Reading[Settings] = Reading("Its settings, which `configure` changes.")
    threads: Setting[int, int] = Setting("How many share a large step; every core by default. No result depends on it.")
    steps: Reading[int] = Reading("The steps taken so far.")
    state_hash: Reading[int] = Reading("A digest of the exact bits of every body's pose and velocity.")
    bodies: Reading[list[Body]] = Reading("Every body, in the order of the rows of `state`.")
    shapes: Reading[list[Shape]] = Reading("Every shape.")
    joints: Reading[list[Joint]] = Reading("Every joint.")
    groups: Reading[list[Group]] = Reading("Every group.")
    compounds: Reading[list[Compound]] = Reading("Every compound.")
    characters: Reading[list[Character]] = Reading("Every character.")
    vehicles: Reading[list[Vehicle]] = Reading("Every vehicle.")
    events: Reading[list[Event]] = Reading("The begins, hits and ends between shapes in the very last step.")
    status_events: Reading[list[StatusEvent]] = Reading("The breaks, wakes and sleeps of that step.")
    kinetic_energy: Reading[float] = Reading("That of all dynamic bodies (J).")
    momentum: Reading[Array] = Reading("That of all dynamic bodies (kg m/s).")
    deepest_penetration: Reading[float] = Reading("How deep the deepest two colliding shapes are in each other (m).")
    all_asleep: Reading[bool] = Reading("Whether everything has come to rest.")

    @property
    def dimensions(self) -> int:
        """2 or 3."""
        return self._core.dimensions

    def configure(
        self,
        *,
        gravity: Vector | None = None,
        substeps: int | None = None,
        sleep: bool | None = None,
        length_unit: float | None = None,
        contact_hertz: float | None = None,
        slop: float | None = None,
        bounce_threshold: float | None = None,
        max_speed: float | None = None,
        max_angular_speed: float | None = None,
    ) -> None:
        """Changes the settings that are given.

        substeps: the solver's in each step. sleep: whether what rests costs nothing.
        length_unit: how many of your units make a metre. contact_hertz: the frequency of lightly loaded contacts.
        slop: the gap at which shapes touch. bounce_threshold: slower impacts do not bounce.
        max_speed, max_angular_speed: the limits on a dynamic body.
        """
        self._change("configure", **keywords(locals()))

    def step(self, dt: float = STEP, *, steps: int = 1) -> Progress:
        """Takes `steps` steps of `dt` seconds, and calls the listeners after each. Keep `dt` the same.

        Other threads run meanwhile, and Ctrl-C stops it between two steps.
        """
        return self._step("world", steps, dt)

    def state(self, bodies: Sequence[Body] | None = None) -> Array:
        """A new array with a row for each of `bodies`, or of all: position, rotation, velocity, angular velocity.

        That makes 2 + 1 + 2 + 1 columns in 2D, and 3 + 4 + 3 + 3 in 3D.
        """
        return cast(Array, self._read("state", bodies=bodies))

    def set_state(self, state: ArrayLike, bodies: Sequence[Body] | None = None) -> None:
        """Teleports the bodies to such an array. To go back in time exactly, use `snapshot`."""
        self._change("set_state", state=floats("state", state), bodies=bodies)

    def move_characters(self, characters: Sequence[Character], travels: Points, dt: float = STEP) -> list[Movement]:
        """Moves many characters at once, on all threads. Each meets the others where they were before."""
        return list(self._core.change(self, "character", 0, "move_all", keywords(locals())))

    def explode(
        self,
        center: Vector,
        reach: float,
        strength: float,
        *,
        core: float = 0,
        sheltering: bool = False,
        **filter: Unpack[QueryFilter],
    ) -> list[Push]:
        """Strikes the bodies within `reach` with `strength` on each unit of their silhouettes (N s/m²; N s/m in 2D).

        It weakens from `core` outwards. With `sheltering`, static shapes protect what is behind them.
        """
        return list(self._change("explode", **keywords(locals()), **known(QueryFilter, filter)))

    def shift_origin(self, origin: Vector) -> None:
        """Subtracts `origin` from every position, for a player who has gone far."""
        self._change("shift_origin", origin=origin)

    def clear(self) -> None:
        """Removes everything but listeners and settings."""
        self._change("clear")

    def snapshot(self) -> Snapshot:
        """All that decides its future, for `restore`."""
        return Snapshot(self)

    def restore(self, snapshot: Snapshot) -> None:
        """Puts it back as it was, so that the same calls give the same bits and events again. Listeners stay."""
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"`snapshot` must be a scruff.Snapshot, but is {snapshot!r}")
        self._refuse_in_listener("restore")
        self._core.restore(snapshot._core)

    def fork(self) -> Self:
        """A new world that goes on from here, with no listeners."""
        return self._around(self._core.fork())

    def find(self, thing: Thing) -> Thing:
        """This world's own body, joint or instance, for that of a world which it is a fork or a copy of."""
        if not isinstance(thing, Handle | Instance):
            raise TypeError(f"`thing` must be something in a world, but is {thing!r}")
        found = copy.copy(thing)
        found.world = self
        return found

    def to_bytes(self) -> bytes:
        """It as a saved world, which Rust and every later release can open. Listeners are left out."""
        return self._core.to_bytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Opens a saved world."""
        return cls._around(_native.Core.from_bytes(data))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),), self.__getstate__()

    def __getstate__(self) -> tuple[list[Listener], dict[str, Any]]:
        return list(self._listeners.values()), getattr(self, "__dict__", {})

    def __setstate__(self, state: tuple[list[Listener], dict[str, Any]]) -> None:
        listeners, attributes = state
        for listener in listeners:
            listener._join()
        for name, value in attributes.items():
            setattr(self, name, value)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def picture(
        self,
        *,
        size: tuple[int, int] = (960, 540),
        view: Pair | None = None,
        caption: str | None = None,
        highlight: Sequence[Body] = (),
    ) -> Picture:
        """A drawing of it. In 3D, `view` turns the eye about the upward axis and raises it (rad)."""
        return Picture(self._read("picture", **keywords(locals())))

    def record(self, steps: int, dt: float = STEP) -> Recorder:
        """Takes `steps` steps, and gives their recording. To act between them, use a `Recorder` yourself."""
        steps, recorder = whole("steps", steps, 0, 2**63), Recorder()
        recorder.record(self)
        for _ in range(steps):
            self.step(dt)
            recorder.record(self)
        return recorder

    def _repr_svg_(self) -> str:
        return self.picture().svg

    def __repr__(self) -> str:
        bodies, joints = self._read("counts")
        return f"<World {self.dimensions}D bodies={bodies} joints={joints} steps={self.steps}>"
