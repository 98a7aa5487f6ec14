"""Joints as they are described, before a world has them. Anchors and axes are in the world, as the bodies now stand."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias

from ._types import Brief, Pair, Tags, Turn, Vector

if TYPE_CHECKING:
    from ._body import Body
    from ._grouping import Compound

Axis: TypeAlias = Literal[
    "angle", "travel", "swing", "steering", "rotation", "x", "y", "z", "turn_x", "turn_y", "turn_z"
]


@dataclass(frozen=True, repr=False, kw_only=True)
class Drive(Brief):
    """What acts along one axis of a joint. About an axis, a force is a torque. `Drive(limits=(0, 0))` locks it.

    limits: the lower and the upper stop, either of which may be infinite.
    motor: the speed that it aims for, and its greatest force.
    spring: a frequency (Hz) and a damping ratio. spring_damper: a stiffness and a damping.
    servo: a target, and the greatest force with which it holds that.
    target, target_speed, max_spring_force: where a spring rests, how fast that moves, and its greatest force.
    force, damping, armature: a steady force, viscous friction, and the mass that moves with the axis alone.
    """

    limits: Pair | None = None
    motor: Pair | None = None
    spring: Pair | None = None
    spring_damper: Pair | None = None
    servo: Pair | None = None
    target: float | None = None
    target_speed: float = 0.0
    max_spring_force: float | None = None
    force: float = 0.0
    damping: float = 0.0
    armature: float = 0.0


@dataclass(frozen=True, repr=False, eq=False)
class JointDef(Brief):
    """The two bodies and the keywords that every joint takes. Most are properties of `Joint` too.

    `limits`, `motor`, `spring`, `spring_damper` and `servo` are those of a `Drive`, on its angle or travel. `drives`
    gives any axis a whole one. `frames`, a position and a rotation on each body, replace its anchors and axes.
    """

    _form: ClassVar[str] = ""
    a: Body
    b: Body
    _: KW_ONLY
    limits: Pair | None = None
    motor: Pair | None = None
    spring: Pair | None = None
    spring_damper: Pair | None = None
    servo: Pair | None = None
    drives: Mapping[Axis, Drive] = field(default_factory=dict)
    frames: tuple[tuple[Vector, Turn], tuple[Vector, Turn]] | None = None
    break_force: float | None = None
    break_torque: float | None = None
    collide: bool | None = None
    enabled: bool = True
    compound: Compound | None = None
    tags: Tags = ()
    user_data: int = 0


@dataclass(frozen=True, repr=False, eq=False)
class Weld(JointDef):
    """Holds two bodies together as one."""

    _form = "weld"
    anchor: Vector


@dataclass(frozen=True, repr=False, eq=False)
class Revolute(JointDef):
    """A hinge. In 3D it turns about `axis`, or else about z. See `JointDef` for the keywords."""

    _form = "revolute"
    anchor: Vector
    axis: Vector | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Prismatic(JointDef):
    """A slider along `axis`."""

    _form = "prismatic"
    anchor: Vector
    axis: Vector


@dataclass(frozen=True, repr=False, eq=False)
class Distance(JointDef):
    """A rod between two anchors. With `limits` from 0 it is a rope."""

    _form = "distance"
    anchor_a: Vector
    anchor_b: Vector


@dataclass(frozen=True, repr=False, eq=False)
class Spherical(JointDef):
    """A ball and socket. It twists about `axis`, or else x, within its `limits`.

    `swing_limits` are the half angles of its cone about `up` and across that. A drive on 'rotation' turns it to
    `target_rotation`, which itself turns at `target_spin`.
    """

    _form = "spherical"
    anchor: Vector
    axis: Vector | None = None
    up: Vector | None = None
    swing_limits: Pair | None = None
    target_rotation: Turn | None = None
    target_spin: Turn | None = None


@dataclass(frozen=True, repr=False, eq=False)
class WheelJoint(JointDef):
    """The wheel `b`, on a suspension along `up`. In 3D its axle is `axis`, or else z."""

    _form = "wheel"
    anchor: Vector
    up: Vector
    axis: Vector | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Target(JointDef):
    """Drags `b` by `anchor`, as a mouse would, to a point on `a` that `Joint.set_target_point` moves."""

    _form = "target"
    anchor: Vector
    max_force: float


@dataclass(frozen=True, repr=False, eq=False)
class Gear(JointDef):
    """`a` turns `ratio` times as far as `b`, the other way. In 3D they turn about their `axes`, or else z."""

    _form = "gear"
    ratio: float
    axes: tuple[Vector, Vector] | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Pulley(JointDef):
    """A rope from each anchor over its sheave. The first length plus `ratio` times the second cannot grow."""

    _form = "pulley"
    anchors: tuple[Vector, Vector]
    sheaves: tuple[Vector, Vector]
    ratio: float = 1.0


@dataclass(frozen=True, repr=False, eq=False)
class GenericJoint(JointDef):
    """A joint whose axes, 'x' to 'turn_z' of the frame at `anchor`, are free until `drives` says otherwise."""

    _form = "generic"
    anchor: Vector
    rotation: Turn | None = None


@dataclass(frozen=True, repr=False, eq=False)
class FilterJoint(JointDef):
    """Holds nothing, and only keeps two bodies from colliding."""

    _form = "filter"


@dataclass(frozen=True, repr=False, eq=False)
class Mimic(JointDef):
    """The position of `a`'s own hinge or slider is `ratio` times that of `b`'s, plus `offset`."""

    _form = "mimic"
    ratio: float = 1.0
    offset: float = 0.0
