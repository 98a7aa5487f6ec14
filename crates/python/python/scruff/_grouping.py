"""Groups, which keep shapes from interacting, and compounds, which treat bodies as one thing."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from ._handle import Handle, Reading, Setting
from ._types import Tags, Turn, Vector

if TYPE_CHECKING:
    from ._body import Body
    from ._events import Arbiter
    from ._joint import Joint


class Group(Handle):
    """An interaction group, from `World.add_group`. Groups form trees."""

    __slots__ = ()
    _sort = "group"
    _shown = ("ignore",)

    parent: Setting[Group | None, Group | None] = Setting("The group that it is directly in.")
    ignore: Setting[bool, bool] = Setting("Whether shapes whose nearest common group is this one ignore each other.")


class Compound(Handle):
    """A set of bodies, joints and compounds, from `World.add_compound`. They join it by their `compound`."""

    __slots__ = ()
    _sort = "compound"

    parent: Setting[Compound | None, Compound | None] = Setting("The compound that it is directly in.")
    bodies: Reading[list[Body]] = Reading("The bodies directly in it, in the order they joined.")
    joints: Reading[list[Joint]] = Reading("The same for joints.")
    compounds: Reading[list[Compound]] = Reading("The same for compounds.")
    group: Setting[Group | None, Group | None] = Setting("The interaction group of all in it that has none nearer.")
    tags: Setting[list[int], Tags] = Setting("Numbers from 0 to 65,535, by which listeners select it.")
    user_data: Setting[int, int] = Setting("A number of your own.")
    arbiters: Reading[list[Arbiter]] = Reading("Its interactions with what is outside it, as of the last step.")

    def translate(self, offset: Vector) -> None:
        """Moves every body in it, at once."""
        self._change("offset", offset=offset)

    def rotate(self, pivot: Vector, rotation: Turn) -> None:
        """Turns every body in it about `pivot`, at once. Their velocities turn too."""
        self._change("rotate", pivot=pivot, rotation=rotation)

    def set_enabled(self, enabled: bool) -> None:
        """Switches every body in it off or on."""
        self._change("enabled", enabled=enabled)

    def copy(self) -> Compound:
        """Adds a copy of it and of all in it, in the same place."""
        return cast(Compound, self._change("copy"))

    def break_apart(self) -> None:
        """Removes the compound alone. What was in it passes to its parent."""
        self._change("break_apart")
