"""Checks a benchmark scene's expectations against the last line of a trace, alike for every engine."""

import json
import math
from typing import Any

from .scenes.builder import Json, body_number


def faults(scene: Json, bodies: list[Json]) -> list[str]:
    """What is wrong with `bodies`, the state of the scene's bodies after its last step."""
    if len(bodies) != len(scene["bodies"]):
        return [f"{len(bodies)} of {len(scene['bodies'])} bodies are left"]
    if lost := [number for number, body in enumerate(bodies) if not is_finite(body)]:
        return [f"#{lost[0]} is not finite"]
    dynamic = [number for number, body in enumerate(scene["bodies"]) if body.get("type", "dynamic") == "dynamic"]
    found = []
    for expectation in scene["expect"]:
        if "bodies" in expectation:
            values = [math.dist(*(bodies[body_number(name)]["position"] for name in expectation["bodies"]))]
        else:
            numbers = dynamic if expectation["body"] == "*" else [body_number(expectation["body"])]
            values = [quantity(expectation["of"], bodies[number], scene["bodies"][number]) for number in numbers]
        if "over" in expectation:
            values = [max(values) if expectation["over"] == "max" else min(values)]
        if wrong := [value for value in values if not holds(value, expectation)]:
            found.append(f"{json.dumps(expectation)} saw {wrong[0]:.4g}")
    return found


def is_finite(body: Json) -> bool:
    """JSON has `null` for a number that is not."""
    rotation = body["rotation"] if isinstance(body["rotation"], list) else [body["rotation"]]
    return all(part is not None and math.isfinite(part) for part in body["position"] + body["velocity"] + rotation)


def quantity(name: str, body: Json, start: Json) -> float:
    match name.split("."):
        case ["position", axis]:
            return float(body["position"]["xyz".index(axis)])
        case ["speed"]:
            return math.hypot(*body["velocity"])
        case ["displacement"]:
            return math.dist(body["position"], start["position"])
        case ["tilt"]:
            return tilt(body["rotation"])
        case ["asleep"]:
            return float(body["asleep"])
    raise ValueError(f"the judge cannot measure `{name}`")


def tilt(rotation: Any) -> float:
    """The angle between the body's y axis and the world's."""
    if isinstance(rotation, list):
        x, y, z, w = rotation
        return 2 * math.atan2(math.hypot(x, z), math.hypot(y, w))
    return abs(math.remainder(rotation, math.tau))


def holds(value: float, bound: Json) -> bool:
    is_near = abs(value - bound.get("equals", value)) <= bound.get("within", 0)
    return bool(is_near and bound.get("min", value) <= value <= bound.get("max", value))
