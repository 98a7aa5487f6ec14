"""A shape in a world."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ._handle import Handle, Reading, Setting
from ._shape_defs import Cell, Filter, Fluid, ShapeDef
from ._types import Array, Points, Pose, Tags, Turn, Vector

if TYPE_CHECKING:
    from ._body import Body
    from ._events import Arbiter
    from ._grouping import Group


class Shape(Handle):
    """A shape on a body. A change of its form or material wakes what it holds."""

    __slots__ = ()
    _sort = "shape"
    _shown = ("form",)

    body: Reading[Body] = Reading("Its body.")
    form: Reading[str] = Reading("Its kind in words, such as 'ball'.")
    geometry: Setting[ShapeDef, ShapeDef] = Setting("Its form and size. The keywords but `scale` have no part in it.")
    pose: Reading[Pose] = Reading("Its position and rotation in the world.")
    local_pose: Setting[Pose, tuple[Vector, Turn]] = Setting("The same in its body's frame.")
    bounds: Reading[tuple[Array, Array]] = Reading("The least and the greatest corner of its bounds in the world.")
    density: Setting[float, float] = Setting("In kg/m³, or kg/m² in 2D; 1 by default. Sensors and fluids weigh too.")
    friction: Setting[float, float] = Setting("Coulomb's coefficient; 0.6 by default.")
    restitution: Setting[float, float] = Setting("The share of its speed that an impact gives back; 0 by default.")
    rolling_resistance: Setting[float, float] = Setting("What resists rolling, as a share of the load; 0 by default.")
    max_impulse: Setting[float, float] = Setting("A contact that needs more (N s) gives way; infinite by default.")
    surface_velocity: Setting[Array, Vector] = Setting("That of a conveyor's surface, in its body's frame.")
    one_way: Setting[Array | None, Vector | None] = Setting("It holds only what comes from this side, if it has one.")
    sensor: Setting[bool, bool] = Setting("Whether it only reports what overlaps it.")
    fluid: Setting[Fluid | None, Fluid | None] = Setting("Its fluid, if it is one.")
    filter: Setting[Filter, Filter] = Setting("What it senses, floats in and collides with.")
    group: Setting[Group | None, Group | None] = Setting("Its interaction group, in place of its body's.")
    enabled: Setting[bool, bool] = Setting("Whether it takes part in steps and queries. It weighs either way.")
    tags: Setting[list[int], Tags] = Setting("Numbers from 0 to 65,535, by which listeners select it.")
    user_data: Setting[int, int] = Setting("A number of your own, which events repeat.")
    arbiters: Reading[list[Arbiter]] = Reading("Its interactions as of the last step, each with this shape first.")

    def set_heights(self, heights: Vector | Points, first: Cell) -> None:
        """Gives a rectangle of a heightfield new `heights`, from the row and column `first` on."""
        self._change("heights", heights=heights, first=first)

    def set_holes(self, cells: Sequence[Cell], missing: bool = True) -> None:
        """Takes cells out of a heightfield, or puts them back."""
        self._change("holes", cells=cells, missing=missing)
