"""Sweeps: every combination of some values in some scenes, here or on a cluster."""

from __future__ import annotations

import contextlib
import functools
import html
import itertools
import json
import math
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple, TypeAlias

from . import _native
from ._cluster import Cluster, Stopped
from ._errors import Error, InvalidError
from ._scene import Report, Scene, to_json
from ._types import Path, whole

MOST_RUNS = 1_000_000
MOST_JOBS = 1024
SHOWN_ROWS = 50

Row: TypeAlias = dict[str, Any]
Changes: TypeAlias = list[tuple[str, str]]


class Table(list[Row]):
    """A sweep's rows, each a dictionary. `pandas.DataFrame(table)` takes it as it is.

    The columns are `scene`, each path that was set, `result` ('passed', 'failed' or 'error'), `steps`, `step_seconds`,
    `hash`, and the value that decided each expectation. A run that broke off also has `error`.
    """

    @property
    def columns(self) -> list[str]:
        """The keys of all its rows."""
        return list(dict.fromkeys(key for row in self for key in row))

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Iterable[object]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

        columns = self.columns
        rows = "".join(line("td", (row.get(column, "") for column in columns)) for row in self[:SHOWN_ROWS])
        rest = f"<p>and {len(self) - SHOWN_ROWS:,} more rows</p>" if len(self) > SHOWN_ROWS else ""
        return f"<table><thead>{line('th', columns)}</thead><tbody>{rows}</tbody></table>{rest}"


class SweepInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped a sweep. `table` has the rows that were finished."""

    __module__ = "scruff"
    table: Table


class Job(NamedTuple):
    path: str
    load: Callable[[], Scene]
    changes: Changes


def sweep(
    scenes: Scene | Path | Sequence[Scene | Path],
    values: Mapping[str, Iterable[object]] | None = None,
    *,
    steps: int | None = None,
    jobs: int | None = None,
    ray: str | None = None,
    progress: bool = True,
) -> Table:
    """Runs each scene with every combination of `values`, the last varying fastest, and gives a row for each run.

    scenes: scenes, their files, or folders of those.
    values: for each path into a scene, what to try there. Text is read as the command's `--set` reads it.
    steps: where each run ends, in place of the scene's own.
    jobs: how many runs go at once; by default as many as fill the cores.
    ray: the address of a Ray cluster to run them on, or 'local' to start one on this machine.
    progress: whether to show a bar in a terminal or a notebook.
    """
    from tqdm.auto import tqdm

    axes = [[(path, value) for value in _texts(path, own)] for path, own in (values or {}).items()]
    sources = list(_sources(scenes))
    count = len(sources) * whole("the number of combinations", math.prod(map(len, axes)), 0, MOST_RUNS)
    steps = None if steps is None else whole("steps", steps, 0, 2**32 - 1)
    jobs = None if jobs is None else whole("jobs", jobs, 1, MOST_JOBS)

    rows: dict[int, Row] = {}
    try:
        with contextlib.ExitStack() as stack:
            cluster = None if ray is None else stack.enter_context(contextlib.closing(Cluster(ray)))
            bar = stack.enter_context(tqdm(total=count, unit="run", leave=False, disable=None if progress else True))
            room = min(2 * cluster.cores or 2, MOST_JOBS) if cluster else os.cpu_count() or 1
            _perform(_jobs(sources, axes), Runs(cluster, steps), jobs or room, rows, bar.update)
    except KeyboardInterrupt:
        interruption = SweepInterrupted(f"{len(rows)} of {count} runs finished: this exception's `table` has them")
        interruption.table = Table(rows[index] for index in sorted(rows))
        raise interruption from None
    return Table(rows[index] for index in range(count))


def _texts(path: str, values: Iterable[object]) -> list[str]:
    if isinstance(values, str):
        return _native.Scene.expand(f"{path}={values}")
    if not isinstance(values, Iterable):
        raise TypeError(f"`values` must list what to try at {path!r}, but has {values!r}")
    texts = [to_json(path, value) for value in itertools.islice(values, MOST_RUNS + 1)]
    if not texts:
        raise InvalidError(f"`values` has nothing to try at {path!r}")
    return texts


def _sources(scenes: Scene | Path | Sequence[Scene | Path]) -> Iterator[Scene | str]:
    for scene in [scenes] if isinstance(scenes, Scene | str | os.PathLike) else scenes:
        yield from [scene] if isinstance(scene, Scene) else map(str, _native.Scene.search([scene]))


def _jobs(sources: list[Scene | str], axes: list[Changes]) -> Iterator[Job]:
    def load(source: Scene | str) -> Scene:
        return source if isinstance(source, Scene) else Scene.load(source)

    for source in sources:
        path, loaded = (
            source if isinstance(source, str) else source.path,
            functools.cache(functools.partial(load, source)),
        )
        yield from (Job(path, loaded, list(changes)) for changes in itertools.product(*axes))


def _perform(jobs: Iterator[Job], runs: Runs, workers: int, rows: dict[int, Row], tick: Callable[[], object]) -> None:
    """Each row goes into `rows` as soon as it is finished, whatever interrupts this thread."""

    def work(index: int, job: Job) -> None:
        rows[index] = runs.row(job)

    numbered, running = enumerate(jobs), set[Future[None]]()
    with ThreadPoolExecutor(workers) as pool:
        try:
            while running := running | {
                pool.submit(work, *job) for job in itertools.islice(numbered, 2 * workers - len(running))
            }:
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                for future in finished:
                    future.result()
                    tick()
        finally:
            runs.stop.set()


class Runs:
    """Does one sweep's jobs, from many threads."""

    def __init__(self, cluster: Cluster | None, steps: int | None) -> None:
        self.stop = threading.Event()
        self._cluster, self._steps, self._packing = cluster, steps, threading.Lock()
        self._shared = functools.lru_cache(16)(lambda scene, files: cluster and cluster.share(scene._core.pack(files)))

    def row(self, job: Job) -> Row:
        self._poll()
        row: Row = {"scene": job.path, **{path: _parsed(value) for path, value in job.changes}}
        try:
            report = self._run(job.load(), job.changes)
        except (Error, OSError) as error:
            return {**row, "result": "error", "error": str(error)}
        row["result"] = "error" if report.error else "passed" if report.passed else "failed"
        row.update(steps=report.steps, step_seconds=report.step_seconds, hash=f"{report.state_hash:016x}")
        row.update({"error": report.error} if report.error else {})
        for check in report.checks:
            titles = itertools.chain([check.name], (f"{check.name} ({count})" for count in itertools.count(2)))
            row[next(title for title in titles if title not in row and title != "error")] = _parsed(check.seen)
        return row

    def _run(self, scene: Scene, changes: Changes) -> Report:
        if self._cluster is None:
            return _run(scene._core, changes, self._steps, self._poll)
        files = tuple(scene._core.vary(changes).files())
        with self._packing:
            pack = self._shared(scene, files)
        return self._cluster.call(_run, pack, changes, self._steps, cores=1, is_stopping=self.stop.is_set)

    def _poll(self) -> None:
        if self.stop.is_set():
            raise Stopped


def _run(scene: _native.Scene, changes: Changes, steps: int | None, poll: Callable[[], object] = tuple) -> Report:
    return Scene._around(scene.vary(changes))._run(poll, steps=steps, threads=1)


def _parsed(text: str | None) -> object:
    """JSON, or else a bare word."""
    try:
        return text and json.loads(text)
    except ValueError:
        return text
