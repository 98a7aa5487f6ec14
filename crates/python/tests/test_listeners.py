import gc
import math
import weakref

import pytest
from pytest import approx

import scruff
from conftest import G

BALL = 7


def drop(space):
    world, floor = space.floor()
    return world, floor, world.add_body(scruff.Ball(0.5), position=space.at(y=1.5), mass=2, tags=[BALL], user_data=42)


def test_a_begin_comes_once_in_the_order_of_its_selectors(space):
    world, floor, ball = drop(space)
    heard = []
    world.listen("begin", heard.append, between=(BALL, scruff.Selector("body", exclude=BALL)))
    world.step(steps=90)
    (event,) = heard
    assert event.bodies == event.interactors == (ball, floor) and event.body_user_data == (42, 0)
    assert event.speed == approx(math.sqrt(2 * G), abs=0.2) and event.normal == approx(space.at(y=-1))
    assert event.arbiters[0].points[0].position == approx(space.at(), abs=0.1)
    assert ball.arbiters[0].force == approx(space.at(y=-2 * G), rel=0.01, abs=1e-3)


def test_a_listener_changes_the_world_right_after_its_step(space):
    world, _, ball = drop(space)
    heard = []
    world.listen("begin", lambda event: (heard.append((world.steps, event.step)), ball.remove()))
    world.listen("end", lambda event: heard.append(ball in event.bodies))
    world.step(steps=90)
    assert heard[0][0] == heard[0][1] < 90 and heard[1:] == [True] and not ball.exists


def test_sensors_come_before_fluids_and_those_before_collisions(space):
    world, _ = space.floor()
    world.add_body(space.box(2, fluid=scruff.Fluid()), type="static")
    world.add_body(space.box(0.1, sensor=True), type="static", position=space.at(y=0.5))
    world.add_body(space.box(density=5), position=space.at(y=0.5), tags=[BALL])
    heard = []
    for kind in ("collision", "fluid", "sensor"):
        world.listen("begin", lambda event: heard.append(event.interaction), interaction=kind, between=(BALL, "body"))
    world.step()
    assert heard == ["sensor", "fluid", "collision"]


def test_a_removed_listener_misses_the_rest_of_the_step(space):
    world, _, _ = drop(space)
    late = world.listen("begin", lambda _: pytest.fail("it was removed"))
    world.listen("begin", lambda _: late.remove(), precedence=-1)
    world.step(steps=60)


def test_an_exception_reaches_the_caller_after_the_other_listeners(space):
    (world, _, _), (twin, _, _), heard = drop(space), drop(space), []
    world.listen("begin", lambda _: 1 / 0)
    world.listen("begin", heard.append)
    with pytest.raises(ZeroDivisionError):
        world.step(steps=90)
    assert [event.step for event in heard] == [world.steps]
    world.step(steps=90 - world.steps)
    twin.step(steps=90)
    assert world.state_hash == twin.state_hash


def test_a_listener_cannot_step_or_restore(space):
    world, _, _ = drop(space)
    start, refused = world.snapshot(), []

    def meddle(_):
        for call in (world.step, lambda: world.restore(start)):
            refused.append(pytest.raises(scruff.BusyError, call))

    world.listen("begin", meddle)
    world.step(steps=60)
    assert len(refused) == 2 and world.steps == 60


def test_a_joint_breaks_and_a_body_sleeps(space):
    world, floor, ball = drop(space)
    joint, heard = world.add_joint(scruff.Weld(floor, ball, ball.position, break_force=G)), []
    world.listen_status("break", heard.append)
    world.listen_status("sleep", heard.append, of=BALL)
    world.step(steps=300)
    assert [(event.status, event.subject) for event in heard] == [("break", joint), ("sleep", ball)]


def test_a_pre_listener_reads_the_world_and_lets_a_body_through(space):
    world, _, ball = drop(space)
    world.listen_pre(lambda pre: "ignore" if pre.interactors[0].velocity[1] < 0 else None, between=(BALL, "body"))
    world.step(steps=60)
    assert ball.position[1] == approx(1.5 - G / 2, abs=0.05)


def test_a_pre_listener_sets_friction(space):
    world, _ = space.floor()
    box = world.add_body(space.box(), position=space.at(y=0.5), velocity=space.at(x=5))
    world.listen_pre(lambda pre: setattr(pre, "friction", 0.1))
    world.step(steps=60)
    assert box.velocity[0] == approx(5 - 0.1 * G, abs=0.03)


def test_a_pre_listener_lets_a_character_through(space):
    world = space.world()
    world.add_body(space.box(), type="static", position=space.at(x=2))
    walker = world.add_character(scruff.Ball(0.3))
    world.listen_pre(lambda _: "ignore")
    assert walker.move(space.at(x=4)).moved == approx(space.at(x=4), abs=1e-3)


@pytest.mark.parametrize(
    ("callback", "error", "words"),
    [
        (lambda _: 1 / 0, ZeroDivisionError, "division"),
        (lambda _: False, TypeError, "`answer`"),
        (lambda pre: setattr(pre, "friction", -1), scruff.InvalidError, "`friction`"),
        (lambda pre: pre.interactors[0].remove(), scruff.BusyError, "only read"),
        (lambda pre: pre.interactors[0].world.step(), scruff.BusyError, "only read"),
        (lambda pre: pre.interactors[0].world.to_bytes(), scruff.BusyError, "middle of a step"),
    ],
)
def test_a_pre_listener_that_fails_gives_no_answer(space, callback, error, words):
    world, _, ball = drop(space)
    listener = world.listen_pre(callback)
    with pytest.raises(error, match=words):
        world.step(steps=90)
    listener.remove()
    world.step(steps=90)
    assert ball.position[1] == approx(0.5, abs=0.01)


def test_a_pre_listener_may_step_another_world_with_one_of_its_own(space):
    (outer, _, _), (inner, _, ball), heights = drop(space), drop(space), []
    inner.listen_pre(lambda _: heights.append(ball.position[1]))
    outer.listen_pre(lambda pre: (inner.step(steps=40), pre.interactors[0].position, "accept")[-1])
    outer.step(steps=40)
    assert heights[-1] == approx(0.5, abs=0.02)


def test_a_world_that_its_listener_refers_to_is_collected():
    def make():
        world = scruff.World(2)
        world.listen_pre(lambda _: world.steps)
        return weakref.ref(world)

    reference = make()
    gc.collect()
    assert reference() is None
