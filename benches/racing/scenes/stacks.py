"""Scenes of stacked boxes."""

import itertools

from .builder import Builder


def flat_pyramid(scene: Builder, base: int, rows: int, foot: tuple[float, float, float], drop: float) -> str:
    """Rows of unit boxes side by side, each row `drop` above the last. Gives a top box."""
    x, y, z = foot
    for row in range(rows):
        for column in range(base - row):
            place = x + column - (base - row - 1) / 2, y + 0.5 + row + (row + 1) * drop, z
            top = scene.add(place, scene.box(0.5, 0.5, 0.5))
    return top


def square_pyramid(scene: Builder, rows: int) -> str:
    for row in range(rows):
        line = [(column - (rows - row - 1) / 2) * 1.1 for column in range(rows - row)]
        for x, z in itertools.product(line, line):
            top = scene.add((x, 0.5 + row + (row + 1) * 0.01, z), scene.box(0.5, 0.5, 0.5))
    return top


def pyramid(scene: Builder) -> None:
    """One large pyramid, kept awake: the contact solver on a single island."""
    scene.steps, scene.sleep = 300 if scene.flat else 150, False
    if scene.flat:
        # Soft contacts cannot carry much more than 100 rows, so a larger one only gets wider.
        rows = min(100, scene.count(100, 2))
        base = max(rows, round(50.5 * scene.scale + 49.5)) if scene.scale > 1 else rows
        scene.ground(base, 0)
        top, sway = flat_pyramid(scene, base, rows, (0, 0, 0), 0.002), 0.008 * rows
    else:
        rows = scene.count(18, 3)
        scene.ground(rows, rows)
        top, sway = square_pyramid(scene, rows), 0.0007 * rows**2
    scene.stands(top, rows - 0.5, 0.05 + (0.00008 if scene.scale <= 1 else 0.00014) * rows**2, 0.1 + sway)
    scene.everything("tilt", max=0.1)
    scene.everything("speed", max=0.5)


def many_pyramids(scene: Builder) -> None:
    """Many pyramids of 55 boxes, kept awake: many islands, and more bodies than fit in the cache."""
    scene.steps, scene.sleep = 120 if scene.flat else 80, False
    side = scene.count(16 if scene.flat else 10, 2, least=1)
    for column, row in itertools.product(range(side), repeat=2):
        x = (column - (side - 1) / 2) * 12
        y, z = (row * 13, 0.0) if scene.flat else (0, (row - (side - 1) / 2) * 4)
        if column == 0 and (scene.flat or row == 0):
            scene.add((0, y - 0.5, 0), scene.box(side * 6 + 1, 0.5, side * 2 + 1), type="static")
        scene.stands(flat_pyramid(scene, 10, 10, (x, y, z), 0.01), y + 9.5, 0.06, 0.1)
    scene.everything("tilt", max=0.05)
    scene.everything("speed", max=0.1)


def tiles_with_stacks(scene: Builder) -> list[tuple[float, list[str]]]:
    """Gives each stack's floor and its boxes, from the bottom up."""
    columns = scene.count(250 if scene.flat else 200, 2, least=8)
    rows = scene.count(160, 2, least=4) if scene.flat else columns
    stacks: list[tuple[float, list[str]]] = []
    for column, row in itertools.product(range(columns), range(rows)):
        x = (column - columns // 2) * 2
        y, z = ((row - rows // 2) * 6, 0) if scene.flat else (0, (row - rows // 2) * 2)
        scene.add((x, y - 0.5, z), scene.box(1, 0.5, 1), type="static")
        has_stack = column % 12 == 4 if scene.flat else column % 5 == 4 and row % 5 == 2 and row < rows - 2
        if has_stack and 3 < column < columns - 3:
            boxes = [scene.add((x, y + 0.42 + 0.82 * level, z), scene.box(0.4, 0.4, 0.4)) for level in range(4)]
            stacks.append((y, boxes))
    return stacks


def large_world(scene: Builder) -> None:
    """Tens of thousands of static tiles and thousands of sleeping stacks, a few of them knocked over
    at any time: a step should cost what is awake, not what exists."""
    scene.steps = 1200
    stacks = sorted(tiles_with_stacks(scene), key=lambda _: scene.uniform(0, 1))
    knocked, spared = stacks[: len(stacks) // 4], stacks[len(stacks) // 4 :]
    mass = 0.8**scene.dimensions
    for index, (floor, stack) in enumerate(knocked):
        for name, speed in zip(stack[2:], (2.0, 3.0), strict=False):
            impulse = scene.vector(mass * speed, 0, mass * scene.uniform(-0.5, 0.5))
            scene.actions.append({"step": 60 + 900 * index // len(knocked), "body": name, "impulse": impulse})
        if index % 10 == 0:
            scene.expect.append({"body": stack[-1], "of": "position.y", "min": floor + 0.38, "max": floor + 2.1})
    for floor, stack in spared[::30]:
        scene.stands(stack[-1], floor + 2.8, 0.03, 0.05)
        scene.expect.append({"body": stack[-1], "of": "asleep", "equals": True})
    scene.everything("displacement", max=7)
    scene.everything("speed", max=0.5)
