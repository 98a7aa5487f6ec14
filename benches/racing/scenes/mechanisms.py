"""Copies of small machines and towers, which need rigid joints and contacts. Each copy is judged."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

from .builder import Builder, Json, Point, ball

COPIES, STEPS, SPACING = 64, 120, 4.0
GRAVITY, DT = 9.81, 1 / 60
# Only the joints hold these parts, so a peer's error is that of its joints.
UNTOUCHED: Json = {"filter": {"collision": {"mask": 0}}}


def places(scene: Builder, on_ground: bool = False) -> Iterator[Point]:
    """Sets the scene up, and gives the origin of each copy: in a row in 2D, and in a square in 3D."""
    scene.steps, scene.sleep = STEPS, False
    copies = scene.count(COPIES, least=1)
    across = copies if scene.flat else math.ceil(math.sqrt(copies))
    if on_ground:
        scene.ground(across * SPACING, across * SPACING)
    for copy in range(copies):
        row, column = divmod(copy, across)
        yield (column - across // 2) * SPACING, 0, (row - across // 2) * SPACING


def plus(origin: Point, offset: Point) -> Point:
    return [a + b for a, b in zip(origin, offset, strict=True)]


def block(scene: Builder, half: Point, mass: float, **keys: Any) -> Json:
    x, y, z = half
    return scene.box(x, y, z, density=mass / math.prod(2 * side for side in scene.vector(x, y, z)), **keys)


def limb(scene: Builder, start: Point, end: Point, half_width: float, mass: float, *more: Json, **keys: Any) -> str:
    """A bar between two points of equal z, with its x axis towards `end`. It may have `more` shapes."""
    bar = block(scene, (math.dist(start, end) / 2, half_width, half_width), mass, **keys)
    middle = [part / 2 for part in plus(start, end)]
    return scene.add(middle, bar, *more, rotation=scene.about_z(math.atan2(end[1] - start[1], end[0] - start[0])))


def brake(scene: Builder, pair: list[str], anchor: Point, axis: Point, torque: float) -> None:
    """A hinge whose motor holds it still against this `torque`."""
    motor = {"speed": 0, "max_force": torque}
    scene.joints.append({"type": "revolute", "bodies": pair, "anchor": [*anchor], "axis": [*axis], "motor": motor})


def arms(scene: Builder) -> None:
    """Arms of seven braked hinges hold 6 kg at a reach of 0.9 m. Gravity asks no joint for half of its brake's torque,
    so none slips, and the load stays where it is."""
    corners = [(0, 0.1), (0, 0.35), (0.15, 0.5), (0.3, 0.65), (0.5, 0.6), (0.7, 0.55), (0.8, 0.55), (0.95, 0.55)]
    masses, torques = (5, 4, 3, 2.5, 1.5, 0.5, 6), (300, 300, 150, 150, 80, 40, 40)
    for origin in places(scene):
        last = scene.add(origin, scene.box(0.1, 0.1, 0.1, **UNTOUCHED), type="static")
        for index, (start, end) in enumerate(itertools.pairwise(plus(origin, (x, y, 0)) for x, y in corners)):
            link = limb(scene, start, end, 0.05, masses[index], **UNTOUCHED)
            # The hinges roll and bend by turns.
            axis = (0, 0, 1) if index % 2 else [b - a for a, b in zip(start, end, strict=True)]
            brake(scene, [last, link], start, axis, torques[index])
            last = link
        scene.expect.append({"body": last, "of": "displacement", "max": 0.002})


def leg(scene: Builder, trunk: str, socket: Point, side: int) -> None:
    hip = plus(socket, (0, 0, 0.08 * side))
    knee, foot = plus(hip, (-0.16, -0.16, 0)), plus(hip, (0, -0.32, 0))
    pad = ball(0.02, position=[math.dist(knee, foot) / 2, 0, 0], density=1200)
    mount = scene.add(plus(socket, (0, 0, 0.04 * side)), block(scene, (0.04, 0.04, 0.04), 0.7, **UNTOUCHED))
    thigh, shin = limb(scene, hip, knee, 0.02, 1.1, **UNTOUCHED), limb(scene, knee, foot, 0.01, 0.2, pad)
    brake(scene, [trunk, mount], socket, (1, 0, 0), 25)
    brake(scene, [mount, thigh], hip, (0, 0, 1), 25)
    brake(scene, [thigh, shin], knee, (0, 0, 1), 25)


def quadrupeds(scene: Builder) -> None:
    """Robots of 16 kg stand on four bent legs. A knee bears 40 N at 0.16 m, a quarter of what its brake holds, so each
    robot is one rigid body and stays where it is."""
    for origin in places(scene, on_ground=True):
        center = plus(origin, (0, 0.34, 0))
        trunk = scene.add(center, block(scene, (0.2, 0.05, 0.06), 8, **UNTOUCHED))
        for end, side in itertools.product((-1, 1), repeat=2):
            leg(scene, trunk, plus(center, (0.2 * end, 0, 0.06 * side)), side)
        scene.expect.append({"body": trunk, "of": "displacement", "max": 0.003})


def cranes(scene: Builder) -> None:
    """A tonne swings on 30 links of 1 kg. They stretch by less than 1%, and so it moves as a simple pendulum."""
    links, pitch, half, speed = 30, 0.2, 0.25, 1.0
    length = links * pitch + half
    rate = math.sqrt(GRAVITY / length)
    swing = speed / rate * math.sin(rate * STEPS * DT)
    for x, _, _ in places(scene):
        chain = [scene.add((x, 0, 0), scene.box(0.1, 0.1, 0, **UNTOUCHED), type="static")]
        for link in range(links):
            chain.append(scene.add((x, -(link + 0.5) * pitch, 0), block(scene, (0.025, pitch / 2, 0), 1, **UNTOUCHED)))
        load = scene.add((x, -length, 0), block(scene, (half, half, 0), 1000, **UNTOUCHED), velocity=[speed, 0])
        for link, pair in enumerate(itertools.pairwise([*chain, load])):
            scene.joints.append({"type": "revolute", "bodies": [*pair], "anchor": [x, -link * pitch]})
        scene.expect.append({"bodies": [chain[0], load], "of": "distance", "equals": length, "within": 0.01 * length})
        scene.expect.append({"body": load, "of": "position.x", "equals": x + swing, "within": 0.05})


def towers(scene: Builder) -> None:
    """Towers of 40 crates, each up to 5% of its side off the axis. The weight above any crate passes well inside it, so
    rigid crates stand: the top moves by less than 1% of its height."""
    crates = 40
    for origin in places(scene, on_ground=True):
        for level in range(crates):
            offset = scene.uniform(-0.05, 0.05), level + 0.5, scene.uniform(-0.05, 0.05)
            top = scene.add(plus(origin, offset), scene.box(0.5, 0.5, 0.5, density=500))
        scene.expect.append({"body": top, "of": "displacement", "max": 0.01 * crates})
