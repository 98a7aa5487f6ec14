"""Snapshots, copies, pickles, threads, processes and Ctrl-C."""

import copy
import multiprocessing
import os
import pickle
import shutil
import signal
import threading

import pytest

import scruff
from conftest import ARM, SCENES, Space


def stepped(world):
    world.step(steps=20)
    return world.state_hash


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("duplicate", [pickled, copy.deepcopy, copy.copy, scruff.World.fork])
def test_a_duplicate_goes_on_bit_for_bit(space, duplicate):
    world = space.pile()
    stepped(world)
    twin = duplicate(world)
    assert stepped(twin) == stepped(world) and twin.steps == world.steps == 40
    assert twin.find(world.bodies[3]) == twin.bodies[3] != world.bodies[3]


def test_a_snapshot_takes_a_world_back_even_from_a_pickle(space):
    world = space.pile()
    stepped(world)
    snapshot, later = world.snapshot(), stepped(world)
    for own in (snapshot, pickled(snapshot)):
        world.bodies[1].remove()
        world.restore(own)
        assert stepped(world) == later


class Game:
    def __init__(self, space):
        self.world, self.hits, self.asked = space.pile(), {}, 0
        self.world.listen("begin", self.count)
        self.listener = self.world.listen_pre(self.slip)

    def count(self, event):
        self.hits[event.bodies[1]] = event.step

    def slip(self, pre):
        pre.friction, self.asked = 0.05, self.asked + 1


@pytest.mark.parametrize("duplicate", [pickled, copy.deepcopy])
def test_handles_and_listeners_follow_their_world(space, duplicate):
    game = Game(space)
    game.world.step(steps=10)
    twin = duplicate(game)
    assert stepped(twin.world) == stepped(game.world)
    assert {body.id: step for body, step in twin.hits.items()} == {body.id: step for body, step in game.hits.items()}
    assert twin.hits and all(body.world is twin.world for body in twin.hits)
    asked = game.asked
    twin.listener.remove()
    assert stepped(twin.world) and stepped(game.world) and game.asked > twin.asked == asked


def test_a_robot_opens_without_its_files(tmp_path):
    model = scruff.Model(shutil.copy(ARM, tmp_path), control="position")
    os.remove(model.path)
    robot = scruff.World(3, gravity=model.gravity).add_model(model)
    twin = pickled(robot)
    for own in (robot, twin):
        own.set_controls([0, 0.6, -0.2, 0.05])
        own.world.step(steps=120)
    assert twin.world is not robot.world and twin.world.state_hash == robot.world.state_hash
    assert twin.positions[1] == pytest.approx(0.6, abs=0.005)


def test_threads_share_a_world_and_change_no_result(space):
    world, twin = space.pile(400), space.pile(400)
    twin.threads = 1
    threads = [threading.Thread(target=lambda: [(world.step(), world.state()) for _ in range(5)]) for _ in range(4)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert world.state_hash == stepped(twin)


SHARED = {}


def work_on_inherited(_):
    return stepped(SHARED["world"]), SHARED["batch"].step(steps=5).state.tolist(), SHARED["scene"].run().state_hash


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_uses_what_has_used_threads():
    world, scene = Space(3).pile(2000), scruff.Scene.load(SCENES / "tower.json")
    SHARED.update(world=world, batch=scruff.Batch(Space(2).pile(3), 8, threads=2), scene=scene)
    work_on_inherited(None)
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        results = pool.map_async(work_on_inherited, range(2), 1).get(120)
    assert results == [work_on_inherited(None)] * 2


def test_a_spawned_child_takes_a_world(space):
    world = space.pile()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply_async(stepped, [world]).get(120) == stepped(world)


def interrupted(run, after=0.3):
    """The signal comes from a Python thread, which could not run if `run` kept the GIL."""
    threading.Timer(after, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        run()
    return caught.value


def test_ctrl_c_stops_a_world_between_steps(space):
    world = space.pile()
    twin = world.fork()
    interrupted(lambda: world.step(steps=10**12))
    twin.step(steps=world.steps)
    assert world.steps > 0 and twin.state_hash == world.state_hash


def test_ctrl_c_leaves_a_batch_in_step(space):
    batch = scruff.Batch(space.pile(), 5)
    interrupted(lambda: batch.step(steps=2**31))
    assert len({batch.world(index).steps for index in range(5)}) == 1


def test_ctrl_c_stops_a_scene_and_a_sweep_keeps_its_rows():
    scene = scruff.Scene.load(SCENES / "harbour.json").vary({"sleep": False, "expect": [], "steps": 10**7})
    interrupted(scene.run)
    caught = interrupted(lambda: scruff.sweep(scene, {"steps": [1, 10**7, 2, 10**7, 3]}, jobs=2), after=3)
    assert [row["steps"] for row in caught.table] == [1, 2]
