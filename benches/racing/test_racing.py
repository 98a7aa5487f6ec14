"""Tests of the race's own logic, on made-up runs."""

import math
import unittest
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from . import chart, judge, report, sections
from .parts import SMALL_WORLDS, Heat
from .ratios import mean_leads
from .runs import Result, Run, combine, engines_for, in_turns
from .scenes import MECHANISMS, SCENES, generate
from .scenes.builder import Json


def result(*laps: Sequence[float], bodies: int = 10, faults: Sequence[str] = (), **summary: float) -> Result:
    summary = {"build_seconds": 0.5, "memory_bytes": 1e6} | summary
    return combine([Run(list(steps), summary, list(faults)) for steps in laps], bodies)


def heat(scene: str, times: Sequence[float], threads: int = 1, **keys: Any) -> Heat:
    engines = engines_for(int(scene[0]))
    results = {engine: result([time] * 3, **keys) for engine, time in zip(engines, times, strict=True)}
    return {"scene": scene, "threads": threads, "results": results}


def at_rest(scene: Json) -> list[Json]:
    return [{"position": b["position"], "rotation": 0, "velocity": [0, 0], "asleep": False} for b in scene["bodies"]]


class Scenes(unittest.TestCase):
    def test_each_is_the_same_every_time_and_expects_something(self) -> None:
        for name in SCENES | MECHANISMS:
            scene = generate(name, 0.01)
            self.assertEqual(scene, generate(name, 0.01))
            self.assertTrue(scene["expect"], name)

    def test_the_small_worlds_have_about_10_and_100_boxes(self) -> None:
        self.assertEqual([len(generate(*world)["bodies"]) - 1 for world in SMALL_WORLDS], [10, 105, 14, 91])

    def test_a_crane_has_a_load_1000_times_as_heavy_as_a_link(self) -> None:
        link, load = (body["shapes"][0] for body in generate("2d-cranes", 0.01)["bodies"][-2:])
        masses = [shape["density"] * math.prod(shape["half_extents"]) for shape in (link, load)]
        self.assertAlmostEqual(masses[1] / masses[0], 1000, places=2)

    def test_there_are_64_copies_of_each_mechanism(self) -> None:
        for name in MECHANISMS:
            self.assertEqual(len(generate(name, 1)["expect"]), 64 * len(generate(name, 0.01)["expect"]), name)


class Judge(unittest.TestCase):
    def test_a_pyramid_passes_only_if_it_stands(self) -> None:
        scene = generate("2d-pyramid", 0.0016)
        self.assertEqual(judge.faults(scene, at_rest(scene)), [])
        self.assertTrue(judge.faults(scene, at_rest(scene)[1:]))
        for change in ({"position": [-0.5, 3]}, {"rotation": 0.2}, {"velocity": [0.4, 0.4]}, {"rotation": None}):
            bodies = at_rest(scene)
            bodies[-1] |= change
            self.assertTrue(judge.faults(scene, bodies), change)

    def test_a_net_that_never_moved_fails(self) -> None:
        scene = generate("2d-joint-grid", 0.01)
        displacement, speed = judge.faults(scene, at_rest(scene))
        self.assertIn("displacement", displacement)
        self.assertIn("speed", speed)

    def test_a_crane_must_swing_and_not_stretch(self) -> None:
        scene = generate("2d-cranes", 0.01)
        bodies = at_rest(scene)
        self.assertEqual(["position.x" in fault for fault in judge.faults(scene, bodies)], [True])
        bodies[-1]["position"] = [0.45, bodies[-1]["position"][1] - 0.2]
        self.assertEqual(["distance" in fault for fault in judge.faults(scene, bodies)], [True])

    def test_a_turn_about_y_is_no_tilt(self) -> None:
        self.assertAlmostEqual(judge.tilt([0, math.sin(0.3), 0, math.cos(0.3)]), 0)
        self.assertAlmostEqual(judge.tilt([math.sin(0.3), 0, 0, math.cos(0.3)]), 0.6)


