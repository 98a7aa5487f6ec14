"""Bodies, shapes, joints and the rest, against closed forms."""

import dataclasses
import math

import numpy as np
import pytest
from pytest import approx

import scruff
from conftest import CUBE, CUBE_FACES, G, cube_obj


def test_a_body_falls_as_galileo_found(space):
    world = space.world()
    ball = world.add_body(scruff.Ball(0.5), velocity=space.at(x=2))
    assert world.step(steps=60).steps == world.steps == 60
    assert ball.velocity == approx(space.at(2, -G), abs=1e-3)
    assert ball.position == approx(space.at(2, -G / 2), abs=0.03)


def test_a_step_tells_of_more_pairs_than_the_limit(space):
    world = space.world()
    world.add_body(scruff.Ball(0.5))
    assert not world.step().pairs_rationed
    for _ in range(1100):
        world.add_body(scruff.Ball(0.5))
    assert world.step().pairs_rationed


def test_forces_and_impulses_obey_newton(space):
    world = space.world(gravity=space.at())
    body = world.add_body(space.box(), mass=2)
    body.apply_impulse(space.at(x=4), at=space.at(y=-0.5))
    body.apply_force(space.at(y=120))
    body.apply_torque(space.spin(20))
    world.step(steps=2)
    assert body.velocity == approx(space.at(2, 1), abs=1e-4)
    assert body.angular_momentum == approx(space.spin(2 + 20 / 60), abs=1e-3)


def test_the_state_of_all_bodies_is_one_array(space):
    world = space.pile(5)
    world.step(steps=3)
    state = world.state()
    assert state.dtype == np.float32
    for row, body in zip(state, world.bodies, strict=True):
        assert row.tolist() == np.hstack([body.position, body.rotation, body.velocity, body.angular_velocity]).tolist()
    before = world.state_hash
    world.set_state(state)
    assert world.state_hash == before

    last = world.bodies[-1]
    world.set_state([np.hstack([space.at(7, 8), space.turn(0.5), space.at(1, 2), space.spin(3)])], [last])
    assert last.to_world(space.at(x=1)) == approx(space.at(7 + math.cos(0.5), 8 + math.sin(0.5)), abs=1e-5)
    assert last.velocity_at(space.at(8, 8)) == approx(space.at(1, 5), abs=1e-5)


def test_a_quaternion_may_have_any_length():
    body = scruff.World(3).add_body(rotation=(0, 0, 3, 3))
    assert body.to_world((1, 0, 0)) == approx([0, 1, 0], abs=1e-6)


def test_a_copied_vector_cannot_be_written_to_in_vain(space):
    body = space.world().add_body()
    with pytest.raises(ValueError, match="read-only"):
        body.position[0] = 1
    with pytest.raises(AttributeError):
        body.postion = space.at()


SIZES = [
    (2, scruff.Ball(2), 4 * math.pi),
    (2, scruff.Box((1, 2), scale=2), 32),
    (2, scruff.Capsule(1, 1), 4 + math.pi),
    (2, scruff.Ellipsoid((1, 2)), 2 * math.pi),
    (2, scruff.Convex(np.array([(0, 0), (2, 0), (0, 2)])), 2),
    (2, scruff.Polygon([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]), 3),
    (3, scruff.Ball(1), 4 / 3 * math.pi),
    (3, scruff.Box((1, 1, 1), scale=(1, 2, 3)), 48),
    (3, scruff.Cylinder(1, 1), 2 * math.pi),
    (3, scruff.Cone(1, 1), 2 / 3 * math.pi),
    (3, scruff.Mesh(np.array(CUBE), np.array(CUBE_FACES)), 1),
    (3, scruff.Pieces([CUBE, np.add(CUBE, 2)]), 2),
]


@pytest.mark.parametrize(("dimensions", "shape", "size"), SIZES)
def test_a_shape_weighs_its_size_and_so_does_its_geometry(dimensions, shape, size):
    world = scruff.World(dimensions)
    body = world.add_body(dataclasses.replace(shape, density=3))
    assert body.mass == approx(3 * size, rel=1e-3)
    assert world.add_body(body.shapes[0].geometry).mass == approx(size, rel=1e-3)


def test_a_mesh_file_becomes_a_solid(tmp_path):
    (tmp_path / "cube.obj").write_text(cube_obj(2))
    solid = scruff.Mesh.load(tmp_path / "cube.obj", density=5).decomposed()
    assert scruff.World(3).add_body(solid).mass == approx(40, rel=1e-4)
    with pytest.raises(FileNotFoundError, match="missing.stl"):
        scruff.Mesh.load(tmp_path / "missing.stl")


