"""Robots and levels from URDF, MJCF and glTF files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, cast

from . import _native
from ._handle import Caller, Reading, Setting
from ._types import Array, Path, Vector, known

if TYPE_CHECKING:
    from ._body import Body
    from ._grouping import Compound
    from ._joint import Joint
    from ._world import World


class ModelOptions(TypedDict, total=False):
    """The keywords that say how a model's file is read. All but the last are for URDF.

    base: whether its root is fixed; by default it is if it is called `world` or has a mass of 0.
    control: what a control means; by default a force or torque.
    self_collision: whether its links collide. ground: whether it comes with a floor, if its base floats.
    tolerance: the deepest hollow of a mesh that may be filled, as a share of its size.
    packages: more folders to look in for `package://`.
    skip_unsupported: whether to go on without what is not supported, and note it.
    """

    base: Literal["auto", "fixed", "floating"]
    control: Literal["effort", "position", "velocity"]
    self_collision: bool
    ground: bool
    tolerance: float
    packages: Sequence[Path]
    skip_unsupported: bool


class Model(Caller):
    """A robot or a level, ready for `World.add_model`. The keywords are those of `ModelOptions`.

    Its pickle holds its files, so it opens on any machine.
    """

    __slots__ = ("_core", "_options", "path")

    def __init__(self, path: Path, **options: Unpack[ModelOptions]) -> None:
        self.__setstate__((os.fspath(path), known(ModelOptions, options), None))

    def __getstate__(self) -> tuple[Any, ...]:
        return self.path, self._options, self._core.files

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.path: str = state[0]
        self._options: ModelOptions = state[1]
        self._core = _native.Model(*state)

    def __deepcopy__(self, memo: object) -> Model:
        return self

    def _read(self, name: str, /, **arguments: object) -> Any:
        return self._core.get(name)

    gravity: Reading[Array] = Reading("The gravity that it is meant for, in its own frame (m/s²).")
    up: Reading[Array] = Reading("Which way is up in its own frame: z for a robot, and y for glTF.")
    notes: Reading[list[str]] = Reading("What was repaired or left out in reading it.")
    body_names: Reading[list[str]] = Reading("In the order of `Instance.bodies`.")
    joint_names: Reading[list[str]] = Reading("In the order of `Instance.joints`.")
    position_names: Reading[list[str]] = Reading("Of its hinges and sliders, in the order of `Instance.positions`.")
    actuator_names: Reading[list[str]] = Reading("In the order of `Instance.set_controls`.")
    control_ranges: Reading[Array] = Reading("The least and the greatest control of each. Either may be infinite.")

    def __repr__(self) -> str:
        return f"<Model {self.path!r} bodies={len(self.body_names)} actuators={len(self.actuator_names)}>"


class Instance(Caller):
    """One copy of a `model` in a `world`, made of ordinary bodies and joints."""

    __slots__ = ("_core", "_ids", "model", "world")
    _sort = "instance"

    def __init__(self, world: World, model: Model, ids: list[int]) -> None:
        self.world, self.model, self._ids = world, model, ids
        self._core = _native.Instance(model._core, ids)

    def __reduce__(self) -> tuple[Any, ...]:
        return Instance, (self.world, self.model, self._ids)

    def _read(self, name: str, /, **arguments: object) -> Any:
        return self.world._core.read(self.world, self._sort, 0, name, {"self": self, **arguments})

    def _change(self, name: str, /, **arguments: object) -> Any:
        return self.world._core.change(self.world, self._sort, 0, name, {"self": self, **arguments})

    compound: Reading[Compound] = Reading("What holds it, by which it can be moved, tagged or disabled as a whole.")
    bodies: Reading[list[Body]] = Reading("In the order of `Model.body_names`.")
    joints: Reading[list[Joint]] = Reading("In the order of `Model.joint_names`.")
    positions: Setting[Array, Vector] = Setting("Of its hinges and sliders (rad or m). Setting them teleports links.")
    velocities: Setting[Array, Vector] = Setting("Their speeds.")

    def body(self, name: str) -> Body:
        """The body of a link, by its name in the file."""
        return cast("Body", self._read("body", name=name))

    def joint(self, name: str) -> Joint:
        """A joint, by its name in the file."""
        return cast("Joint", self._read("joint", name=name))

    def set_state(self, positions: Vector, velocities: Vector) -> None:
        """Sets both at once. A floating base and a ball joint are in neither: set their bodies."""
        self._change("set_state", positions=positions, velocities=velocities)

    def set_controls(self, controls: Vector) -> None:
        """Gives each actuator its control, which is kept within its range. They last until they are set again."""
        self._change("set_controls", controls=controls)

    def set_control(self, name: str, control: float) -> None:
        """The same for one actuator."""
        self._change("set_control", name=name, control=control)

    def remove(self) -> None:
        """Takes it out of its world."""
        self._change("remove")

    def __repr__(self) -> str:
        return f"<Instance of {self.model.path!r}>"
