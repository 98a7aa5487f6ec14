"""Names for the types in signatures, and the checks of what Python itself must look at."""

from __future__ import annotations

import dataclasses
import operator
import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InvalidError

Array: TypeAlias = NDArray[np.float32]
Vector: TypeAlias = Sequence[float] | NDArray[Any]
Points: TypeAlias = Sequence[Vector] | NDArray[Any]
# A number in 2D. In 3D a spin is a vector, and a rotation the quaternion x, y, z, w.
Turn: TypeAlias = float | Vector
Pair: TypeAlias = tuple[float, float]
Path: TypeAlias = str | os.PathLike[str]
Tags: TypeAlias = Collection[int]

BodyType: TypeAlias = Literal["dynamic", "kinematic", "static"]
Interaction: TypeAlias = Literal["sensor", "fluid", "collision"]
Lock: TypeAlias = Literal["x", "y", "z", "turn_x", "turn_y", "turn_z", "position", "rotation"]
Locks: TypeAlias = Lock | Collection[Lock]

Keywords = TypeVar("Keywords", bound=Mapping[str, object])

STEP = 1 / 60
# The most that the engine takes for a position, a speed or a control.
GREATEST = 1e9


class Pose(NamedTuple):
    """A position, and a rotation: an angle in 2D, and the quaternion x, y, z, w in 3D."""

    position: Array
    rotation: Any


def axis_angle(axis: Vector, angle: float) -> Array:
    """The quaternion that turns by `angle` (rad) about `axis`, with the same bits on every machine."""
    return _native.axis_angle({"axis": axis, "angle": angle})


class Brief:
    """Gives a data class a `repr` without the fields that have their defaults, or the contents of large arrays."""

    def __repr__(self: Any) -> str:
        parts = []
        for field in sorted(dataclasses.fields(self), key=lambda field: bool(field.kw_only)):
            value = getattr(self, field.name)
            default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
            if isinstance(value, np.ndarray) or type(value) is not type(default) or value != default:
                parts.append(f"{field.name}={brief(value)}")
        return f"{type(self).__name__}({', '.join(parts)})"


def brief(value: object) -> str:
    """As `repr`, with only the digits that the engine has, and only the size of what is long."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, np.ndarray):
        return brief(tuple(value.tolist())) if value.shape and value.size <= 4 else f"<array {value.shape}>"
    if isinstance(value, Pose):
        return f"Pose({brief(value.position)}, {brief(value.rotation)})"
    if isinstance(value, list | tuple):
        items = ", ".join(map(brief, value)) if len(value) <= 8 else f"<{len(value)} items>"
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return repr(value)


def known(allowed: Any, keywords: Keywords) -> Keywords:
    """`keywords`, if the typed dictionary `allowed` has them all."""
    for name in keywords.keys() - allowed.__annotations__.keys():
        raise TypeError(f"`{name}` is not one of the keywords {', '.join(allowed.__annotations__)}")
    return keywords


def whole(name: str, value: Any, least: int, most: int) -> int:
    """`value`, if it is a whole number in this range."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"`{name}` must be a whole number, but is {brief(value)}") from None
    if not least <= number <= most:
        raise InvalidError(f"`{name}` is {number}, but must be from {least} to {most}")
    return number


def floats(name: str, value: ArrayLike, shape: tuple[int, ...] | None = None, greatest: float = GREATEST) -> Array:
    """`value` as a contiguous array of finite numbers, broadcast to `shape`."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise InvalidError(f"`{name}` has rows of different lengths") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"`{name}` must be an array of numbers, but is {brief(value)}")
    if array.size and not -greatest <= float(array.min()) <= float(array.max()) <= greatest:
        index = tuple(np.argwhere(~(np.abs(array.astype(float)) <= greatest))[0].tolist())
        raise InvalidError(f"`{name}` has {array[index]} at {index}, but must be from {-greatest:g} to {greatest:g}")
    if shape is not None and array.shape != shape:
        try:
            array = np.broadcast_to(array, shape)
        except ValueError:
            raise InvalidError(f"`{name}` has the shape {array.shape}, but must have {shape}") from None
    return np.require(array, np.float32, ["C", "A"])
