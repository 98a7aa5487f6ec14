"""Ray is started only in a network namespace that has nothing but loopback."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest

import scruff
from conftest import SCENES, cube_obj
from test_scenes import column, rust_command

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has network namespaces")

ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
COMMAND = [sys.executable, "-m", "scruff"]


def isolated(*command, **keywords):
    return subprocess.run([*ISOLATED, *map(str, command)], capture_output=True, text=True, timeout=400, **keywords)


def test_a_local_cluster_gives_the_same_rows_and_files_and_tries_no_other_address(tmp_path):
    def arguments(name):
        outputs = ["--csv", tmp_path / f"{name}.csv", "--save", tmp_path / name / "{}.bin"]
        return ["run", SCENES, "--set", "substeps=2,4,none", "--steps", "30", *outputs]

    here = rust_command(*arguments("here"))
    watch = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=bind,connect,sendto,sendmsg,sendmmsg",
        "-o",
        tmp_path / "calls",
    ]
    there = isolated(*watch, *COMMAND, *arguments("there"), "--ray", "local")
    assert there.returncode == here.returncode == 2 and there.stderr == here.stderr
    for name in ("scene", "substeps", "result", "hash"):
        assert column(tmp_path / "there.csv", name) == column(tmp_path / "here.csv", name)
    saves = [{path.name: path.read_bytes() for path in (tmp_path / name).iterdir()} for name in ("here", "there")]
    assert saves[0] == saves[1] and len(saves[0]) == 2 * len(os.listdir(SCENES))

    calls = (tmp_path / "calls").read_text()
    addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]*)"', calls))
    assert "127.0.0.1" in addresses and addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert "port=htons(53)" not in calls


def test_two_nodes_lose_no_row_when_a_worker_is_killed(tmp_path):
    for name, size in (("small.obj", 1), ("large.obj", 2)):
        (tmp_path / name).write_text(cube_obj(size))
    floor = {"type": "static", "shapes": [{"type": "halfspace", "normal": [0, 1, 0]}]}
    cube = {"position": [0, 2, 0], "shapes": [{"type": "mesh", "file": "small.obj"}]}
    (tmp_path / "scene.json").write_text(
        json.dumps({"dimensions": 3, "sleep": False, "steps": 60000, "bodies": [floor, cube]})
    )
    values = {"bodies.1.shapes.0.file": ["small.obj", "large.obj"], "bodies.1.position.x": [0, 1, 2, 3]}

    ran = isolated(
        sys.executable, os.path.join(os.path.dirname(__file__), "two_nodes.py"), tmp_path, json.dumps(values)
    )
    assert ran.returncode == 0, ran.stderr
    table, killed = json.loads(ran.stdout.splitlines()[-1])
    assert killed == 1
    alone = scruff.sweep(tmp_path / "scene.json", values)
    assert [(row["result"], row.get("hash")) for row in table] == [("passed", row["hash"]) for row in alone]


def test_an_interrupted_sweep_keeps_its_finished_rows_and_leaves_no_process(tmp_path):
    # With more jobs, the endless runs might take every core before the short ones.
    settings = ["--jobs", "2", "--set", "sleep=false", "--set", "expect=[]", "--set", "steps=1,2,10000000,10000000"]
    arguments = ["run", SCENES / "harbour.json", *settings, "--csv", tmp_path / "out.csv", "--ray", "local"]
    with subprocess.Popen([*ISOLATED, *COMMAND, *arguments], stdout=subprocess.PIPE, start_new_session=True) as run:
        try:
            assert run.stdout.readline().startswith(b"ok") and run.stdout.readline().startswith(b"ok")
            network = os.readlink(f"/proc/{run.pid}/ns/net")
            assert len(processes_in(network)) > 3
            os.killpg(run.pid, signal.SIGINT)
            assert run.wait(60) == -signal.SIGINT
        finally:
            run.kill()
    assert column(tmp_path / "out.csv", "steps") == ["1", "2"]
    deadline = time.monotonic() + 60
    while processes_in(network):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def processes_in(network):
    def is_in(process):
        try:
            return os.readlink(f"/proc/{process}/ns/net") == network
        except OSError:
            return False

    return list(filter(is_in, filter(str.isdigit, os.listdir("/proc"))))


def test_the_rust_command_says_where_to_get_ray():
    ran = rust_command("run", "raft.json", "--ray", "local")
    assert ran.returncode == 2 and "scruff-physics[ray]" in ran.stderr


def test_a_missing_ray_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(scruff.ClusterError, match=r"scruff-physics\[ray\]"):
        scruff.sweep(SCENES, ray="local")
