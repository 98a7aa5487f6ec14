"""A fast, deterministic 2D and 3D rigid-body physics engine.

Start with `World`. `Model` reads robots, `Batch` steps many worlds at once, `Scene` and `sweep` run scene files, and
`scruff.gym` has Gymnasium environments.
"""

import os as _os

from . import _native
from ._batch import Batch, Observation
from ._body import Body
from ._character import Character, Ground, Movement
from ._display import Picture, Recorder, Replay
from ._errors import BusyError, ClusterError, Error, FileError, InvalidError, MissingError, UnmetError
from ._events import Arbiter, ContactPoint, Event, Pre, Selector, StatusEvent
from ._grouping import Compound, Group
from ._joint import Joint
from ._joint_defs import (
    Distance,
    Drive,
    FilterJoint,
    Gear,
    GenericJoint,
    JointDef,
    Mimic,
    Prismatic,
    Pulley,
    Revolute,
    Spherical,
    Target,
    Weld,
    WheelJoint,
)
from ._listening import Listener, Progress
from ._model import Instance, Model, ModelOptions
from ._queries import Hit, Nearest, QueryFilter, Separation
from ._scene import Check, Report, Scene, Simulation
from ._shape import Shape
from ._shape_defs import (
    Ball,
    Box,
    Capsule,
    Chain,
    Cone,
    Convex,
    Cylinder,
    Ellipsoid,
    Filter,
    Fluid,
    HalfSpace,
    Heightfield,
    Mesh,
    Pieces,
    Polygon,
    ShapeDef,
)
from ._sweep import SweepInterrupted, Table, sweep
from ._types import Pose, axis_angle
from ._vehicle import Axle, Controls, Engine, Gearbox, Tyre, Vehicle, Wheel, WheelContact, WheelState
from ._world import Push, Settings, Snapshot, World

# By module.
# fmt: off
__all__ = [
    "Batch", "Observation",
    "Body",
    "Character", "Ground", "Movement",
    "Picture", "Recorder", "Replay",
    "BusyError", "ClusterError", "Error", "FileError", "InvalidError", "MissingError", "UnmetError",
    "Arbiter", "ContactPoint", "Event", "Pre", "Selector", "StatusEvent",
    "Compound", "Group",
    "Joint",
    "Distance", "Drive", "FilterJoint", "Gear", "GenericJoint", "JointDef", "Mimic", "Prismatic", "Pulley", "Revolute",
    "Spherical", "Target", "Weld", "WheelJoint",
    "Listener", "Progress",
    "Instance", "Model", "ModelOptions",
    "Hit", "Nearest", "QueryFilter", "Separation",
    "Check", "Report", "Scene", "Simulation",
    "Shape",
    "Ball", "Box", "Capsule", "Chain", "Cone", "Convex", "Cylinder", "Ellipsoid", "Filter", "Fluid", "HalfSpace",
    "Heightfield", "Mesh", "Pieces", "Polygon", "ShapeDef",
    "SweepInterrupted", "Table", "sweep",
    "Pose", "axis_angle",
    "Axle", "Controls", "Engine", "Gearbox", "Tyre", "Vehicle", "Wheel", "WheelContact", "WheelState",
    "Push", "Settings", "Snapshot", "World",
]
# fmt: on
__version__ = _native.VERSION

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_native.note_fork)
