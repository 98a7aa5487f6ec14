"""A body in a world."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from ._handle import Handle, Reading, Setting
from ._types import Array, BodyType, Lock, Locks, Points, Pose, Tags, Turn, Vector

if TYPE_CHECKING:
    from ._character import Character
    from ._events import Arbiter
    from ._grouping import Compound, Group
    from ._joint import Joint
    from ._shape import Shape
    from ._shape_defs import ShapeDef
    from ._vehicle import Vehicle


class Body(Handle):
    """A rigid body, from `World.add_body`. A change wakes it.

    Its vectors are copies that cannot be written to, so assign a whole one: `body.position = (0, 1)`.
    """

    __slots__ = ()
    _sort = "body"
    _shown = ("type", "position")

    type: Setting[BodyType, BodyType] = Setting("'dynamic', 'kinematic' or 'static'.")
    position: Setting[Array, Vector] = Setting("Where its origin is (m). Setting it teleports the body.")
    rotation: Setting[Any, Turn] = Setting("An angle in 2D (rad), and the quaternion x, y, z, w in 3D.")
    pose: Setting[Pose, tuple[Vector, Turn]] = Setting("Its position and rotation.")
    velocity: Setting[Array, Vector] = Setting("That of its centre of mass (m/s).")
    angular_velocity: Setting[Any, Turn] = Setting("A number in 2D, and a vector in 3D (rad/s).")
    center_of_mass: Reading[Array] = Reading("Where that is in the world (m).")
    mass: Setting[float, float | None] = Setting("In kg; 0 unless it is dynamic. `None` goes back to its shapes'.")
    inertia: Setting[Any, float | Points | None] = Setting("About its centre of mass, in its own axes (kg m²).")
    kinetic_energy: Reading[float] = Reading("In J.")
    momentum: Reading[Array] = Reading("In kg m/s.")
    angular_momentum: Reading[Any] = Reading("About its centre of mass (kg m²/s).")
    linear_damping: Setting[float, float] = Setting("How fast it loses speed (1/s); 0 by default.")
    angular_damping: Setting[float, float] = Setting("How fast it loses spin (1/s); 0 by default.")
    gravity_scale: Setting[float, float] = Setting("A factor on gravity; 1 by default.")
    locks: Setting[list[Lock], Locks] = Setting("The world axes that it may not move along or turn about.")
    bullet: Setting[bool, bool] = Setting("Whether it is swept against dynamic bodies even in a crowd.")
    can_sleep: Setting[bool, bool] = Setting("Whether it may sleep.")
    asleep: Reading[bool] = Reading("Whether it sleeps.")
    enabled: Setting[bool, bool] = Setting("Whether it takes part in steps and queries, with its shapes and joints.")
    group: Setting[Group | None, Group | None] = Setting("The interaction group of its shapes that have none.")
    compound: Setting[Compound | None, Compound | None] = Setting("The compound that it is directly in.")
    tags: Setting[list[int], Tags] = Setting("Numbers from 0 to 65,535, by which listeners select it.")
    user_data: Setting[int, int] = Setting("A number of your own, which events repeat.")
    shapes: Reading[list[Shape]] = Reading("Its shapes, in the order they were added.")
    joints: Reading[list[Joint]] = Reading("Its joints, in the order they were added.")
    character: Reading[Character | None] = Reading("The character whose body it is.")
    vehicle: Reading[Vehicle | None] = Reading("The vehicle whose chassis it is.")
    arbiters: Reading[list[Arbiter]] = Reading("Its interactions as of the last step, each with this body first.")
    submerged_fraction: Reading[float] = Reading("The share of its volume that is in fluids, from 0 to 1.")

    def add_shape(self, shape: ShapeDef) -> Shape:
        """Gives it one more shape."""
        return cast("Shape", self._change("add_shape", shape=shape))

    def apply_force(self, force: Vector, at: Vector | None = None) -> None:
        """Adds a force (N) for the next step only, at a point in the world or else at its centre of mass."""
        self._change("force", force=force, at=at)

    def apply_torque(self, torque: Turn) -> None:
        """Adds a torque (N m) for the next step only."""
        self._change("torque", torque=torque)

    def apply_impulse(self, impulse: Vector, at: Vector | None = None) -> None:
        """Strikes it at once (N s), at a point in the world or else at its centre of mass."""
        self._change("impulse", impulse=impulse, at=at)

    def apply_angular_impulse(self, angular_impulse: Turn) -> None:
        """Spins it at once (N m s)."""
        self._change("angular_impulse", angular_impulse=angular_impulse)

    def move_to(self, position: Vector, rotation: Turn | None = None) -> None:
        """Has a kinematic body travel there through the next step, pushing and carrying what it meets."""
        self._change("move_to", position=position, rotation=rotation)

    def split_off(self, shapes: Sequence[Shape]) -> Body:
        """Moves some of its shapes to a new dynamic body, and gives that. Momentum is kept."""
        return cast(Body, self._change("shapes", shapes=shapes))

    def wake(self) -> None:
        """Wakes it, and all that it touches."""
        self._change("wake")

    def velocity_at(self, point: Vector) -> Array:
        """The velocity of its point that is at `point` in the world (m/s)."""
        return cast(Array, self._read("velocity_at", point=point))

    def to_world(self, point: Vector) -> Array:
        """Where a point of its own frame is in the world."""
        return cast(Array, self._read("to_world", point=point))

    def to_local(self, point: Vector) -> Array:
        """Where a point of the world is in its own frame."""
        return cast(Array, self._read("to_local", point=point))
