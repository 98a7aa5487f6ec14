"""Vehicles and their parts. What is `None` is filled in to suit the chassis."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Literal

from ._handle import Handle, Reading, keywords
from ._types import Array, Brief, Pair, Pose, Vector

if TYPE_CHECKING:
    from ._body import Body
    from ._shape import Shape


@dataclass(frozen=True, repr=False, kw_only=True)
class Tyre(Brief):
    """How a wheel grips. Its force peaks at `friction` times the load, and `sliding` is the share left beyond that."""

    friction: float | None = None
    peak_slip: float | None = None
    peak_angle: float | None = None
    sliding: float | None = None
    rolling_resistance: float | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Wheel(Brief):
    """A wheel whose hub is at `position` in the chassis's frame. It is no body, but is cast down in each step.

    `steering` is its angle at full left (rad), and `drive` its share of the engine's torque. It can drop by `droop` and
    rise by `bump` (m) on a spring of `stiffness`, `damping` and `preload`. Its brakes are torques (N m).
    """

    position: Vector
    radius: float
    _: KW_ONLY
    steering: float = 0.0
    drive: float = 1.0
    width: float | None = None
    inertia: float | None = None
    stiffness: float | None = None
    damping: float | None = None
    preload: float | None = None
    droop: float | None = None
    bump: float | None = None
    brake: float | None = None
    handbrake: float | None = None
    tyre: Tyre | None = None
    track: Literal["left", "right"] | None = None


@dataclass(frozen=True, repr=False)
class Axle(Brief):
    """Two wheels by index, with an anti-roll bar (N/m), and a differential that passes up to `locking` (N m) across."""

    wheels: tuple[int, int]
    anti_roll: float | None = None
    locking: float | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Engine(Brief):
    """`curve` lists speeds (rad/s) with their torques (N m), from idle to the limiter. `braking` is its drag there."""

    curve: Sequence[Pair] | None = None
    inertia: float | None = None
    braking: float | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Gearbox(Brief):
    """The engine's speed over the wheels' in each gear, and for how long a shift cuts the drive (s)."""

    ratios: Sequence[float] | None = None
    reverse: float | None = None
    shift_time: float | None = None


@dataclass(frozen=True, repr=False)
class Controls(Brief):
    """What a driver does: see `Vehicle.drive`."""

    throttle: float
    brake: float
    handbrake: float
    steering: float
    gear: int | None


@dataclass(frozen=True, repr=False, eq=False)
class WheelContact(Brief):
    """Where a wheel touches the ground, and the ground's whole force on it (N)."""

    shape: Shape
    body: Body
    face: int
    point: Array
    normal: Array
    force: Array


@dataclass(frozen=True, repr=False, eq=False)
class WheelState(Brief):
    """A wheel after the last step: its `spin` (rad/s), how far it has risen (m), and its `load` on the ground (N)."""

    pose: Pose
    spin: float
    steering: float
    compression: float
    load: float
    slip_ratio: float
    slip_angle: float
    contact: WheelContact | None


class Vehicle(Handle):
    """Wheels and a drivetrain on a dynamic body, from `World.add_vehicle`."""

    __slots__ = ()
    _sort = "vehicle"
    _shown = ("speed", "gear")

    chassis: Reading[Body] = Reading("Its body.")
    controls: Reading[Controls] = Reading("What its driver does.")
    speed: Reading[float] = Reading("How fast it goes forward (m/s).")
    gear: Reading[int] = Reading("The gear that it is in: -1 for reverse, and 0 for neutral.")
    engine_speed: Reading[float] = Reading("In rad/s.")
    wheels: Reading[list[WheelState]] = Reading("Its wheels, as the last step left them.")

    def drive(
        self,
        throttle: float = 0,
        *,
        steering: float = 0,
        brake: float = 0,
        handbrake: float = 0,
        gear: int | None = None,
    ) -> None:
        """Replaces all that its driver does, until the next call.

        `throttle` is from -1, backwards, to 1, and `steering` from -1, right, to 1. Brakes are from 0 to 1. Without a
        `gear`, the gearbox chooses.
        """
        self._change("drive", **keywords(locals()))

    def set_wheel(self, index: int, wheel: Wheel) -> None:
        """Replaces one wheel, as for a flat tyre."""
        self._change("wheel", index=index, wheel=wheel)
