import pathlib
import signal

import numpy as np
import pytest

import scruff

ROOT = pathlib.Path(__file__).parents[3]
SCENES = ROOT / "examples/scenes"
ARM = ROOT / "examples/models/arm.urdf"
G = 9.81

# A unit cube, counter-clockwise from outside.
CUBE = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
CUBE_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def cube_obj(size=1):
    lines = [f"v {x * size} {y * size} {z * size}" for x, y, z in CUBE]
    return "\n".join(lines + ["f " + " ".join(str(index + 1) for index in face) for face in CUBE_FACES])


class Space:
    """Lets one test serve both dimensions."""

    def __init__(self, dimensions):
        self.dimensions = dimensions

    def at(self, x=0.0, y=0.0):
        return np.array([x, y, 0][: self.dimensions], float)

    def box(self, half=0.5, **keywords):
        return scruff.Box([half] * self.dimensions, **keywords)

    def spin(self, about_z):
        return about_z if self.dimensions == 2 else (0, 0, about_z)

    def turn(self, angle):
        return angle if self.dimensions == 2 else scruff.axis_angle((0, 0, 1), angle)

    def world(self, **keywords):
        return scruff.World(self.dimensions, **keywords)

    def floor(self, **keywords):
        world = self.world()
        return world, world.add_body(scruff.HalfSpace(self.at(y=1), **keywords), type="static")

    def pile(self, count=30):
        world, _ = self.floor()
        for index in range(count):
            world.add_body(self.box(), position=self.at(1.1 * (index % 20) + 0.01 * index, 0.6 + 1.1 * (index // 20)))
        return world


@pytest.fixture(params=[2, 3], ids=["2d", "3d"])
def space(request):
    return Space(request.param)


def pytest_configure():
    # A job in the background starts with Ctrl-C ignored, and the tests that interrupt would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
