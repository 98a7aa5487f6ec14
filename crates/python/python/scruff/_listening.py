"""The part of `World` that keeps listeners, and tells them of each step."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import _native
from ._errors import BusyError
from ._events import Answer, Event, Phase, Pre, Selection, Status, StatusEvent
from ._handle import Caller, keywords
from ._types import STEP, Brief, Interaction, whole

_numbers = itertools.count()


@dataclass(frozen=True, repr=False)
class Progress(Brief):
    """What came of some steps.

    `set_aside` lists the bodies whose numbers ceased to be finite, each of which is now static where it last was.
    `speed_limits` counts how often a body was slowed to the world's greatest speed or spin.
    `pairs_rationed` says that so many shapes overlapped, as thousands at one point do, that not all of them met.
    """

    steps: int
    speed_limits: int
    set_aside: list[Any]
    pairs_rationed: bool


class Listener:
    """A callback that a world calls."""

    def __init__(self, world: Listening, sort: str, callback: Callable[[Any], object], terms: dict[str, Any]) -> None:
        self._world, self._sort, self._terms = world, sort, terms
        self.callback = callback

    def _join(self) -> None:
        world, self._number = self._world, next(_numbers)
        self._id = world._core.change(world, "listener", self._number, self._sort, self._terms)
        world._listeners[self._number] = self

    def remove(self) -> None:
        """It hears nothing more, not even the rest of this step's events."""
        world = self._world
        if world._listeners.get(self._number) is self:
            world._core.change(world, "listener", self._id, "remove", {})
            del world._listeners[self._number]

    def __repr__(self) -> str:
        heard = self._terms.get("phase") or self._terms.get("status") or "pre"
        return f"<Listener {heard} {getattr(self.callback, '__qualname__', self.callback)}>"


class Listening(Caller):
    """See `World`."""

    __slots__ = ("_core", "_is_telling", "_listeners", "_news")

    def _adopt(self, core: _native.Core) -> None:
        self._core = core
        self._listeners: dict[int, Listener] = {}
        self._news: deque[tuple[int, Event | StatusEvent]] = deque()
        self._is_telling = False

    def listen(
        self,
        phase: Phase,
        callback: Callable[[Event], object],
        *,
        interaction: Interaction | None = None,
        between: tuple[Selection, Selection] = ("body", "body"),
        while_asleep: bool = False,
        precedence: int = 0,
    ) -> Listener:
        """Has `callback` hear of interactions after each step: sensor, then fluid, then collision.

        'begin' comes once, however many shapes touch, 'hit' for each impact, 'ongoing' in each step until the two
        sleep, and 'end' when they part. `between` selects the two sides by their tags. Listeners of one event are
        called by rising `precedence`, and then by age.

        The callback may change the world. If it raises, the others are still called, and then `step` raises.
        """
        return self._listen("listen", **keywords(locals()))

    def listen_status(
        self,
        status: Status,
        callback: Callable[[StatusEvent], object],
        *,
        of: Selection = ("body", "joint"),
        precedence: int = 0,
    ) -> Listener:
        """Has `callback` hear of joints that 'break', or of what goes to 'sleep' or comes to 'wake'."""
        return self._listen("listen_status", **keywords(locals()))

    def listen_pre(
        self,
        callback: Callable[[Pre], Answer | None],
        *,
        interaction: Interaction | None = None,
        between: tuple[Selection, Selection] = ("body", "body"),
        pure: bool = False,
        precedence: int = 0,
    ) -> Listener:
        """Has `callback` asked, before they are solved, whether two things are to act on each other.

        It may read the world, but not change it. 'accept' and 'ignore' last until the two part. 'accept_once',
        'ignore_once' and `None` last one step, and keep them awake unless the listener is `pure`.
        """
        return self._listen("listen_pre", **keywords(locals()))

    def _listen(self, sort: str, callback: Callable[[Any], object], **terms: object) -> Listener:
        if not callable(callback):
            raise TypeError(f"`callback` must be a function, but is {callback!r}")
        listener = Listener(self, sort, callback, terms)
        listener._join()
        return listener

    def _ask(self, number: int, pre: Pre) -> object:
        return self._listeners[number].callback(pre)

    def _tell(self) -> None:
        """Calls every listener that has news, and then raises the first exception."""
        raised: BaseException | None = None
        try:
            self._is_telling = True
            while self._news:
                number, event = self._news.popleft()
                try:
                    if listener := self._listeners.get(number):
                        listener.callback(event)
                except BaseException as exception:
                    raised = exception if raised is None else raised
        finally:
            self._is_telling = False
        if raised is not None:
            raise raised

    def _refuse_in_listener(self, call: str) -> None:
        if self._is_telling:
            raise BusyError(f"`{call}` cannot be called from inside a listener")

    def _step(self, sort: str, steps: int, dt: float = STEP) -> Progress:
        self._refuse_in_listener("step")
        steps, taken, speed_limits, set_aside, rationed = whole("steps", steps, 0, 2**63), 0, 0, [], False
        while taken < steps:
            try:
                some = self._core.change(self, sort, 0, "step", {"dt": dt, "steps": steps - taken})
            finally:
                if self._news:
                    self._tell()
            taken, speed_limits = taken + some.steps, speed_limits + some.speed_limits
            set_aside += some.set_aside
            rationed |= some.pairs_rationed
        return Progress(taken, speed_limits, set_aside, rationed)
