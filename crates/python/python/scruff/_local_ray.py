"""Ray on this machine alone: on loopback, behind a token, and silent.

`ray.init()` will not do. It binds every interface, finds its own address by way of a public DNS server, and starts a
process that probes cloud metadata addresses even with usage statistics off. No public option stops all of that, so
this starts a node through Ray's private classes, and refuses versions of them that have not been checked.
"""

from __future__ import annotations

import contextlib
import os
import secrets
import types
from collections.abc import Iterator
from typing import Any
from unittest import mock

CHECKED_VERSION = "2.61."
LOOPBACK = "127.0.0.1"


@contextlib.contextmanager
def started() -> Iterator[Any]:
    """A head node. Until it is stopped, this process has the environment that goes with it."""
    # Others of Ray's variables name servers to use.
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith("RAY_") or name == "RAY_TMPDIR"
    }
    environment.update(
        # Despite its name, this keeps every part of Ray to loopback on Linux too.
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
        RAY_USAGE_STATS_ENABLED="0",
        RAY_enable_metrics_collection="0",
        # Without a token, any user of this machine could run code as this one.
        RAY_AUTH_MODE="token",
        RAY_AUTH_TOKEN=secrets.token_hex(32),
    )
    # Importing it contacts nothing.
    import ray
    from ray._private import ray_constants

    if not ray.__version__.startswith(CHECKED_VERSION):
        raise RuntimeError(
            f"only Ray {CHECKED_VERSION}x is known to stay on this machine, and this is {ray.__version__}"
        )
    if ray.is_initialized():
        raise RuntimeError("this program is connected to a cluster already: say 'auto' to use that")
    with contextlib.ExitStack() as stack:
        stack.callback(_read_environment_again)
        stack.enter_context(mock.patch.dict(os.environ, environment, clear=True))
        for name in ("ENABLE_RAY_CLUSTER", "RAY_ENABLE_UV_RUN_RUNTIME_ENV"):
            stack.enter_context(mock.patch.object(ray_constants, name, False))
        _read_environment_again()
        yield stack.enter_context(node())


def _read_environment_again() -> None:
    from ray._raylet import AuthenticationTokenLoader, Config

    AuthenticationTokenLoader.instance().reset_cache()
    Config.initialize("")


@contextlib.contextmanager
def node(head: str | None = None, cores: int | None = None) -> Iterator[Any]:
    """A node that joins the one at `head`, or else is the head. Call it only within `started`."""
    from ray._private.node import Node
    from ray._private.parameter import RayParams

    # The API server is the process that probes, and no run needs it.
    quiet = types.new_class("QuietNode", (Node,), {}, lambda body: body.update(start_api_server=lambda *_, **__: None))
    parameters = RayParams(
        gcs_address=head,
        node_ip_address=LOOPBACK,
        num_cpus=cores,
        num_gpus=0,
        # If it found a TPU, it would ask a metadata server about that.
        resources={"TPU": 0},
        no_monitor=True,
        include_dashboard=False,
        include_log_monitor=False,
        webui=LOOPBACK,
    )
    own = quiet(parameters, head=head is None, shutdown_at_exit=False, spawn_reaper=True)
    try:
        yield own
    finally:
        own.kill_all_processes(check_alive=False, allow_graceful=True, wait=True)
