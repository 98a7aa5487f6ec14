"""Builds the programs that race, and runs them."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()

# The C flags are those of a CMake Release build: the -sys crates leave NDEBUG unset, and so the assertions on.
C_FLAGS = "-O3 -DNDEBUG -march=native"
NATIVE = {"CARGO_ENCODED_RUSTFLAGS": "-C\x1ftarget-cpu=native", "CFLAGS": C_FLAGS, "CXXFLAGS": C_FLAGS}
# Even when empty, this takes precedence over RUSTFLAGS and over every Cargo config file.
PLAIN = {"CARGO_ENCODED_RUSTFLAGS": ""}
# Cargo's dev profile for the probe, and the manual's settings for all that it depends on.
USER_DEBUG = [
    "profile.user-debug.inherits='dev'",
    "profile.user-debug.opt-level=3",
    "profile.user-debug.incremental=false",
    "profile.user-debug.debug=false",
    "profile.user-debug.package.scruff-benches.opt-level=0",
]


class RaceError(Exception):
    """The race cannot go on."""


def build_scruff() -> Path:
    cargo(["--release", "--target-dir", TARGET], PLAIN)
    return executable(TARGET / "release" / "scruff")


def build_peers() -> Path:
    manifest, target = ROOT / "benches" / "peers" / "Cargo.toml", TARGET / "peers"
    flags = NATIVE | ({"CXX": compiler} if (compiler := os.environ.get("CXX") or find_clang()) else {})
    cargo(["--release", "--features", "scenes", "--manifest-path", manifest, "--target-dir", target], flags)
    return executable(target / "release" / "peers")


def find_clang() -> str | None:
    """The compiler for Jolt. Debian's packages put a version in its name."""
    return next(filter(shutil.which, ["clang++", *(f"clang++-{version}" for version in range(30, 15, -1))]), None)


def build_debug_probe() -> Path:
    profile = ["--profile", "user-debug", *(f"--config={setting}" for setting in USER_DEBUG)]
    cargo([*profile, "--package", "scruff-benches", "--bin", "probe", "--target-dir", TARGET], PLAIN)
    return executable(TARGET / "user-debug" / "probe")


def executable(path: Path) -> Path:
    return path.with_suffix(".exe") if os.name == "nt" else path


def cargo(arguments: Sequence[str | Path], flags: dict[str, str]) -> None:
    environment = {key: value for key, value in os.environ.items() if not key.startswith("CARGO_PROFILE_")} | flags
    command = ["cargo", "build", *map(str, arguments)]
    if subprocess.run(command, cwd=ROOT, env=environment, stdout=sys.stderr, check=False).returncode:
        raise RaceError(f"`{shlex.join(command)}` failed")


def run(arguments: Sequence[object], statuses: Sequence[int] = (0,)) -> subprocess.CompletedProcess[str]:
    """Runs a program, which must end with one of `statuses`."""
    command = [str(argument) for argument in arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in statuses:
        raise RaceError(f"`{shlex.join(command)}` ended with status {done.returncode}:\n{done.stderr.strip()}")
    return done
