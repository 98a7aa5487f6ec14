"""A bad argument is named, and changes nothing."""

import inspect
import math
import random

import numpy as np
import pytest

import scruff
from conftest import ARM, Space
from scruff._handle import Setting

INVALID = scruff.InvalidError
MISTAKES = [
    (lambda w, b: w.add_body(position=(1, 2, 3)), INVALID, "`position` has 3 items, but must have 2"),
    (lambda w, b: w.add_body(position=range(10**15)), INVALID, "`position`"),
    (lambda w, b: w.add_body(position=(0, math.nan)), INVALID, "`position` is NaN"),
    (lambda w, b: w.add_body(velocity="up"), TypeError, "`velocity` must be a sequence of 2, but is 'up'"),
    (lambda w, b: w.add_body(type="fixed"), INVALID, "`type` is 'fixed', but must be one of 'dynamic'"),
    (lambda w, b: w.add_body(locks=["spin"]), INVALID, "`locks`"),
    (lambda w, b: w.add_body(tags=[70000]), INVALID, "`tags` is 70000"),
    (lambda w, b: w.add_body(scruff.Ball(1), scruff.Ball(-1)), INVALID, "radius"),
    (lambda w, b: w.add_body(scruff.Ball(1, friction=-1)), INVALID, "`friction`"),
    (lambda w, b: w.add_body(scruff.Cone(1, 1)), INVALID, "2D"),
    (lambda w, b: w.add_body(scruff.Convex(range(10**15))), INVALID, "`points` has"),
    (lambda w, b: w.add_body("ball"), TypeError, "`shapes` must be a scruff.ShapeDef"),
    (lambda w, b: w.add_body(group=b), TypeError, "`group` must be a scruff.Group"),
    (lambda w, b: w.add_joint(scruff.Weld(b, scruff.World(2).add_body(), (0, 0))), INVALID, "`b` belongs to another"),
    (lambda w, b: w.add_joint(scruff.Revolute(w.bodies[0], b, (0, 0), limits=(1, 0))), INVALID, "`limits`"),
    (lambda w, b: w.add_model(scruff.Model(ARM)), INVALID, "3D"),
    (lambda w, b: setattr(b, "mass", -1), INVALID, "`mass`"),
    (lambda w, b: setattr(b, "tags", [1, "x"]), TypeError, "`tags`"),
    (lambda w, b: b.apply_force((1e30, 0)), INVALID, "`force`"),
    (lambda w, b: w.step(0), INVALID, "`dt`"),
    (lambda w, b: w.step(steps=1.5), TypeError, "`steps`"),
    (lambda w, b: w.configure(gravity=(0, 0), substeps=0), INVALID, "`substeps`"),
    (lambda w, b: w.set_state(np.ones((2, 6))), INVALID, r"`state` must have the shape \(4, 6\)"),
    (lambda w, b: w.set_state([[1] * 6] * 3 + [[math.inf] * 6]), INVALID, r"`state` has inf at \(3, 0\)"),
    (lambda w, b: w.cast_ray((0, 0), (1, 0), maks=1), TypeError, "`maks`"),
    (lambda w, b: w.listen("begin", print, between=(b, "body")), TypeError, "`between`"),
    (lambda w, b: w.listen("start", print), INVALID, "`phase`"),
    (lambda w, b: w.restore(scruff.World(3).snapshot()), INVALID, "`snapshot`"),
    (lambda w, b: scruff.World(4), INVALID, "`dimensions`"),
    (lambda w, b: scruff.World.from_bytes(w.to_bytes()[:-5]), scruff.FileError, "short|soon"),
]


@pytest.mark.parametrize(("mistake", "error", "words"), MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(mistake, error, words):
    world = Space(2).pile(3)
    before = world.to_bytes()
    with pytest.raises(error, match=words):
        mistake(world, world.bodies[-1])
    assert world.to_bytes() == before


def test_a_zero_quaternion_in_the_last_row_leaves_the_first_as_it_was():
    world = Space(3).pile(3)
    before, state = world.to_bytes(), world.state() + 1
    state[-1, 3:7] = 0
    with pytest.raises(INVALID, match="row 3 of `state`"):
        world.set_state(state)
    assert world.to_bytes() == before


def test_what_is_removed_says_so(space):
    body = space.world().add_body()
    body.remove()
    assert "removed" in repr(body)
    with pytest.raises(scruff.MissingError, match="does not exist"):
        body.apply_force(space.at())


def test_random_calls_never_panic_and_a_refusal_changes_nothing(space):
    """A panic is no `Exception`, and so fails this."""
    world, choose = space.pile(4), random.Random(space.dimensions)
    a, b = world.bodies[1:3]
    world.add_joint(scruff.Revolute(a, b, space.at()))
    world.add_vehicle(world.bodies[3])
    world.add_character(scruff.Ball(0.3), position=space.at(-3, 1), group=world.add_group())
    a.compound = world.add_compound()
    lists = ("bodies", "shapes", "joints", "groups", "compounds", "characters", "vehicles")
    things = [thing for name in lists for thing in getattr(world, name)]
    vectors = [space.at(), space.at(1, 2), space.at(math.nan), space.at(1e9, -1e9), space.turn(1), [], [[]], (0, 0)]
    values = [None, True, -1, 0, 1, 0.01, 2**64, 1e39, math.nan, "", "static", b"", {}, print, space.box(), *vectors]
    values += [*things, [a], a.shapes, scruff.Drive(), scruff.Fluid(), scruff.Weld(a, b, space.at()), world.snapshot()]
    start, outcomes = world.snapshot(), []
    for number in range(4000):
        if number % 200 == 0:
            world.restore(start)
        target = choose.choice([*things, *[world] * 6])
        name = choose.choice([name for name in dir(type(target)) if not name.startswith(("_", "record", "listen"))])
        member, before = inspect.getattr_static(type(target), name), world.to_bytes()
        try:
            if isinstance(member, Setting):
                setattr(target, name, choose.choice(values))
            elif inspect.isfunction(member):
                places = inspect.signature(member).parameters.values()
                count = sum(place.kind <= place.VAR_POSITIONAL for place in places) - 1
                repr(member(target, *choose.choices(values, k=count)))
            else:
                repr(getattr(target, name))
            outcomes.append(True)
        except (scruff.Error, TypeError):
            assert world.to_bytes() == before, name
            outcomes.append(False)
        assert np.isfinite(world.state()).all(), name
    assert 0.2 < np.mean(outcomes) < 0.8
