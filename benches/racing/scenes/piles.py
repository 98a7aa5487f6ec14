"""Scenes of loose bodies that fall and tumble."""

import itertools
import math
from collections.abc import Callable
from typing import Any

from .builder import Builder, Json, ball, capsule

# Three directions about z, a third of a turn apart (rad).
THIRDS = (0, 2.1, 4.2)


def drum(scene: Builder, radius: float, depth: float) -> list[Json]:
    """The staves, the paddles and in 3D the lids of a drum about the z axis."""

    def around(angle: float, distance: float, x: float, y: float, z: float) -> Json:
        position = scene.vector(distance * math.cos(angle), distance * math.sin(angle))
        return scene.box(x, y, z, position=position, rotation=scene.about_z(angle))

    staves = 24
    width = (radius + 1) * math.tan(math.pi / staves)
    shapes = [around(math.tau * index / staves, radius + 0.5, 0.5, width, depth + 1) for index in range(staves)]
    shapes += [around(math.tau * index / 4, radius * 0.88, radius * 0.12, 0.2, depth) for index in range(4)]
    lids = [scene.box(radius + 1, radius + 1, 0.5, position=[0, 0, side * (depth + 0.5)]) for side in (-1, 1)]
    return shapes if scene.flat else shapes + lids


def tumbler(scene: Builder) -> None:
    """Small boxes in a turning kinematic drum with paddles: contacts that come and go."""
    scene.steps = 400 if scene.flat else 240
    across = scene.count(50 if scene.flat else 11, scene.dimensions)
    radius, depth = across * 0.45 * 0.75 + 1, across * 0.45 / 2 + 0.2
    rate = min(1, 5 / radius)
    spin = rate if scene.flat else [0, 0, rate]
    name = scene.add((0, 0, 0), *drum(scene, radius, depth), type="kinematic", angular_velocity=spin)
    for point in scene.lattice(across, across, 0.45, -(across - 1) * 0.45 / 2):
        scene.add(point, scene.box(0.18, 0.18, 0.18))
    turn = abs(math.remainder(rate * scene.steps / 60, math.tau))
    scene.expect.append({"body": name, "of": "tilt", "equals": turn, "within": 0.01})
    for axis, reach in zip("xyz"[: scene.dimensions], (1.01 * radius, 1.01 * radius, depth), strict=False):
        scene.everything(f"position.{axis}", min=-reach, max=reach)
    # The load is carried up the wall.
    scene.everything("position.y", over="max", min=0.2 * radius if radius < 20 else -0.1 * radius)
    scene.everything("speed", max=10 + 2.5 * math.sqrt(9.81 * radius))


def rock(scene: Builder, radius: float, corners: int, **keys: Any) -> Json:
    """A hull of points on a squashed circle or sphere."""
    points, squash = [], scene.uniform(0.7, 1)
    for corner in range(corners):
        if scene.flat:
            angle = math.tau * (corner + scene.uniform(-0.3, 0.3)) / corners
            points.append([radius * math.cos(angle), radius * squash * math.sin(angle)])
        else:
            y, angle = 1 - (2 * corner + 1) / corners, 2.4 * corner + scene.uniform(-0.3, 0.3)
            ring = radius * math.sqrt(1 - y * y)
            points.append([ring * math.cos(angle), radius * squash * y, ring * math.sin(angle)])
    return {"type": "convex", "points": points, **keys}


def pile(
    scene: Builder, across: int, layers: int, spacing: float, make: Callable[[], list[Json]], top: tuple[float, float]
) -> None:
    """Drops bodies into a bin. The pile must end between the two shares in `top` of the height that it fell from."""
    half, height = across * spacing / 2 + 0.2, layers * spacing
    scene.ground(half + 2, half + 2)
    scene.walls(half, height + 5)
    for point in scene.lattice(across, layers, spacing, spacing / 2 + 0.1):
        scene.add(point, *make(), rotation=scene.any_rotation())
    scene.everything("position.y", min=0.05)
    # A few columns of bodies stay standing, and the more columns there are, the higher is the highest.
    spire = max(1, scene.scale) ** 0.2
    scene.everything("position.y", over="max", min=top[0] * height, max=top[1] * height * spire)
    scene.everything("speed", max=8)


