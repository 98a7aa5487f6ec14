"""What bodies, shapes, joints and the rest have in common: each is only a world and an id."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

import numpy as np

from ._errors import MissingError
from ._types import brief

if TYPE_CHECKING:
    from ._world import World

T = TypeVar("T")
Given = TypeVar("Given")


class Caller:
    """Something whose properties and methods are calls to the engine."""

    __slots__ = ()

    def _read(self, name: str, /, **arguments: object) -> Any:
        raise NotImplementedError

    def _change(self, name: str, /, **arguments: object) -> Any:
        raise NotImplementedError


class Reading(Generic[T]):
    """A property that is read from the engine."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, caller: None, owner: type) -> Self: ...
    @overload
    def __get__(self, caller: Caller, owner: type) -> T: ...
    def __get__(self, caller: Caller | None, owner: type) -> Any:
        if caller is None:
            return self
        value = caller._read(self._name)
        if isinstance(value, np.ndarray):
            # It is a copy, so `body.position[0] = 1` must fail rather than do nothing.
            value.setflags(write=False)
        return value


class Setting(Reading[T], Generic[T, Given]):
    """A property that can be set too."""

    def __set__(self, caller: Caller, value: Given) -> None:
        caller._change(self._name, **{self._name: value})


class Handle(Caller):
    """A thing in a world. Once that is removed, using it raises `MissingError`.

    `id` names it in every fork, copy and snapshot of `world`: see `World.find`.
    """

    __slots__ = ("id", "world")
    _sort: ClassVar[str]
    # The properties that its `repr` shows.
    _shown: ClassVar[tuple[str, ...]] = ()

    def __init__(self, world: World, id: int) -> None:
        self.world = world
        self.id = id

    def _read(self, name: str, /, **arguments: object) -> Any:
        return self.world._core.read(self.world, self._sort, self.id, name, arguments)

    def _change(self, name: str, /, **arguments: object) -> Any:
        return self.world._core.change(self.world, self._sort, self.id, name, arguments)

    @property
    def exists(self) -> bool:
        """Whether it is still in its world."""
        try:
            self._read("id")
        except MissingError:
            return False
        return True

    def remove(self) -> bool:
        """Takes it out of its world, with all that it holds, and says whether it was there."""
        return bool(self._change("remove"))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.world is self.world and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.world, self.id)

    def __repr__(self) -> str:
        shown = [f"{name}={brief(getattr(self, name))}" for name in self._shown] if self.exists else ["removed"]
        return f"<{' '.join([type(self).__name__, f'#{self.id & 0xFFFFFFFF}', *shown])}>"


def keywords(variables: dict[str, Any]) -> dict[str, Any]:
    """A method's `locals()`, without `self`."""
    return {name: value for name, value in variables.items() if name != "self"}
