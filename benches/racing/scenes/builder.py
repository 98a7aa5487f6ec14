"""What every scene is put together from."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from typing import Any

Json = dict[str, Any]
Point = Sequence[float]


class Builder:
    """A scene in the making. It takes every vector as (x, y, z); a 2D scene drops z."""

    def __init__(self, name: str, scale: float) -> None:
        self.dimensions = int(name[0])
        self.flat = self.dimensions == 2
        self.scale = scale
        self.uniform = random.Random(name).uniform
        self.steps = 0
        self.sleep = True
        self.bodies: list[Json] = []
        self.joints: list[Json] = []
        self.actions: list[Json] = []
        self.expect: list[Json] = []

    def vector(self, x: float, y: float, z: float = 0) -> list[float]:
        return [x, y, z][: self.dimensions]

    def about_z(self, angle: float) -> float | list[float]:
        return angle if self.flat else [0, 0, math.sin(angle / 2), math.cos(angle / 2)]

    def any_rotation(self) -> float | list[float]:
        return self.uniform(-3, 3) if self.flat else [self.uniform(-1, 1) for _ in range(4)]

    def count(self, base: int, root: int = 1, least: int = 2) -> int:
        """`base`, grown so that its `root`th power follows the scale."""
        return max(least, round(base * math.pow(self.scale, 1 / root)))

    def box(self, x: float, y: float, z: float, **keys: Any) -> Json:
        return {"type": "box", "half_extents": self.vector(x, y, z), **keys}

    def add(self, position: Point, *shapes: Json, **keys: Any) -> str:
        """Adds a body, and gives its name."""
        self.bodies.append({"position": self.vector(*position), "shapes": list(shapes), **keys})
        return f"#{len(self.bodies) - 1}"

    def ground(self, x: float, z: float) -> None:
        self.add((0, -1, 0), self.box(x, 1, z), type="static")

    def walls(self, half: float, height: float, base: float = 0) -> None:
        """Thick walls `half` from the y axis, and the expectation that everything stays between them."""
        for side in (-1, 1):
            self.add((side * (half + 1), base + height / 2, 0), self.box(1, height / 2, half + 2), type="static")
            if not self.flat:
                self.add((0, base + height / 2, side * (half + 1)), self.box(half, height / 2, 1), type="static")
        for axis in self.level_axes():
            self.everything(f"position.{axis}", min=-half, max=half)

    def level_axes(self) -> str:
        return "x" if self.flat else "xz"

    def lattice(self, across: int, layers: int, spacing: float, base: float) -> Iterator[Point]:
        """Slightly shaken points in layers of `across` by `across`, or in 2D in rows of `across`."""
        line = [(index - (across - 1) / 2) * spacing for index in range(across)]
        for layer, x, z in itertools.product(range(layers), line, [0.0] if self.flat else line):
            dx, dz = (self.uniform(-0.02, 0.02) * spacing for _ in range(2))
            yield x + dx, base + layer * spacing, z + dz

    def everything(self, of: str, **bound: Any) -> None:
        self.expect.append({"body": "*", "of": of, **bound})

    def stands(self, name: str, height: float, sag: float, sway: float) -> None:
        """Expects the body to have come down to `height`, less the contacts' give, above where it began."""
        start = self.bodies[body_number(name)]["position"]
        self.expect.append({"body": name, "of": "position.y", "min": height - sag, "max": height + 0.02})
        for axis in self.level_axes():
            place = start["xyz".index(axis)]
            self.expect.append({"body": name, "of": f"position.{axis}", "equals": place, "within": sway})


def body_number(name: str) -> int:
    return int(name.removeprefix("#"))


def ball(radius: float, **keys: Any) -> Json:
    return {"type": "ball", "radius": radius, **keys}


def capsule(half_height: float, radius: float, **keys: Any) -> Json:
    return {"type": "capsule", "half_height": half_height, "radius": radius, **keys}
