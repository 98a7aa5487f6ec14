import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pytest import approx

import scruff
import scruff.gym
from conftest import ARM, G

ASSETS = f"{gymnasium.__path__[0]}/envs/mujoco/assets"


def arm():
    model = scruff.Model(ARM, control="position")
    return scruff.World(3, gravity=model.gravity).add_model(model)


@pytest.mark.parametrize("threads", [1, 2])
def test_each_copy_goes_as_a_world_alone(threads):
    robot, controls = arm(), np.random.default_rng(0).uniform(0, 0.5, (5, 8, 4)).astype(np.float32)
    seen = scruff.Batch(robot.world, 5, controls=[robot], threads=threads).rollout(controls, steps=3)
    for index in range(5):
        alone = copy.deepcopy(robot)
        for row in range(8):
            alone.set_controls(controls[index, row])
            alone.world.step(steps=3)
            assert (seen.state[index, row] == alone.world.state()).all()
            assert (seen.positions[index, row] == alone.positions).all()
            assert (seen.velocities[index, row] == alone.velocities).all()


def test_masses_vary_by_copy_and_outlast_a_reset(space):
    world = space.world(gravity=space.at())
    body, masses = world.add_body(space.box()), np.array([1, 2, 4])
    batch, push = scruff.Batch(world, 3, controls=[body]), np.hstack([space.at(x=4), space.spin(0)])
    batch.set_mass(body, masses)
    speed = 3 if space.dimensions == 2 else 7
    assert batch.step(push, steps=60).state[:, 0, speed] == approx(4 / masses, rel=1e-3)
    assert batch.reset([True, False, True]).state[:, 0, speed] == approx([0, 2, 0], rel=1e-3)
    assert batch.step(push, steps=60).state[:, 0, speed] == approx([4, 4, 1], rel=1e-3)


def test_a_given_inertia_follows_the_mass():
    robot = arm()
    link, batch = robot.body("left_finger"), scruff.Batch(robot.world, 2)
    batch.set_mass([link], [[link.mass], [3 * link.mass]])
    assert batch.world(1).find(link).inertia == approx(3 * link.inertia, rel=1e-5)


def test_friction_varies_by_copy(space):
    world, _ = space.floor()
    box = world.add_body(space.box(), position=space.at(y=0.5), velocity=space.at(x=4))
    batch, frictions = scruff.Batch(world, 3, bodies=[box]), np.array([0.2, 0.4, 0.6])
    batch.set_friction(world.shapes, frictions[:, None])
    assert batch.step(steps=180).state[:, 0, 0] == approx(4**2 / (2 * frictions * G), rel=0.03)


def test_a_joint_takes_a_target_a_speed_or_a_force(space):
    world = space.world(gravity=space.at())
    ground, rail = world.add_body(type="static"), (space.at(), space.at(x=1))
    drives = [{"servo": (0, 1000)}, {"motor": (0, 1000)}, {}]
    joints = [world.add_joint(scruff.Prismatic(ground, world.add_body(mass=2), *rail, **drive)) for drive in drives]
    seen = scruff.Batch(world, 2, controls=joints).step([[1, 2, 3], [-1, -2, -3]], steps=60)
    assert seen.positions[:, 0] == approx([1, -1], abs=0.01)
    assert seen.velocities[0] == approx([0, 2, 1.5], abs=0.01)


def test_vehicles_are_driven(space):
    world, _ = space.floor()
    chassis = world.add_body(scruff.Box((2, 0.4, 0.9)[: space.dimensions]), position=space.at(y=0.7), mass=1200)
    batch = scruff.Batch(world, 3, controls=[world.add_vehicle(chassis)], bodies=[chassis])
    back, still, ahead = batch.step([[-1, 0, 0], [0, 1, 0], [5, 0, 0]], steps=120).state[:, 0, 0]
    assert back < -1 and abs(still) < 0.05 and ahead > 1


def test_a_broken_joint_reads_as_zero(space):
    world = space.world()
    weight = world.add_body(mass=1)
    rail = world.add_joint(
        scruff.Prismatic(world.add_body(type="static"), weight, space.at(), space.at(x=1), break_force=50)
    )
    batch = scruff.Batch(world, 2, controls=[rail])
    batch.set_mass(weight, [1, 100])
    batch.step([1], steps=30)
    assert batch.step([1], steps=30).velocities[:, 0] == approx([1, 0], abs=0.01)


