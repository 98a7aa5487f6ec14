"""The part of `World` that adds things to it. `None` leaves a value to the engine."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from ._body import Body
from ._character import Character
from ._grouping import Compound, Group
from ._handle import keywords
from ._joint import Joint
from ._joint_defs import JointDef
from ._model import Instance, Model
from ._queries import Querying
from ._shape_defs import ShapeDef
from ._types import BodyType, Locks, Points, Tags, Turn, Vector
from ._vehicle import Axle, Engine, Gearbox, Vehicle, Wheel

if TYPE_CHECKING:
    from ._world import World


class Building(Querying):
    """See `World`."""

    __slots__ = ()

    def _add(self, sort: str, arguments: dict[str, Any]) -> Any:
        return self._core.change(self, sort, 0, "add", arguments)

    def add_body(
        self,
        *shapes: ShapeDef,
        type: BodyType = "dynamic",
        position: Vector | None = None,
        rotation: Turn | None = None,
        velocity: Vector | None = None,
        angular_velocity: Turn | None = None,
        mass: float | None = None,
        center_of_mass: Vector | None = None,
        inertia: float | Points | None = None,
        linear_damping: float | None = None,
        angular_damping: float | None = None,
        gravity_scale: float | None = None,
        locks: Locks = (),
        bullet: bool = False,
        can_sleep: bool = True,
        asleep: bool = False,
        enabled: bool = True,
        group: Group | None = None,
        compound: Compound | None = None,
        tags: Tags = (),
        user_data: int = 0,
    ) -> Body:
        """Adds a body of these shapes, as in `add_body(Ball(0.5), position=(0, 2))`. See `Body` for the keywords.

        Its mass, centre and inertia are its shapes' unless they are given. `center_of_mass` is in its own frame.
        """
        return cast(Body, self._add("body", keywords(locals())))

    def add_joint(self, joint: JointDef) -> Joint:
        """Adds a joint, as in `add_joint(Revolute(door, frame, anchor=(0, 1), limits=(0, 2)))`."""
        return cast(Joint, self._add("joint", {"joint": joint}))

    def add_group(self, *, ignore: bool = False, parent: Group | None = None) -> Group:
        """Adds an interaction group. With `ignore`, its members pass through each other."""
        return cast(Group, self._add("group", keywords(locals())))

    def add_compound(
        self, *, parent: Compound | None = None, group: Group | None = None, tags: Tags = (), user_data: int = 0
    ) -> Compound:
        """Adds an empty compound."""
        return cast(Compound, self._add("compound", keywords(locals())))

    def add_character(
        self,
        *shapes: ShapeDef,
        position: Vector | None = None,
        up: Vector | None = None,
        max_slope: float | None = None,
        step_height: float | None = None,
        snap_distance: float | None = None,
        mass: float | None = None,
        push_force: float | None = None,
        group: Group | None = None,
        tags: Tags = (),
        user_data: int = 0,
    ) -> Character:
        """Adds a character. Its first shape walks, and must be convex. See `Character` for the keywords."""
        arguments = keywords(locals())
        return cast(Character, self._add("character", {**arguments, "body": {**arguments, "mass": None}}))

    def add_vehicle(
        self,
        chassis: Body,
        *,
        wheels: Sequence[Wheel] = (),
        axles: Sequence[Axle] = (),
        engine: Engine | None = None,
        gearbox: Gearbox | None = None,
        forward: Vector | None = None,
        up: Vector | None = None,
        ackermann: float | None = None,
        abs: bool = True,
        traction_control: bool = True,
        track_steering: float | None = None,
    ) -> Vehicle:
        """Makes a dynamic body a vehicle: with no `wheels`, a car. `forward` is x and `up` is y in its own frame."""
        return cast(Vehicle, self._add("vehicle", keywords(locals())))

    def add_model(self, model: Model, *, position: Vector | None = None, rotation: Vector | None = None) -> Instance:
        """Adds a robot or a level to a 3D world. A robot's up is z, so give the world the model's `gravity`."""
        return Instance(cast("World", self), model, self._add("instance", keywords(locals())))
