"""The character controller."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from ._handle import Handle, Reading, Setting
from ._types import STEP, Array, Brief, Vector

if TYPE_CHECKING:
    from ._body import Body
    from ._queries import Hit
    from ._shape import Shape
    from ._shape_defs import ShapeDef


@dataclass(frozen=True, repr=False, eq=False)
class Ground(Brief):
    """What a character stands on. `velocity` is that of the surface at `point`: add it to a jump."""

    shape: Shape
    body: Body
    point: Array
    normal: Array
    velocity: Array
    face: int


@dataclass(frozen=True, repr=False, eq=False)
class Movement(Brief):
    """What came of a move: how far it really went, what it now stands on, and the surfaces that it ran into."""

    moved: Array
    ground: Ground | None
    hit_ceiling: bool
    crushed: bool
    hits: list[Hit]


class Character(Handle):
    """A kinematic body that walks, from `World.add_character`. It has no gravity of its own: put that in each move."""

    __slots__ = ()
    _sort = "character"
    _shown = ("position", "grounded")

    body: Reading[Body] = Reading("Its body, which events and queries name.")
    shape: Reading[Shape] = Reading("The shape that walks.")
    position: Setting[Array, Vector] = Setting("Where its origin is (m). Setting it teleports the character.")
    ground: Reading[Ground | None] = Reading("What it stood on at the end of its last move.")
    grounded: Reading[bool] = Reading("Whether it has `ground`.")
    crushed: Reading[bool] = Reading("Whether it is inside something, with no way out.")
    knockback: Setting[Array, Vector] = Setting("The velocity that other bodies have given it (m/s).")
    submerged_fraction: Reading[float] = Reading("The share of its volume that is in fluids, from 0 to 1.")
    up: Setting[Array, Vector] = Setting("Which way is up for it; against gravity by default.")
    max_slope: Setting[float, float] = Setting("The steepest ground that it can stand on (rad); 50° by default.")
    step_height: Setting[float, float] = Setting("The highest step that it walks up; a sixth of its height by default.")
    snap_distance: Setting[float, float] = Setting("How far it is drawn down to stay on the ground (m).")
    mass: Setting[float, float] = Setting("What it strikes and weighs with (kg); its shape's by default.")
    push_force: Setting[float, float] = Setting("The greatest force that it pushes with (N).")

    def move(self, travel: Vector, dt: float = STEP) -> Movement:
        """Moves it at once by as much of `travel` (m) as its surroundings allow. Call it before each step of `dt`."""
        return cast(Movement, self._change("move", travel=travel, dt=dt))

    def reshape(self, geometry: ShapeDef) -> bool:
        """Gives it another convex form with its feet kept in place, to crouch or stand, if there is room for that."""
        return bool(self._change("reshape", geometry=geometry))

    def drop_through(self) -> bool:
        """Lets it fall through the one-way shape that it stands on, and says whether it stands on one."""
        return bool(self._change("drop_through"))
