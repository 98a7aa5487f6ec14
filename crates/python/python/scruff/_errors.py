"""The exceptions. A call that raises one has changed nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._scene import Report


class Error(Exception):
    """The base of scruff's own exceptions. An argument of the wrong type gets a plain `TypeError`."""

    __module__ = "scruff"


class InvalidError(Error, ValueError):
    """An argument is out of range or of the wrong length, or the world cannot do what was asked."""

    __module__ = "scruff"


class MissingError(Error, LookupError):
    """A thing has been removed, or nothing has this name."""

    __module__ = "scruff"


class BusyError(Error, RuntimeError):
    """A listener tried to step or restore its world, or a pre listener to change it."""

    __module__ = "scruff"


class FileError(Error, ValueError):
    """A scene, model, mesh or saved world is at fault. A file that cannot be read gets an `OSError`."""

    __module__ = "scruff"


class ClusterError(Error, RuntimeError):
    """Ray is not installed, cannot be reached, or has lost a run for good."""

    __module__ = "scruff"


class UnmetError(Error, AssertionError):
    """A scene's run did not go as it expects. `report` tells how it went."""

    __module__ = "scruff"
    report: Report
