"""The types, the docstrings and the manual are true."""

import inspect
import re
import subprocess
import sys
import typing

import numpy as np
import pytest

import scruff
from conftest import ARM, ROOT, SCENES
from scruff import _events, _joint_defs, _shape_defs, _types
from scruff._handle import Reading, Setting

NAMES = {**vars(_types), **vars(_events), **vars(_joint_defs), **vars(_shape_defs), **vars(scruff)}


def conforms(value, hint):
    """It also looks into the fields of data classes."""
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if isinstance(hint, typing.ForwardRef):
        return conforms(value, eval(hint.__forward_arg__, NAMES))
    if hint is typing.Any or origin is not None and origin.__module__ == "collections.abc":
        return True
    if origin is typing.Literal:
        return value in parts
    if origin is list:
        return type(value) is list and all(conforms(item, parts[0]) for item in value)
    if origin is tuple:
        return type(value) is tuple and all(conforms(*pair) for pair in zip(value, parts, strict=True))
    if hint == _types.Array:
        return isinstance(value, np.ndarray) and value.dtype == np.float32
    if "Union" in str(origin):
        return any(conforms(value, part) for part in parts)
    if not isinstance(value, (int, float) if hint is float else origin or hint):
        return False
    fields = typing.get_type_hints(type(value), NAMES) if hasattr(value, "__dataclass_fields__") else {}
    return all(conforms(getattr(value, name), own) for name, own in fields.items() if not name.startswith("_"))


def one_of_everything(space):
    world, floor = space.floor()
    group = world.add_group(parent=world.add_group())
    compound = world.add_compound(parent=world.add_compound(), group=group, tags=[1])
    box = world.add_body(space.box(tags=[2]), position=space.at(y=0.5), compound=compound, locks="x")
    pool = world.add_body(space.box(fluid=scruff.Fluid()), type="static", position=space.at(x=0.5))
    joint = world.add_joint(scruff.Spherical(pool, box, box.position, collide=True))
    car = world.add_vehicle(world.add_body(space.box(), position=space.at(9, 0.6), mass=500))
    walker = world.add_character(scruff.Ball(0.5), position=space.at(-9, 0.5))
    walker.move(space.at(y=-0.1))
    world.step()
    things = [world, box, *box.shapes, *pool.shapes, joint, group, compound, car, walker]
    model = scruff.Model(ARM)
    return [*things, model, scruff.World(3).add_model(model), scruff.Scene.load(SCENES / "raft.json")]


def test_every_property_has_its_type_and_takes_its_own_value(space):
    for thing in one_of_everything(space):
        assert re.match(rf"<{type(thing).__name__} ", repr(thing))
        for name, member in inspect.getmembers(type(thing), lambda member: isinstance(member, Reading)):
            value, hint = getattr(thing, name), eval(type(thing).__annotations__[name], {**NAMES, **globals()})
            assert conforms(value, typing.get_args(hint)[0]), f"{name} of {thing} is {value}"
            if isinstance(member, Setting) and not (name.startswith("target_") and value is None):
                setattr(thing, name, value)


def test_the_check_of_types_can_fail():
    assert not conforms([1, "2"], list[int]) and not conforms(scruff.StatusEvent(1, "nap", None, 0), scruff.StatusEvent)


def test_the_stubs_are_those_of_the_module(tmp_path):
    (tmp_path / "mypy.ini").write_text("[mypy]\n[mypy-ray.*]\nfollow_imports = skip\nfollow_imports_for_stubs = True\n")
    command = [sys.executable, "-m", "mypy.stubtest", "scruff._native", "--mypy-config-file", "mypy.ini"]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


def test_all_that_is_public_has_a_docstring():
    for name in scruff.__all__:
        thing = getattr(scruff, name)
        assert thing.__doc__ and not thing.__doc__.startswith(f"{name}(")
        for own, member in inspect.getmembers(thing, lambda one: inspect.isfunction(one) or isinstance(one, Reading)):
            assert own.startswith("_") or member.__doc__, f"{name}.{own}"


def test_a_repr_shows_what_was_given():
    assert repr(scruff.Box(np.array([1, 0.1], np.float32), friction=0.2)) == "Box(half_extents=(1, 0.1), friction=0.2)"
    assert repr(scruff.World(2).add_body(position=(0.1, 2))) == "<Body #0 type='dynamic' position=(0.1, 2)>"


@pytest.mark.parametrize("page", ["README.md", "crates/python/README.md", "docs/python.md", "docs/clusters.md"])
def test_the_manuals_programs_run(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    programs = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    # Only `test_cluster.py` may start Ray.
    program = re.sub(r'ray="[^"]*"', "ray=None", "\n".join(programs))
    assert program
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


def test_the_example_learns_to_walk(tmp_path):
    said = subprocess.check_output([sys.executable, ROOT / "crates/python/examples/walk.py"], cwd=tmp_path, text=True)
    distance, height = map(float, re.search(r"walks (\S+) m in 5 s, and ends (\S+) m up", said).groups())
    assert distance > 4 and height > 0.4 and (tmp_path / "walk.html").stat().st_size > 0
