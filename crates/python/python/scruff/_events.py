"""What listeners are told and asked."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from ._types import Array, Brief, Interaction, Vector

if TYPE_CHECKING:
    from ._body import Body
    from ._grouping import Compound
    from ._joint import Joint
    from ._shape import Shape

Phase: TypeAlias = Literal["begin", "hit", "ongoing", "end"]
Status: TypeAlias = Literal["break", "wake", "sleep"]
Answer: TypeAlias = Literal["accept", "ignore", "accept_once", "ignore_once"]
Interactor: TypeAlias = "Shape | Body | Compound"
# A number of your own, or the word for all things of a sort.
Tag: TypeAlias = int | Literal["shape", "body", "compound", "joint"]


@dataclass(frozen=True, repr=False)
class Selector(Brief):
    """Matches what has one of the tags in `include`, and none in `exclude`. A tag or several will do for one."""

    include: Tag | Collection[Tag]
    exclude: Tag | Collection[Tag] = ()


Selection: TypeAlias = Tag | Collection[Tag] | Selector


@dataclass(frozen=True, repr=False, eq=False)
class ContactPoint(Brief):
    """One point of a collision. `normal` is from the first shape to the second, and a gap has a negative `depth`."""

    position: Array
    normal: Array
    depth: float
    is_new: bool
    face: int


@dataclass(frozen=True, repr=False, eq=False)
class Arbiter:
    """A copy of the record of one interacting pair of shapes. What does not apply to its kind is zero.

    Impulses (N s) and the mean `force` (N) are those of the last step, on the second shape's body.
    """

    interaction: Interaction
    shapes: tuple[Shape, Shape]
    bodies: tuple[Body, Body]
    answer: Answer
    asleep: bool
    force: Array
    total_impulse: Array
    normal: Array
    points: list[ContactPoint]
    friction: float
    restitution: float
    max_impulse: float
    gave_way: bool
    normal_impulse: Array
    friction_impulse: Array
    overlap: float
    centroid: Array
    buoyancy_impulse: Array
    drag_impulse: Array

    def __repr__(self) -> str:
        return f"<Arbiter {self.interaction} between {self.shapes[0]} and {self.shapes[1]}>"


@dataclass(frozen=True, repr=False, eq=False)
class Event:
    """Two things began, went on or ceased to interact. Each pair is in the order of the listener's `between`.

    `interactors` are what that matched, and `shapes` and `bodies` what caused it. `point`, `normal` and the `speed` of
    approach are those of a collision or a fluid. An end has no arbiters, and may name what has been removed.
    """

    step: int
    phase: Phase
    interaction: Interaction
    interactors: tuple[Interactor, Interactor]
    shapes: tuple[Shape, Shape]
    bodies: tuple[Body, Body]
    shape_user_data: tuple[int, int]
    body_user_data: tuple[int, int]
    point: Array | None
    normal: Array | None
    speed: float
    face: int
    gave_way: bool
    arbiters: list[Arbiter]

    def __repr__(self) -> str:
        first, second = self.interactors
        return f"<Event {self.interaction} {self.phase} in step {self.step} between {first} and {second}>"


@dataclass(frozen=True, repr=False)
class StatusEvent(Brief):
    """A body or joint woke or slept, or a joint broke."""

    step: int
    status: Status
    subject: Body | Joint
    user_data: int


@dataclass(repr=False, eq=False, slots=True)
class Pre(Brief):
    """What a pre listener is asked about.

    It may set a collision's `friction`, `restitution` and `max_impulse`, which last until the shapes part, and a
    fluid's `overlap` and `centroid`, which last one step. They are `None` until then: the arbiters have the values.
    """

    interactors: tuple[Interactor, Interactor]
    arbiters: list[Arbiter]
    friction: float | None = None
    restitution: float | None = None
    max_impulse: float | None = None
    overlap: float | None = None
    centroid: Vector | None = None