def test_a_reset_poses_only_what_it_picks():
    robot = arm()
    batch = scruff.Batch(robot.world, 2, controls=[robot])
    before, pose = batch.step(0.1, steps=10), [0.3, 0.2, -0.1, 0.02, 0.02]
    after = batch.reset([False, True], positions=pose)
    assert (after.state[0] == before.state[0]).all() and after.positions[1] == approx(pose, abs=1e-5)
    assert batch.reset(state=after.state[1]).positions[0] == approx(pose, abs=1e-5)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (
            lambda batch, link: batch.step(np.zeros((3, 5))),
            r"`controls` has the shape \(3, 5\), but must have \(3, 4\)",
        ),
        (lambda batch, link: batch.step([[0] * 4] * 2 + [[np.nan] * 4]), r"`controls` has nan at \(2, 0\)"),
        (lambda batch, link: batch.rollout(np.zeros((3, 0, 4))), "`controls`"),
        (lambda batch, link: batch.reset([0, 1, 2]), "`mask`"),
        (lambda batch, link: batch.reset(state=0), "`state`"),
        (lambda batch, link: batch.set_mass(link, [1, 2, -3]), "`mass`"),
        (lambda batch, link: batch.world(3), "`index`"),
        (lambda batch, link: scruff.Batch(link.world, 10**12), "`copies`"),
        (lambda batch, link: scruff.Batch(link.world, 2, controls=[arm()]), "another world"),
    ],
)
def test_a_mistake_changes_no_copy(mistake, words):
    robot = arm()
    batch = scruff.Batch(robot.world, 3, controls=[robot])
    batch.step(0.2)
    before = [batch.world(index).to_bytes() for index in range(3)]
    with pytest.raises(scruff.InvalidError, match=words):
        mistake(batch, robot.body("left_finger"))
    assert [batch.world(index).to_bytes() for index in range(3)] == before


def test_listeners_are_not_dropped_in_silence():
    world = scruff.World(2)
    world.listen_pre(print)
    with pytest.raises(scruff.InvalidError, match="listeners"):
        scruff.Batch(world, 2)


def test_a_batch_pickles_exactly():
    robot = arm()
    batch = scruff.Batch(robot.world, 3, controls=[robot])
    batch.set_mass(robot.body("left_finger"), [1, 20, 300])
    batch.step(np.eye(3, 4), steps=5)
    twin = pickle.loads(pickle.dumps(batch))
    for own in (batch, twin):
        own.reset([False, True, False])
    assert (twin.step(0.3, steps=20).state == batch.step(0.3, steps=20).state).all()


# Its advice to bound observations and to normalise actions cannot be followed for any model.
@pytest.mark.filterwarnings("error", "ignore:.*(infinity|symmetric and normalized|not having a spec)")
@pytest.mark.parametrize("path", [ARM, *(f"{ASSETS}/{name}.xml" for name in ("ant", "half_cheetah", "humanoid"))])
def test_gymnasium_accepts_the_environment(path):
    check_env(scruff.gym.Env(path))


def test_a_floating_base_is_observed():
    assert scruff.gym.Env(f"{ASSETS}/ant.xml").observation_space.shape == (13 + 8 + 8,)


def test_the_vector_environment_agrees_with_gymnasiums_own():
    path = f"{ASSETS}/inverted_pendulum.xml"
    task = scruff.gym.Task(
        reward=lambda seen, actions: 1 - abs(seen.positions[:, 1]) - actions[:, 0] ** 2,
        terminated=lambda seen: abs(seen.positions[:, 1]) > 0.2,
        max_steps=12,
        noise=0,
    )
    ours, theirs = (
        scruff.gym.VectorEnv(path, 4, task),
        gymnasium.vector.SyncVectorEnv([lambda: scruff.gym.Env(path, task)] * 4),
    )
    assert ours.observation_space == theirs.observation_space and ours.action_space == theirs.action_space
    assert (ours.reset(seed=1)[0] == theirs.reset(seed=1)[0]).all()
    ours.action_space.seed(0)
    ends = np.zeros(2)
    for _ in range(100):
        actions = ours.action_space.sample()
        results = ours.step(actions)[:4]
        assert all((own == other).all() for own, other in zip(results, theirs.step(actions), strict=False))
        ends += [results[2].sum(), results[3].sum()]
    assert ends.all()
