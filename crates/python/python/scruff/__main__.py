"""The `scruff` command. It is the Rust one, which here can also reach a Ray cluster."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable

from . import _native
from ._cluster import Cluster, Stopped


class CommandCluster:
    """What the command calls for `--ray`."""

    def connect(self, address: str) -> int:
        # Ray prints its warnings, and the command's standard output may carry a table.
        sys.stdout = sys.stderr
        self._cluster = Cluster(address)
        _leave_signals_to_the_command()
        return self._cluster.cores

    def share(self, pack: bytes) -> object:
        return self._cluster.share(pack)

    def call(self, pack: object, order: bytes, cores: int, is_stopping: Callable[[], bool]) -> bytes | None:
        try:
            return self._cluster.call(_native.work, pack, order, cores=cores, is_stopping=is_stopping)
        except Stopped:
            return None

    def close(self) -> None:
        self._cluster.close()


def _leave_signals_to_the_command() -> None:
    """Python's handlers, and Ray's, would wait for Python code to run."""
    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)


def main() -> int:
    """Does what the command line says, and gives the exit status."""
    _leave_signals_to_the_command()
    return _native.main(["scruff", *sys.argv[1:]], CommandCluster())


if __name__ == "__main__":
    sys.exit(main())
