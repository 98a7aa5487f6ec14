"""Scenes, sweeps, the command, and what a notebook shows."""

import csv
import html
import os
import pickle
import subprocess
import sys
import sysconfig
import xml.etree.ElementTree

import numpy as np
import pandas
import pytest
from pytest import approx

import scruff
from conftest import SCENES, G, cube_obj

FALL = {
    "dimensions": 2,
    "bodies": [{"name": "ball", "shapes": [{"type": "ball", "radius": 0.5}]}],
    "actions": [{"step": 61, "body": "ball", "set": {"velocity": [0, 0]}}],
    "expect": [{"name": "<b>speed</b>", "body": "ball", "of": "speed", "min": 5}],
}


def rust_command(*arguments):
    """`SCRUFF` names a build of it, which saves making one."""
    program = [os.environ["SCRUFF"]] if "SCRUFF" in os.environ else ["cargo", "run", "-q", "-p", "scruff-cli", "--"]
    return subprocess.run([*program, *map(str, arguments)], cwd=SCENES, capture_output=True, text=True)


def column(path, name):
    with open(path) as file:
        return [row[name] for row in csv.DictReader(file)]


def test_a_scene_runs_and_a_failure_is_raised():
    scene = scruff.Scene(FALL)
    assert scene.run().passed
    on_the_moon = scene.vary({"gravity": np.array([0, -1.62])})
    with pytest.raises(scruff.UnmetError, match="speed") as caught:
        on_the_moon.run(replay=True, picture=True)
    assert float(caught.value.report.failures[0].seen) == approx(1.62, abs=0.01)
    assert "<html" in caught.value.report.replay.html and "<svg" in caught.value.report.picture.svg
    assert not on_the_moon.run(check=False).passed


def test_a_built_scene_has_its_names_and_actions():
    simulation = scruff.Scene(FALL).build()
    simulation.body("ball").gravity_scale = 2
    simulation.step(steps=90)
    assert simulation.body("ball").velocity[1] == approx(-G, abs=0.01)
    with pytest.raises(scruff.MissingError, match="bal"):
        simulation.body("bal")


def test_a_mistake_in_a_scene_has_its_place(tmp_path):
    (tmp_path / "bad.json").write_text('{"dimensions": 2,\n"gravty": [0, 0]}')
    with pytest.raises(scruff.FileError, match="bad.json:2:.*gravity"):
        scruff.Scene.load(tmp_path / "bad.json")
    with pytest.raises(FileNotFoundError):
        scruff.Scene.load(tmp_path / "none.json")


def test_a_pickled_scene_has_its_mesh(tmp_path):
    (tmp_path / "cube.obj").write_text(cube_obj(2))
    bodies = [{"name": "cube", "shapes": [{"type": "mesh", "file": "cube.obj"}]}]
    pickled = pickle.dumps(scruff.Scene({"dimensions": 3, "bodies": bodies}, path=tmp_path / "scene.json"))
    (tmp_path / "cube.obj").write_text(cube_obj(1))
    assert pickle.loads(pickled).build().body("cube").mass == approx(8)


def test_a_sweep_is_a_table_for_pandas():
    table = scruff.sweep(scruff.Scene(FALL), {"gravity": [(0, -2), (0, -8), "down"], "substeps": "1..2"})
    frame = pandas.DataFrame(table)
    assert list(frame.columns)[:8] == [
        "scene",
        "gravity",
        "substeps",
        "result",
        "steps",
        "step_seconds",
        "hash",
        "<b>speed</b>",
    ]
    assert list(frame["result"]) == ["failed"] * 2 + ["passed"] * 2 + ["error"] * 2
    assert list(frame["<b>speed</b>"][:4]) == approx([2, 2, 8, 8], abs=0.01) and list(frame["substeps"]) == [1, 2] * 3
    assert "gravity" in frame["error"][5]
    assert "<b>" not in table._repr_html_() and "&lt;b&gt;speed" in table._repr_html_()


def test_rust_the_module_the_script_and_the_function_give_the_same_hashes(tmp_path):
    arguments = ["run", SCENES, "--set", "substeps=2,4", "--steps", "30", "--csv"]
    rust_command(*arguments, tmp_path / "rust.csv")
    hashes = column(tmp_path / "rust.csv", "hash")
    assert len(set(hashes)) == 2 * len(os.listdir(SCENES))
    for program in ([sys.executable, "-m", "scruff"], [os.path.join(sysconfig.get_path("scripts"), "scruff")]):
        subprocess.run([*program, *arguments, tmp_path / "python.csv"], capture_output=True)
        assert column(tmp_path / "python.csv", "hash") == hashes
        os.remove(tmp_path / "python.csv")
    assert [row["hash"] for row in scruff.sweep(SCENES, {"substeps": [2, 4]}, steps=30)] == hashes


@pytest.mark.parametrize("arguments", [["--help"], ["run", "--nonsense"], ["check", "missing.json"], ["schema"]])
def test_the_command_says_what_the_rust_one_does(arguments):
    rust = rust_command(*arguments)
    ours = subprocess.run([sys.executable, "-m", "scruff", *arguments], cwd=SCENES, capture_output=True, text=True)
    assert (ours.returncode, ours.stdout, ours.stderr) == (rust.returncode, rust.stdout, rust.stderr)


def test_a_notebook_shows_a_picture_and_a_replay(space, tmp_path):
    world = space.pile(3)
    assert xml.etree.ElementTree.fromstring(world._repr_svg_()).tag.endswith("svg")
    assert "a < b" in "".join(xml.etree.ElementTree.fromstring(world.picture(caption="a < b").svg).itertext())
    recorder = world.record(10)
    recorder.name(world.bodies[1], '"><script>')
    recorder.mark("look", world.bodies[1], failure=True)
    recorder.save(tmp_path / "replay.html")
    assert repr(recorder) == "<Recorder of 11 frames>" and world.steps == 10
    framed = recorder._repr_html_().split('srcdoc="')[1].removesuffix('"></iframe>')
    assert '"' not in framed and html.unescape(framed) == (tmp_path / "replay.html").read_text()
