"""Many copies of one world, stepped in one call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._body import Body
from ._display import core_of
from ._errors import InvalidError
from ._handle import Handle
from ._joint import Joint
from ._model import Instance
from ._shape import Shape
from ._types import STEP, Array, floats, whole
from ._vehicle import Vehicle
from ._world import World

MOST_COPIES = 1_000_000
# Joints that start farther out or faster could put a link beyond what a world takes.
GREATEST_START = 1e4


class Observation(NamedTuple):
    """What a batch shows. Each array's first axis is the copy, and in a rollout its second is the row of controls.

    state: a row for each of the batch's `bodies`, as `World.state` has.
    positions, velocities: a column for each axis of its `joints`.
    diverged: whether a body's numbers have ceased to be finite since the copy was reset.
    """

    state: Array
    positions: Array
    velocities: Array
    diverged: NDArray[np.bool_]


class Batch:
    """`copies` copies of `world` as it is now, which step on all cores. Each goes exactly as a world alone would.

    controls: what the columns of `step`'s controls act on, in order.
        An instance has a column for each actuator.
        A joint has one: the target of its servo or spring, or else its motor's speed, or else a force.
        A body has a force and a torque, and a vehicle its throttle, brake and steering.
    joints: the instances and joints to observe; by default those of `controls`.
    bodies: the bodies to observe; by default all.
    dt: the length of a step (s). threads: how many share the work; every core by default.

    What a copy loses, such as a joint that breaks, takes no control and reads as zeros.
    """

    def __init__(
        self,
        world: World,
        copies: int,
        *,
        controls: Sequence[Instance | Joint | Body | Vehicle] = (),
        joints: Sequence[Instance | Joint] | None = None,
        bodies: Sequence[Body] | None = None,
        dt: float = STEP,
        threads: int | None = None,
    ) -> None:
        core = core_of(world)
        if world._listeners:
            raise InvalidError("`world` has listeners, which a batch cannot call: pass `world.fork()` to go without")
        if joints is None and isinstance(controls, Sequence):
            joints = [part for part in controls if isinstance(part, Instance | Joint)]
        parts: dict[str, Any] = {
            "controls": controls,
            "joints": joints,
            "bodies": world.bodies if bodies is None else bodies,
        }
        self._copies, self.dt = whole("copies", copies, 1, MOST_COPIES), dt
        threads = None if threads is None else whole("threads", threads, 1, 1024)
        self._core = _native.Batch(world, core, self._copies, threads, parts)

        self._original, self._threads = world.fork(), threads
        self._parts = {name: [self._original.find(part) for part in own] for name, own in parts.items()}
        self._traits: dict[tuple[bool, int], Array] = {}
        self._control_count, self._position_count = self._core.counts()
        self._state_shape = self._original.state(self._parts["bodies"]).shape

    @property
    def control_count(self) -> int:
        """The columns of controls."""
        return self._control_count

    def step(self, controls: ArrayLike | None = None, *, steps: int = 1) -> Observation:
        """Takes `steps` steps with `controls`, which has a row for each copy or one for all, and observes.

        Without them, the last controls go on, but for forces on bodies.
        """
        if controls is not None:
            controls = floats("controls", controls, (self._copies, self._control_count))
        out = self._blank(1)
        self._core.roll_out(controls, self.dt, whole("steps", steps, 1, 2**32), out)
        return self._observation(out[:, 0])

    def rollout(self, controls: ArrayLike, *, steps: int = 1) -> Observation:
        """As `step` for each row of `controls`, which is indexed by copy, row and column. It observes after each."""
        controls = floats("controls", controls)
        if controls.ndim < 2 or not controls.shape[-2]:
            raise InvalidError(f"`controls` has the shape {controls.shape}, but must have one row or more for a copy")
        rows = controls.shape[-2]
        if controls.shape != (self._copies, rows, self._control_count):
            controls = floats("controls", controls, (self._copies, rows, self._control_count))
        out = self._blank(rows)
        self._core.roll_out(controls, self.dt, whole("steps", steps, 1, 2**31), out)
        return self._observation(out)

    def observe(self) -> Observation:
        """How the copies are now."""
        out = self._blank()
        self._core.observe(out)
        return self._observation(out)

    def reset(
        self,
        mask: ArrayLike | None = None,
        *,
        state: ArrayLike | None = None,
        positions: ArrayLike | None = None,
        velocities: ArrayLike | None = None,
    ) -> Observation:
        """Puts the copies where `mask` is true, or all, back to the start, and observes. Masses and friction stay.

        Those copies then take their rows of `state`, and then of the instances' `positions` and `velocities`.
        """
        picked = np.ones(self._copies, bool) if mask is None else np.ascontiguousarray(mask)
        if picked.dtype != bool or picked.shape != (self._copies,):
            raise InvalidError(f"`mask` must be {self._copies} booleans, but is {picked.dtype} of shape {picked.shape}")
        shape = (self._copies, self._position_count)
        given = [
            None if state is None else floats("state", state, (self._copies, *self._state_shape)),
            None if positions is None else floats("positions", positions, shape, GREATEST_START),
            None if velocities is None else floats("velocities", velocities, shape, GREATEST_START),
        ]
        out = self._blank()
        self._core.reset(picked, given, out)
        return self._observation(out)

    def set_mass(self, bodies: Body | Sequence[Body], masses: ArrayLike) -> None:
        """Gives a body a mass in each copy (kg), or several bodies a column each. Inertia is scaled to match."""
        self._vary(Body, "bodies", bodies, "masses", masses)

    def set_friction(self, shapes: Shape | Sequence[Shape], frictions: ArrayLike) -> None:
        """Gives a shape a friction in each copy, or several shapes a column each."""
        self._vary(Shape, "shapes", shapes, "frictions", frictions)

    def _vary(self, sort: type[Handle], name: str, things: Any, values_name: str, values: ArrayLike) -> None:
        listed = list(things) if isinstance(things, Sequence) else [things]
        if not all(isinstance(thing, sort) for thing in listed):
            raise TypeError(f"`{name}` must be a scruff.{sort.__name__} or several, but is {things!r}")
        shape = (self._copies, len(listed)) if isinstance(things, Sequence) else (self._copies,)
        columns = floats(values_name, values, shape).reshape(self._copies, len(listed))
        self._core.vary(sort is Body, [thing.id for thing in listed], columns)
        self._traits.update(
            {(sort is Body, thing.id): own.copy() for thing, own in zip(listed, columns.T, strict=True)}
        )

    def world(self, index: int) -> World:
        """A fork of one copy as it is now, to look at or to record."""
        return World._around(self._core.fork(whole("index", index, -self._copies, self._copies - 1) % self._copies))

    def _blank(self, *rows: int) -> Array:
        width = self._state_shape[0] * self._state_shape[1] + 2 * self._position_count + 1
        return np.empty((self._copies, *rows, width), np.float32)

    def _observation(self, out: Array) -> Observation:
        first = self._state_shape[0] * self._state_shape[1]
        second = first + self._position_count
        state = out[..., :first].reshape(*out.shape[:-1], *self._state_shape)
        return Observation(state, out[..., first:second], out[..., second:-1], out[..., -1] != 0)

    def __getstate__(self) -> tuple[Any, ...]:
        worlds = list(zip(map(self.world, range(self._copies)), self.observe().diverged.tolist(), strict=True))
        return self._original, {**self._parts, "dt": self.dt, "threads": self._threads}, self._traits, worlds

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        original, keywords, traits, worlds = state
        Batch.__init__(self, original, len(worlds), **keywords)
        self._traits = dict(traits)
        for (is_mass, id), values in traits.items():
            self._core.vary(is_mass, [id], values)
        for index, (world, has_diverged) in enumerate(worlds):
            self._core.replace(index, world._core, has_diverged)

    def __len__(self) -> int:
        return self._copies

    def __repr__(self) -> str:
        return f"<Batch copies={self._copies} controls={self._control_count} bodies={self._state_shape[0]}>"