def hulls(scene: Builder) -> None:
    """Random convex hulls of 8 to 24 corners fall into a bin: the general convex narrow phase."""

    def make() -> list[Json]:
        return [rock(scene, scene.uniform(0.4, 0.5), int(scene.uniform(8, 25)))]

    scene.steps = 200
    pile(scene, scene.count(10, 2), 12, 1.1, make, (0.28, 0.42))


def dumbbell(scene: Builder) -> list[Json]:
    return [capsule(0.35, 0.1), *(ball(0.25, position=scene.vector(0, side * 0.42)) for side in (-1, 1))]


def cup(scene: Builder) -> list[Json]:
    sides = [scene.box(0.1, 0.3, 0.25, position=scene.vector(side * 0.3, 0.1)) for side in (-1, 1)]
    return [scene.box(0.4, 0.1, 0.25, position=scene.vector(0, -0.3)), *sides]


def clump(scene: Builder) -> list[Json]:
    places = [scene.vector(0.3 * math.cos(angle), 0.3 * math.sin(angle)) for angle in THIRDS]
    return [rock(scene, 0.33, int(scene.uniform(5, 9)) + (0 if scene.flat else 3), position=place) for place in places]


def star(scene: Builder) -> list[Json]:
    def arm(angle: float) -> Json:
        position = scene.vector(-0.4 * math.sin(angle), 0.4 * math.cos(angle))
        return capsule(0.15, 0.12, position=position, rotation=scene.about_z(angle))

    return [scene.box(0.2, 0.2, 0.2), *map(arm, THIRDS)]


def compounds(scene: Builder) -> None:
    """Bodies of three or four shapes (dumbbells, cups, clumps of rocks) fall into a bin."""
    scene.steps = 300 if scene.flat else 200
    kinds = itertools.cycle((dumbbell, cup, clump, star))
    across, layers, top = (scene.count(101), 25, (0.37, 0.47)) if scene.flat else (scene.count(9, 2), 10, (0.15, 0.25))
    pile(scene, across, layers, 1.45, lambda: next(kinds)(scene), top)


def ball_rain(scene: Builder) -> None:
    """Bouncy balls pour through rows of pegs into a bin: fast movers, and pairs that last a few steps."""
    scene.steps = 360 if scene.flat else 240
    across, layers, bottom, decks = (scene.count(90), 50, 14, 6) if scene.flat else (scene.count(13, 2), 16, 5, 3)
    half, top = across * 0.4 + 0.5, bottom + 2 * decks + layers * 0.8
    scene.ground(half + 2, half + 2)
    scene.walls(half, top + 10)
    for deck, peg in itertools.product(range(decks), range(int(half) - 1)):
        place = -half + 1.5 + 2 * peg + deck % 2, bottom + 2 * deck, 0
        if scene.flat:
            scene.add(place, ball(0.25), type="static")
        else:
            scene.add(place, capsule(half, 0.25), type="static", rotation={"axis": [1, 0, 0], "angle": math.pi / 2})
    for point in scene.lattice(across, layers, 0.8, bottom + 2 * decks):
        velocity = scene.vector(scene.uniform(-4, 4), scene.uniform(-6, 0), scene.uniform(-4, 4))
        scene.add(point, ball(scene.uniform(0.18, 0.28), friction=0.1, restitution=0.5), velocity=velocity)
    scene.everything("position.y", min=0.1, max=top)
    scene.everything("position.y", over="min", max=0.3)
    scene.everything("position.y", over="max", min=15 if scene.flat else 3)
    scene.everything("speed", max=30)