def test_terrain_is_raised_and_holed(space):
    world, is_flat = space.world(), space.dimensions == 2
    field = scruff.Heightfield(np.ones(3), 4) if is_flat else scruff.Heightfield(np.ones((3, 3)), (4, 4))
    terrain = world.add_body(field, type="static").shapes[0]
    origin, first = [-1, 5, -1][: space.dimensions], 0 if is_flat else (0, 0)
    assert world.cast_ray(origin, space.at(y=-9)).distance == approx(4)
    terrain.set_heights([2, 2] if is_flat else [[2, 2], [2, 2]], first)
    assert world.cast_ray(origin, space.at(y=-9)).distance == approx(3)
    terrain.set_holes([first])
    assert world.cast_ray(origin, space.at(y=-9)) is None
    assert list(terrain.geometry.holes) == [first]


def test_a_body_floats_as_archimedes_found(space):
    world = space.world()
    world.add_body(space.box(10, fluid=scruff.Fluid(density=2)), type="static", position=space.at(y=-10))
    raft = world.add_body(space.box(density=0.5), locks="rotation")
    world.step(steps=900)
    assert raft.submerged_fraction == approx(0.25, abs=0.01)
    assert raft.arbiters[0].overlap == approx(0.25, abs=0.01)


def test_filters_and_groups_let_bodies_through(space):
    world, floor = space.floor(filter=scruff.Filter(collision=(2, -1)))
    floor.group = world.add_group(ignore=True)
    held = world.add_body(space.box(), position=space.at(0, 1))
    masked = world.add_body(space.box(filter=scruff.Filter(collision=(1, ~2))), position=space.at(3, 1))
    grouped = world.add_body(space.box(), position=space.at(6, 1), compound=world.add_compound(group=floor.group))
    world.step(steps=90)
    assert held.position[1] == approx(0.5, abs=0.01)
    assert masked.position[1] < -5 and grouped.position[1] < -5
    assert masked.shapes[0].filter == scruff.Filter(collision=(1, ~2))
    assert "not in the mask" in world.explain(masked.shapes[0], floor.shapes[0])


def test_a_compound_moves_copies_and_takes_its_members_with_it(space):
    world = space.world()
    compound = world.add_compound()
    body = world.add_body(space.box(), position=space.at(x=1), compound=compound)
    compound.rotate(space.at(), space.turn(math.pi / 2))
    twin = compound.copy()
    twin.translate(space.at(x=5))
    assert twin.bodies[0].position == approx(space.at(5, 1), abs=1e-5)
    assert compound.remove() and not body.exists and not compound.remove()
    twin.break_apart()
    assert len(world.bodies) == 1 and world.compounds == []


def test_a_pendulum_has_its_period(space):
    world = space.world(sleep=False)
    bob = world.add_body(scruff.Ball(0.01), position=space.at(math.sin(0.1), -math.cos(0.1)), mass=1)
    hinge = world.add_joint(scruff.Revolute(world.add_body(type="static"), bob, space.at()))
    world.step(math.pi / math.sqrt(G) / 100, steps=100)
    assert hinge.angle == approx(-0.2, abs=0.002)
    assert hinge.force[1] == approx(G, rel=0.02)


def test_drives_move_joints(space):
    world = space.world(gravity=space.at())
    ground, wheel, slider = world.add_body(type="static"), world.add_body(space.box()), world.add_body(mass=2)
    hinge = world.add_joint(scruff.Revolute(ground, wheel, space.at(), motor=(2, 100)))
    rail = world.add_joint(scruff.Prismatic(ground, slider, space.at(), space.at(x=1), limits=(0, 5)))
    rail.set_drive(dataclasses.replace(rail.drive(), spring_damper=(100, 30), force=50))
    world.step(steps=300)
    assert hinge.speed() == approx(2, abs=1e-3) and hinge.angle == approx(10, abs=0.05)
    assert rail.travel == approx(0.5, abs=0.005)
    assert rail.drive() == scruff.Drive(limits=(0, 5), spring_damper=(100, 30), force=50)
    rail.set_servo(2, 1000)
    world.step(steps=120)
    assert rail.position() == approx(2, abs=0.005) and rail.drive().servo == (2, 1000)