class Figures(unittest.TestCase):
    def test_each_lap_begins_with_another_engine(self) -> None:
        self.assertEqual(in_turns(3, 2), [0, 1, 2, 1, 2, 0])

    def test_neither_noise_nor_the_first_step_is_the_slowest_step(self) -> None:
        combined = result([20, 9, 3, 1], [30, 1, 4, 9])
        self.assertEqual((combined["slowest_step"], combined["slowest_step_number"]), (3, 3))
        self.assertEqual(combined["build_and_first_step"], [20.5, 30.5])

    def test_the_mean_lead_is_geometric_and_over_the_fastest_peer(self) -> None:
        means = mean_leads([heat("2d-a", [2, 5, 1]), heat("2d-b", [9, 8, 1]), heat("3d-a", [3, 3, 2, 1])])
        self.assertAlmostEqual(means["2D", 1], 4)
        self.assertAlmostEqual(means["3D", 1], 2)

    def test_a_point_names_what_misses_it(self) -> None:
        each_scene = sections.step_times([heat("2d-a", [4, 4, 1]), heat("2d-b", [9, 1, 2])]).points[-1]
        self.assertEqual(each_scene.misses(), ["2d-b on 1 thread"])
        grown = Heat(scene="2d-a", threads=1, results={"usual": result([1, 1]), "large": result([16, 16], bodies=100)})
        self.assertEqual([section.points[0].misses() for section in sections.growth([grown])], [["2d-a"], []])

    def test_the_serial_share_is_of_a_step_on_one_thread(self) -> None:
        heats = [heat("2d-a", [10] * 3), heat("2d-a", [6] * 3, threads=2, serial_seconds=3)]
        self.assertEqual(sections.serial_shares(heats)[0].points[0].worst(), ("2d-a on 2 threads", 10))

    def test_the_serial_share_of_a_short_step_is_not_judged(self) -> None:
        heats = [heat("2d-a", [9e-4] * 3), heat("2d-a", [6e-4] * 3, threads=2, serial_seconds=3e-4)]
        self.assertEqual(sections.serial_shares(heats)[0].points, [])


class Outputs(unittest.TestCase):
    def test_jolt_has_figures_only_in_3d(self) -> None:
        section = sections.step_times([heat("2d-a", [4, 4, 1]), heat("3d-a", [4, 4, 3, 1])])
        self.assertEqual([row[section.heading.index("Jolt")] for row in section.rows], ["", "3000.000", "", ""])

    def test_a_wrong_peer_is_marked_and_still_counts(self) -> None:
        arms = heat("3d-a", [4, 4, 1, 2])
        arms["results"]["jolt"]["faults"] = ["it sagged"]
        (section,) = sections.mechanisms([arms])
        self.assertEqual(section.rows[0][-4:], ["4000.000", "†1000.000", "2000.000", "0.50"])
        self.assertTrue(section.points[0].misses())
        text = report.markdown({"setup": "", "seconds": {}, "scenes": [], "mechanisms": [arms]})
        self.assertIn("it sagged", text)
        self.assertNotIn("NOT VALID", text)

    def test_a_failed_expectation_voids_the_report(self) -> None:
        for faults in ([], ["it fell"]):
            text = report.markdown({"setup": "", "seconds": {}, "scenes": [heat("2d-a", [2, 2, 1], faults=faults)]})
            self.assertEqual("NOT VALID" in text, bool(faults))

    def test_bars_are_as_long_as_the_leads_and_names_stay_text(self) -> None:
        drawing = ElementTree.fromstring(chart.svg([heat("2d-<a>", [1, 1, 1]), heat("2d-b", [4, 4, 1])]))
        lengths = [float(bar.attrib["width"]) for bar in drawing.iterfind("{*}rect") if bar.get("x") == str(chart.LEFT)]
        self.assertEqual([round(length / lengths[0], 2) for length in lengths], [1, 4, 2])
        self.assertIn("2d-<a>", [text.text for text in drawing.iterfind("{*}text")])
