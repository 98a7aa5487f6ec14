"""The part of `World` that answers rays, casts and overlaps."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InvalidError
from ._listening import Listening
from ._types import Array, BodyType, Brief, Interaction, Vector, floats, known

if TYPE_CHECKING:
    from ._body import Body
    from ._shape import Shape
    from ._shape_defs import ShapeDef


class QueryFilter(TypedDict, total=False):
    """The keywords that say which shapes a query sees: by default every solid one, and no sensor or fluid.

    mask: only those on one of these layers. kinds: these kinds of shape, where a solid is 'collision'.
    body_type: only those on such bodies. exclude: none of this body's.
    """

    mask: int
    kinds: Collection[Interaction]
    body_type: BodyType
    exclude: Body


@dataclass(frozen=True, repr=False, eq=False)
class Hit(Brief):
    """Where a ray or a moving shape meets a shape, after `fraction` of its travel. `normal` points out of that."""

    shape: Shape
    body: Body
    fraction: float
    distance: float
    point: Array
    normal: Array
    face: int


@dataclass(frozen=True, repr=False, eq=False)
class Nearest(Brief):
    """The nearest point on a shape's surface. From inside, `distance` is negative."""

    shape: Shape
    body: Body
    distance: float
    point: Array
    normal: Array
    face: int


@dataclass(frozen=True, repr=False, eq=False)
class Separation(Brief):
    """The gap between two shapes, negative for an overlap. The second moves clear of the first along `normal`."""

    distance: float
    points: tuple[Array, Array]
    normal: Array
    face: int


class Querying(Listening):
    """See `World`."""

    __slots__ = ()

    def _query(self, name: str, filter: QueryFilter, **arguments: object) -> Any:
        return self._core.read(self, "query", 0, name, {**known(QueryFilter, filter), **arguments})

    def cast_ray(self, origin: Vector, travel: Vector, **filter: Unpack[QueryFilter]) -> Hit | None:
        """The first hit of the ray from `origin` to `origin + travel`. The keywords are those of `QueryFilter`."""
        return cast(Hit | None, self._query("cast_ray", filter, origin=origin, travel=travel))

    def cast_ray_all(self, origin: Vector, travel: Vector, **filter: Unpack[QueryFilter]) -> list[Hit]:
        """The ray's first hit on each shape, from near to far."""
        return list(self._query("cast_ray_all", filter, origin=origin, travel=travel))

    def cast_rays(self, origins: ArrayLike, travels: ArrayLike, **filter: Unpack[QueryFilter]) -> Array:
        """The distance to each ray's first hit, or infinity, as for a lidar. `origins` is broadcast to `travels`."""
        travels = floats("travels", travels)
        if travels.shape[-1:] != (self._core.dimensions,):
            raise InvalidError(f"`travels` has the shape {travels.shape}, which must end in {self._core.dimensions}")
        rays = np.stack([floats("origins", origins, travels.shape), travels], axis=-2)
        distances: Array = self._query("cast_rays", filter, rays=rays.reshape(-1, *rays.shape[-2:]))
        return distances.reshape(travels.shape[:-1])

    def cast_shape(self, shape: ShapeDef, travel: Vector, **filter: Unpack[QueryFilter]) -> Hit | None:
        """The first hit of `shape` as it moves from its own `position` by `travel`, without turning."""
        return cast(Hit | None, self._query("cast_shape", filter, shape=shape, travel=travel))

    def overlap(self, shape: ShapeDef, **filter: Unpack[QueryFilter]) -> list[Shape]:
        """The shapes that overlap `shape` at its own `position`."""
        return list(self._query("overlap", filter, shape=shape))

    def shapes_at(self, point: Vector, **filter: Unpack[QueryFilter]) -> list[Shape]:
        """The shapes that contain `point`. A mesh, chain or heightfield contains nothing."""
        return list(self._query("shapes_at", filter, point=point))

    def closest_point(
        self, point: Vector, max_distance: float = math.inf, **filter: Unpack[QueryFilter]
    ) -> Nearest | None:
        """The nearest point on any shape within `max_distance`."""
        return cast(Nearest | None, self._query("closest_point", filter, point=point, max_distance=max_distance))

    def distance(self, a: Shape, b: Shape) -> Separation | None:
        """How far apart two shapes are, and where; `None` only for a heightfield of nothing but holes."""
        return cast(Separation | None, self._query("distance", {}, a=a, b=b))

    def explain(self, a: Shape, b: Shape) -> str:
        """Says what two shapes do when they overlap, and which rule decides that."""
        return str(self._query("explain", {}, a=a, b=b))
