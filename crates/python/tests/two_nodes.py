"""For `test_cluster.py`: sweeps a scene on two nodes, and kills one of their workers in the middle of a run.

The workers do not see the scene's folder: only this process moves into it, once they have started.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time

import scruff
from scruff import _local_ray

if subprocess.check_output(["ip", "-oneline", "link", "show", "up"]).count(b"\n") != 1:
    sys.exit("run this only in a network namespace that has nothing but loopback")
killed = []


def busy_workers(node):
    """The children of the node's raylet whose titles say that they are in a run."""
    raylet = node.all_processes["raylet"][0].process.pid
    for process in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{process}/cmdline") as title, open(f"/proc/{process}/stat") as stat:
                if "ray::_on_worker" in title.read() and int(stat.read().rpartition(")")[2].split()[1]) == raylet:
                    yield int(process)
        except OSError:
            pass


def kill_one(node):
    while not (workers := list(busy_workers(node))):
        time.sleep(0.01)
    os.kill(workers[0], signal.SIGKILL)
    killed.append(workers[0])


with _local_ray.started() as head, _local_ray.node(head.gcs_address, cores=2) as second:
    os.chdir(sys.argv[1])
    threading.Thread(target=kill_one, args=[second], daemon=True).start()
    table = scruff.sweep("scene.json", json.loads(sys.argv[2]), ray=head.gcs_address, progress=False)
print(json.dumps([table, len(killed)]))
