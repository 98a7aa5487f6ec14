"""A joint in a world."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from ._handle import Handle, Reading, Setting
from ._joint_defs import Axis, Drive
from ._types import Array, Pose, Tags, Turn, Vector

if TYPE_CHECKING:
    from ._body import Body
    from ._grouping import Compound


class Joint(Handle):
    """A joint, from `World.add_joint`. One that breaks is removed. An `axis` is by default its angle or travel."""

    __slots__ = ()
    _sort = "joint"
    _shown = ("type",)

    type: Reading[str] = Reading("Its kind, such as 'revolute'.")
    bodies: Reading[tuple[Body, Body]] = Reading("Its two bodies.")
    frames: Reading[tuple[Pose, Pose]] = Reading("Where its frame on each body now is in the world.")
    angle: Reading[float] = Reading("How far it has turned (rad), counting whole turns; 0 if it does not turn.")
    travel: Reading[float] = Reading("How far it has slid, or its length (m); 0 if it has neither.")
    force: Reading[Array] = Reading("Its mean force on the second body over the last step (N).")
    torque: Reading[Any] = Reading("Its mean torque on that body about its anchor (N m).")
    break_force: Setting[float, float] = Setting("A greater force breaks it (N); infinite by default.")
    break_torque: Setting[float, float] = Setting("A greater torque breaks it (N m); infinite by default.")
    collide: Setting[bool, bool] = Setting("Whether its bodies collide; by default only a target's or pulley's do.")
    enabled: Setting[bool, bool] = Setting("Whether it acts.")
    target_rotation: Setting[Any, Turn] = Setting("What a 3D spherical joint's drive on 'rotation' turns it to.")
    target_spin: Setting[Any, Turn] = Setting("How fast that turns (rad/s).")
    compound: Setting[Compound | None, Compound | None] = Setting("The compound that it is directly in.")
    tags: Setting[list[int], Tags] = Setting("Numbers from 0 to 65,535, by which listeners select it.")
    user_data: Setting[int, int] = Setting("A number of your own, which events repeat.")

    def position(self, axis: Axis | None = None) -> float:
        """How far it has moved along an axis (m), or turned about it (rad)."""
        return float(self._read("position", axis=axis))

    def speed(self, axis: Axis | None = None) -> float:
        """How fast that changes."""
        return float(self._read("speed", axis=axis))

    def drive(self, axis: Axis | None = None) -> Drive:
        """What acts along an axis."""
        return cast(Drive, self._read("drive", axis=axis))

    def set_drive(self, drive: Drive, axis: Axis | None = None) -> None:
        """Replaces all that acts along an axis."""
        self._change("drive", drive=drive, axis=axis)

    def set_limits(self, lower: float, upper: float) -> None:
        """Gives its angle or travel hard stops."""
        self._change("limits", lower=lower, upper=upper)

    def set_motor(self, speed: float, max_force: float) -> None:
        """Has a motor aim for `speed`."""
        self._change("motor", speed=speed, max_force=max_force)

    def set_servo(self, target: float, max_force: float) -> None:
        """Has a servo go to `target`, and hold that."""
        self._change("servo", target=target, max_force=max_force)

    def set_force(self, force: float) -> None:
        """Has it exert a force or torque until that is changed."""
        self._change("force", force=force)

    def set_target_point(self, point: Vector) -> None:
        """Moves its anchor on the first body. A target joint drags to there."""
        self._change("point", point=point)
