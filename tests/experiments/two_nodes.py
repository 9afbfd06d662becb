"""Runs `bench` on a two-node Ray cluster and kills one node midway. Only for a namespace that has just loopback."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

from ray.cluster_utils import Cluster
from support import datasets

assert [name for _, name in socket.if_nameindex()] == ["lo"]
folder = Path(sys.argv[1])
small = {"num_cpus": 1, "object_store_memory": 80 << 20}
cluster = Cluster()
cluster.add_node(include_dashboard=False, **small)
doomed = cluster.add_node(**small)

# The packages are at `data` only in the driver's own mount namespace, so the nodes cannot open their tests.
bench = f"{sys.executable} -m countercase bench select data --out run --method samples --time-limit 2 --json"
driver = subprocess.Popen(
    ["unshare", "--mount", "sh", "-c", f"mount --bind packages data && exec {bench} --ray {cluster.address}"],
    cwd=folder,
    stdout=subprocess.PIPE,
)
while len(datasets.finished(folder / "run")) < 8 and driver.poll() is None:
    time.sleep(0.01)
cluster.remove_node(doomed, allow_graceful=False)
at_the_kill = len(datasets.finished(folder / "run"))
result = json.loads(driver.communicate()[0])
(folder / "outcome.json").write_text(json.dumps({"at_the_kill": at_the_kill, "result": result}))
