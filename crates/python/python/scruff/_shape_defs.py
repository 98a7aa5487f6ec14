"""Shapes as they are described, before a world has them. `None` leaves a number to the engine."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

from . import _native
from ._types import Brief, Pair, Path, Points, Tags, Turn, Vector

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._grouping import Group

Combine: TypeAlias = Literal["geometric_mean", "average", "min", "multiply", "max"]
# A row and a column of a heightfield, or in 2D a column.
Cell: TypeAlias = int | tuple[int, int]


@dataclass(frozen=True, repr=False, eq=False)
class Fluid(Brief):
    """What makes a shape lift and drag what is in it. By default it is water to shapes of the default density.

    A body as dense as the fluid loses speed as `exp(-viscosity * t)`. `form_drag` is a plate's drag coefficient,
    `current` the velocity of the flow, and `gravity` what buoyancy opposes if not the world's.
    """

    density: float = 1
    viscosity: float = 3
    _: dataclasses.KW_ONLY
    form_drag: float | None = None
    current: Vector | None = None
    gravity: Vector | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Filter(Brief):
    """For each kind of interaction, `(group, mask)`: the 64 layers that a shape is on, and those that it meets.

    Two shapes agree when each one's group shares a bit with the other's mask. `~2` is every layer but the second.
    """

    collision: tuple[int, int] = (1, -1)
    sensor: tuple[int, int] = (1, -1)
    fluid: tuple[int, int] = (1, -1)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class ShapeDef(Brief):
    """The keywords that every shape takes. Most are properties of `Shape` too, which explains them.

    `position` and `rotation` are in its body's frame, or in the world for a query. `scale` is a factor, or one for
    each axis. `friction_combine` and `restitution_combine` say how two shapes' numbers make their contact's.
    """

    _form: ClassVar[str] = ""
    position: Vector | None = None
    rotation: Turn | None = None
    scale: float | Vector | None = None
    density: float | None = None
    friction: float | None = None
    restitution: float | None = None
    rolling_resistance: float | None = None
    friction_combine: Combine | None = None
    restitution_combine: Combine | None = None
    max_impulse: float | None = None
    surface_velocity: Vector | None = None
    one_way: Vector | None = None
    sensor: bool = False
    fluid: Fluid | None = None
    filter: Filter | None = None
    group: Group | None = None
    enabled: bool = True
    tags: Tags = ()
    user_data: int = 0


@dataclass(frozen=True, repr=False, eq=False)
class Ball(ShapeDef):
    """A disc or a sphere. See `ShapeDef` for the keywords."""

    _form = "ball"
    radius: float


@dataclass(frozen=True, repr=False, eq=False)
class Box(ShapeDef):
    """A box that reaches `half_extents` each way, and `rounding` more all around."""

    _form = "box"
    half_extents: Vector
    rounding: float = 0.0


@dataclass(frozen=True, repr=False, eq=False)
class Capsule(ShapeDef):
    """The points within `radius` of a segment that reaches `half_height` each way along y."""

    _form = "capsule"
    half_height: float
    radius: float


@dataclass(frozen=True, repr=False, eq=False)
class Ellipsoid(ShapeDef):
    """An ellipse or an ellipsoid."""

    _form = "ellipsoid"
    radii: Vector


@dataclass(frozen=True, repr=False, eq=False)
class Convex(ShapeDef):
    """The convex hull of `points`, grown by `rounding`."""

    _form = "convex"
    points: Points
    rounding: float = 0.0


@dataclass(frozen=True, repr=False, eq=False)
class HalfSpace(ShapeDef):
    """Endless ground: all that lies behind the origin, seen from `normal`. It cannot be on a dynamic body."""

    _form = "half-space"
    normal: Vector


@dataclass(frozen=True, repr=False, eq=False)
class Polygon(ShapeDef):
    """In 2D, the solid within a simple outline, concave or not."""

    _form = "polygon"
    points: Points


@dataclass(frozen=True, repr=False, eq=False)
class Chain(ShapeDef):
    """In 2D, static segments that are solid on the right: ground runs from left to right."""

    _form = "chain"
    points: Points
    closed: bool = False


@dataclass(frozen=True, repr=False, eq=False)
class Cylinder(ShapeDef):
    """In 3D, a cylinder that reaches `half_height` each way along y."""

    _form = "cylinder"
    half_height: float
    radius: float


@dataclass(frozen=True, repr=False, eq=False)
class Cone(ShapeDef):
    """In 3D, a cone that reaches `half_height` each way along y, with its tip up."""

    _form = "cone"
    half_height: float
    radius: float


@dataclass(frozen=True, repr=False, eq=False)
class Heightfield(ShapeDef):
    """Ground of `size` along x and z, centred on the origin, without the cells in `holes`.

    `heights` has rows along z. In 2D it is one row, and `size` a number.
    """

    _form = "heightfield"
    heights: Vector | Points
    size: float | Pair
    holes: Sequence[Cell] = ()


@dataclass(frozen=True, repr=False, eq=False)
class Pieces(ShapeDef):
    """In 3D, one solid of convex pieces, as `Mesh.decomposed` gives.

    It weighs what its `hulls` do, unless it has the `volume`, `center` and `spread` of the mesh that they stand for.
    """

    _form = "pieces"
    hulls: Sequence[Points]
    volume: float | None = None
    center: Vector | None = None
    spread: Points | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Mesh(ShapeDef):
    """In 3D, flat `faces` that list indices of `vertices`.

    It is a surface, unless it is `solid`, as it is by default on a dynamic body. A solid is cut into convex pieces
    each time that it is added, so for many copies add `decomposed()`.
    """

    _form = "mesh"
    vertices: Points
    faces: Sequence[Sequence[int]] | NDArray[Any]
    solid: bool | None = None

    @classmethod
    def load(cls, path: Path, **keywords: Any) -> Mesh:
        """Reads an OBJ or STL file. The keywords are `solid` and those of `ShapeDef`."""
        return dataclasses.replace(_native.read_mesh(path), **keywords)

    def decomposed(self, tolerance: float | None = None) -> Pieces:
        """It as a solid. A piece stands out by about `tolerance` at most, as a share of its size; 0.02 by default."""
        kept = {field.name: getattr(self, field.name) for field in dataclasses.fields(ShapeDef)}
        return dataclasses.replace(_native.decompose(self, tolerance), **kept)