def test_every_kind_of_joint_can_be_added(space):
    world, here, x = space.world(), space.at(), space.at(x=1)
    ground, a, b = world.add_body(type="static"), world.add_body(space.box()), world.add_body(space.box(), position=x)
    kinds = {
        "revolute": scruff.Revolute(ground, a, here),
        "prismatic": scruff.Prismatic(ground, b, x, x),
        "weld": scruff.Weld(a, b, here),
        "distance": scruff.Distance(a, b, here, x),
        "spherical": scruff.Spherical(a, b, here),
        "wheel": scruff.WheelJoint(a, b, x, space.at(y=1)),
        "target": scruff.Target(ground, a, here, 10),
        "gear": scruff.Gear(a, b, 2),
        "pulley": scruff.Pulley(a, b, (here, x), (space.at(0, 2), space.at(1, 2))),
        "generic": scruff.GenericJoint(a, b, here, drives={"x": scruff.Drive(limits=(0, 0))}),
        "filter": scruff.FilterJoint(a, b),
        "mimic": scruff.Mimic(a, b, 2),
    }
    assert {type(joint) for joint in kinds.values()} == set(scruff.JointDef.__subclasses__())
    for name, joint in kinds.items():
        assert world.add_joint(joint).type == name
    assert world.joints[9].drive("x").limits == (0, 0)


def test_queries_measure_a_ball(space):
    world, x = space.world(), space.at(x=1)
    ball = world.add_body(scruff.Ball(1), position=5 * x, type="static")
    sensor = world.add_body(scruff.Ball(1, sensor=True), position=2 * x, type="static")
    hit = world.cast_ray(0 * x, 10 * x)
    assert (hit.body, hit.distance, hit.fraction) == (ball, approx(4), approx(0.4)) and hit.normal == approx(-x)
    assert [hit.body for hit in world.cast_ray_all(0 * x, 10 * x, kinds=["sensor", "collision"])] == [sensor, ball]
    assert world.cast_ray(0 * x, 10 * x, exclude=ball) is world.cast_ray(0 * x, 10 * x, mask=2) is None
    assert world.cast_rays(0 * x, [[10 * x, -x]]).tolist() == [[approx(4), math.inf]]
    assert world.cast_shape(scruff.Ball(0.5, position=x), 10 * x).distance == approx(2.5, abs=0.01)
    assert world.overlap(space.box(position=4 * x)) == world.shapes_at(5 * x) == ball.shapes
    assert world.closest_point(8 * x).distance == approx(2)
    assert world.distance(ball.shapes[0], sensor.shapes[0]).distance == approx(1, abs=1e-4)


def test_an_explosion_pushes_outwards(space):
    world = space.world()
    left, right = (world.add_body(space.box(), position=space.at(x)) for x in (-2, 2))
    (push,) = world.explode(space.at(), 10, 3, core=5, exclude=left)
    assert push.body == right and push.impulse == approx(space.at(x=3), abs=0.01)
    assert right.momentum == approx(push.impulse) and not left.velocity.any()


def test_a_character_walks_up_to_a_wall(space):
    world, floor = space.floor()
    world.add_body(space.box(2), type="static", position=space.at(x=5))
    walker = world.add_character(scruff.Capsule(0.5, 0.25), position=space.at(y=0.8), mass=70)
    for _ in range(60):
        movement = walker.move(space.at(0.1, -0.1))
        world.step()
    assert walker.position == approx(space.at(2.75, 0.75), abs=0.03)
    assert movement.ground.body == floor and movement.hits and walker.mass == 70
    (back,) = world.move_characters([walker], [space.at(x=-1)])
    assert back.moved == approx(space.at(x=-1), abs=0.01)


def test_a_car_carries_its_weight_drives_and_stops(space):
    world, _ = space.floor()
    chassis = world.add_body(scruff.Box((2, 0.3, 0.9)[: space.dimensions]), position=space.at(y=0.8), mass=1000)
    sides = [()] if space.dimensions == 2 else [(-0.8,), (0.8,)]
    wheels = [scruff.Wheel((x, -0.45, *z), 0.35, tyre=scruff.Tyre(friction=2)) for x in (-1.4, 1.4) for z in sides]
    engine, gearbox = scruff.Engine(curve=[(80, 200), (600, 200)]), scruff.Gearbox(ratios=[10])
    car = world.add_vehicle(chassis, wheels=wheels, axles=[scruff.Axle((0, 1))], engine=engine, gearbox=gearbox)
    world.step(steps=120)
    assert sum(wheel.load for wheel in car.wheels) == approx(1000 * G, rel=0.02)
    car.drive(1)
    world.step(steps=120)
    # The engine's 5,700 N also spin up itself and the wheels.
    assert 5 < car.speed < 2 * 200 * 10 / 0.35 / 1000 and car.controls.throttle == 1
    car.drive(brake=1)
    world.step(steps=180)
    assert abs(car.speed) < 0.01
