"""Scenes of joints."""

import itertools
import math

from .builder import Builder, Json, Point, ball, capsule


def joint_grid(scene: Builder) -> None:
    """A net of balls that hangs from its top row and swings: joints, and no contacts."""
    scene.steps, scene.sleep = 400 if scene.flat else 200, False
    rows, columns = 40, scene.count(160 if scene.flat else 80, least=4)
    # The 3D net starts swung out of its plane, and the 2D net with a push.
    lean, kind = (0.0, "revolute") if scene.flat else (0.5, "spherical")

    def place(column: float, row: float) -> Point:
        return column - columns / 2, -row * math.cos(lean), row * math.sin(lean)

    for column, row in itertools.product(range(columns), range(rows)):
        keys: Json = {"velocity": scene.vector(row / 8 if scene.flat else 0, 0)} if row else {"type": "static"}
        name = scene.add(place(column, row), ball(0.4, filter={"collision": {"mask": 0}}), **keys)
        for left, up in ((0, 1), (1, 0)):
            if row > 0 and column >= left:
                pair = [f"#{(column - left) * rows + row - up}", name]
                anchor = scene.vector(*place(column - left / 2, row - up / 2))
                scene.joints.append({"type": kind, "bodies": pair, "anchor": anchor})
                if column % 16 == 1 and row % 6 == 1:
                    scene.expect.append({"bodies": pair, "of": "distance", "max": 1.05})
    scene.everything("position.y", over="min", min=-(rows - 1) * 1.02, max=-(rows - 1) * 0.85)
    # In the plane the net is rigid, and swings only by as much as an engine's joints give.
    scene.everything("displacement", over="max", min=0.1 if scene.flat else 0.2)
    scene.everything("speed", over="max", min=0.3 if scene.flat else 10, max=28)


class Ragdoll:
    """Eleven parts, with their arms out. Elbows and knees are hinges; in 3D the rest are cones."""

    def __init__(self, scene: Builder, origin: Point, watched: bool) -> None:
        self.scene, self.origin, self.watched = scene, origin, watched
        self.velocity = scene.vector(scene.uniform(-1, 1), scene.uniform(-1, 0), scene.uniform(-1, 1))
        self.centers: dict[str, Point] = {}

    def assemble(self) -> None:
        hips = self.part((0, 0), capsule(0.07, 0.12), lying=True)
        chest = self.part((0, 0.35), capsule(0.08, 0.15))
        self.join([hips, chest], (0, 0.12), [-0.5, 0.5], cone=[0, 1, 0])
        self.join([chest, self.part((0, 0.72), ball(0.12))], (0, 0.6), [-0.6, 0.6], cone=[0, 1, 0])
        for side in (-1, 1):
            arm, forearm = (self.part((side * x, 0.45), capsule(0.1, 0.06), lying=True) for x in (0.33, 0.63))
            thigh, shin = (self.part((side * 0.12, y), capsule(0.14, 0.08)) for y in (-0.34, -0.76))
            self.join([chest, arm], (side * 0.18, 0.45), [-1.3, 1.3], cone=[side, 0, 0])
            self.join([arm, forearm], (side * 0.48, 0.45), sorted([-0.1 * side, 2.0 * side]))
            self.join([hips, thigh], (side * 0.12, -0.12), [-0.9, 0.9], cone=[0, -1, 0])
            self.join([thigh, shin], (side * 0.12, -0.55), sorted([0.1 * side, -2.0 * side]))

    def place(self, offset: Point) -> Point:
        return self.origin[0] + offset[0], self.origin[1] + offset[1], self.origin[2]

    def part(self, center: Point, shape: Json, lying: bool = False) -> str:
        flesh = {"density": 100 if self.scene.flat else 1000, "friction": 0.4}
        keys = {"rotation": self.scene.about_z(math.pi / 2)} if lying else {}
        name = self.scene.add(self.place(center), shape | flesh, velocity=self.velocity, **keys)
        self.centers[name] = center
        return name

    def join(self, pair: list[str], anchor: Point, limits: list[float], cone: Point | None = None) -> None:
        joint: Json = {"bodies": pair, "anchor": self.scene.vector(*self.place(anchor))}
        if cone and not self.scene.flat:
            joint |= {"type": "spherical", "axis": cone, "swing_limit": limits[1], "twist_limits": [-0.4, 0.4]}
        else:
            joint |= {"type": "revolute", "limits": limits, "motor": {"speed": 0, "max_force": 0.2}}
            joint |= {} if self.scene.flat else {"axis": [0, 0, 1]}
        self.scene.joints.append(joint)
        if self.watched:
            reach = sum(math.dist(self.centers[name], anchor) for name in pair)
            self.scene.expect.append({"bodies": pair, "of": "distance", "max": reach + 0.05})


def hills(scene: Builder, half: float) -> Json:
    """A chain or a mesh that reaches `half` each way."""
    cells = round(4 * half)
    line = [half * (2 * index / cells - 1) for index in range(cells + 1)]

    def height(x: float, z: float) -> float:
        return 0.5 * math.sin(0.7 * x) * math.cos(0.6 * z) + 0.1 * math.sin(2.3 * x + 1.7 * z)

    if scene.flat:
        return {"type": "chain", "points": [[x, height(x, 0)] for x in line]}
    faces = []
    for row, column in itertools.product(range(cells), repeat=2):
        near, far = row * len(line) + column, (row + 1) * len(line) + column
        faces += [[near, far, near + 1], [near + 1, far, far + 1]]
    return {"type": "mesh", "vertices": [[x, height(x, z), z] for z in line for x in line], "faces": faces}


def ragdolls(scene: Builder) -> None:
    """Ragdolls rain on hills (a chain in 2D, a triangle mesh in 3D): limits, capsules and terrain."""
    scene.steps = 300 if scene.flat else 240
    across, layers = (scene.count(45), 8) if scene.flat else (scene.count(5, 2), 5)
    half = across * 1.1 + 1
    scene.add((0, 0, 0), hills(scene, half + 1), type="static")
    scene.walls(half, layers * 2.2 + 8, base=-2)
    for index, point in enumerate(scene.lattice(across, layers, 2.2, 2)):
        Ragdoll(scene, point, watched=index % 10 == 0).assemble()
    low, high = (2.8, 6.0) if scene.flat else (0.65 if across > 4 else 0.3, 2.5)
    scene.everything("position.y", min=-0.62)
    scene.everything("position.y", over="max", min=low, max=high)
    scene.everything("speed", max=10)
