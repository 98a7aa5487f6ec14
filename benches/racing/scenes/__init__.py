"""The benchmark scenes, the same every time.

Their expectations are all about the last step. They are there so that being wrong is not a way of being fast: nothing
escapes, stacks stand, piles keep their volume, and joints hold.
"""

from collections.abc import Callable
from typing import Any

from .builder import Builder, Json
from .jointed import joint_grid, ragdolls
from .mechanisms import arms, cranes, quadrupeds, towers
from .piles import ball_rain, compounds, hulls, tumbler
from .stacks import large_world, many_pyramids, pyramid

SCENES: dict[str, Callable[[Builder], None]] = {
    "2d-ball-rain": ball_rain,
    "2d-compounds": compounds,
    "2d-joint-grid": joint_grid,
    "2d-large-world": large_world,
    "2d-many-pyramids": many_pyramids,
    "2d-pyramid": pyramid,
    "2d-ragdolls": ragdolls,
    "2d-tumbler": tumbler,
    "3d-ball-rain": ball_rain,
    "3d-compounds": compounds,
    "3d-hulls": hulls,
    "3d-joint-grid": joint_grid,
    "3d-large-world": large_world,
    "3d-many-pyramids": many_pyramids,
    "3d-pyramid": pyramid,
    "3d-ragdolls": ragdolls,
    "3d-washer": tumbler,
}
MECHANISMS: dict[str, Callable[[Builder], None]] = {
    "2d-cranes": cranes,
    "3d-arms": arms,
    "3d-quadrupeds": quadrupeds,
    "3d-towers": towers,
}


def generate(name: str, scale: float) -> Json:
    """The scene, with about `scale` times its usual bodies."""
    scene, build = Builder(name, scale), (SCENES | MECHANISMS)[name]
    build(scene)
    parts = ("dimensions", "steps", "sleep", "bodies", "joints", "actions", "expect")
    about = " ".join((build.__doc__ or "").split())
    return {"about": about, **{part: rounded(getattr(scene, part)) for part in parts}}


def rounded(value: Any) -> Any:
    """With four decimals, and no negative zero."""
    if isinstance(value, float):
        return round(value, 4) + 0.0
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    return [rounded(item) for item in value] if isinstance(value, list) else value
