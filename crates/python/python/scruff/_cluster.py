"""Runs on a Ray cluster. Ray does all the scheduling, and runs again what a lost worker was doing."""

from __future__ import annotations

import contextlib
import functools
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

from . import _local_ray, _native
from ._errors import ClusterError

T = TypeVar("T")

# A run that ends this many workers in a row is taken to be the cause, as by needing too much memory.
RETRIES = 10
POLLING_SECONDS = 0.2


class Stopped(Exception):
    """A run was given up, since its sweep is over."""


class Cluster:
    """The cluster at `address`, or with 'local' a new one. A connection that the program has made already is kept."""

    def __init__(self, address: str) -> None:
        if not isinstance(address, str):
            raise TypeError(f"`ray` must be an address or 'local', but is {address!r}")
        with contextlib.ExitStack() as stack:
            try:
                self._ray = self._join(address, stack)
            except ModuleNotFoundError as error:
                raise ClusterError(f"a cluster needs Ray: install `scruff-physics[ray]` ({error})") from error
            except Exception as error:
                raise ClusterError(f"cannot use Ray at {address!r}: {error}") from error
            self._leave = stack.pop_all()
        sizes = [int(node["Resources"].get("CPU", 0)) for node in self._ray.nodes() if node["Alive"]]
        self.cores, self._most_cores = sum(sizes), max([1, *sizes])
        self._task = self._ray.remote(max_retries=RETRIES)(_on_worker)

    @staticmethod
    def _join(address: str, stack: contextlib.ExitStack) -> Any:
        if address == "local":
            address = stack.enter_context(_local_ray.started()).gcs_address
        import ray

        if not ray.is_initialized():
            stack.callback(ray.shutdown)
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        elif address not in ("auto", ray.get_runtime_context().gcs_address):
            raise RuntimeError("this program is connected to another cluster: say 'auto' to use that")
        return ray

    def share(self, pack: bytes) -> object:
        """Puts a packed scene where every worker can get it."""
        return self._ray.put(pack)

    def call(
        self, function: Callable[..., T], pack: object, *arguments: object, cores: int, is_stopping: Callable[[], bool]
    ) -> T:
        """Has a worker call `function` with the scene in `pack` and the other arguments, and waits for that."""
        ray, cores = self._ray, min(cores, self._most_cores)
        task = self._task if cores == 1 else self._task.options(num_cpus=cores)
        try:
            result = task.remote(function, pack, *arguments)
            while not ray.wait([result], timeout=POLLING_SECONDS)[0]:
                if is_stopping():
                    ray.cancel(result, force=True)
                    raise Stopped
            return cast(T, ray.get(result))
        except ray.exceptions.RayTaskError as error:
            raise ClusterError(f"on the cluster: {error.cause}") from error
        except ray.exceptions.RayError as error:
            raise ClusterError(f"the cluster lost this run: {error}") from error

    def close(self) -> None:
        self._leave.close()


# A scene keeps the meshes that it has read and decomposed, for its next variant.
_unpacked = functools.lru_cache(4)(_native.Scene.unpack)


def _on_worker(function: Callable[..., T], pack: bytes, *arguments: object) -> T:
    return function(_unpacked(pack), *arguments)
