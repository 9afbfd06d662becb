"""Runs that lose their process, or a node, still end with each item once."""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from support import datasets

# Everything that Ray starts ends with the PID namespace, and nothing that it tries can leave the network one.
ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]
WITH_LOOPBACK = [*ISOLATED, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def test_a_run_killed_at_random_points_has_each_item_once(tmp_path, cli):
    data, run, dice = datasets.many(tmp_path / "data.jsonl", 50), tmp_path / "run", random.Random(0)
    words = ["bench", "select", data, "--out", run, "--method", "samples", "--parallel", "3"]
    survivors = []
    for _ in range(3):
        wanted = len(survivors) + dice.randint(1, 8)
        with subprocess.Popen([sys.executable, "-m", "countercase", *words], stdout=subprocess.DEVNULL) as process:
            while len(datasets.finished(run)) < wanted and process.poll() is None:
                time.sleep(0.002)
            time.sleep(dice.random() / 100)
            process.kill()
        assert datasets.finished(run)[: len(survivors)] == survivors
        survivors = datasets.finished(run)
    assert 3 <= len(survivors) < 50
    with (run / "records.jsonl").open("a") as records:
        records.write('{"item": "torn in the midd')

    assert cli(*words).returncode == 0
    assert datasets.finished(run)[: len(survivors)] == survivors
    assert sorted(datasets.finished(run)) == sorted(f"largest-{number}" for number in range(50))


def test_a_ray_run_outlives_a_node(tmp_path):
    pytest.importorskip("ray")
    if not shutil.which("unshare") or subprocess.run([*WITH_LOOPBACK, "true"], capture_output=True).returncode:
        pytest.skip("Ray is started only in a network namespace, which needs unshare, ip and user namespaces")
    for number in range(40):
        datasets.package(tmp_path / "packages" / str(number))
    (tmp_path / "data").mkdir()
    script = Path(__file__).with_name("two_nodes.py")
    with tempfile.TemporaryDirectory() as short:  # Ray's sockets need a short path.
        environment = os.environ | {
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_TMPDIR": short,
            "HOME": short,
            "PYTHONPATH": str(script.parents[1]),
        }
        environment |= {"RAY_health_check_period_ms": "500", "RAY_health_check_initial_delay_ms": "0"}
        command = [*WITH_LOOPBACK, sys.executable, script, tmp_path]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    outcome = json.loads((tmp_path / "outcome.json").read_text())
    assert 8 <= outcome["at_the_kill"] < 40
    assert outcome["result"]["failures"] == []
    assert sorted(datasets.finished(tmp_path / "run"), key=int) == [str(number) for number in range(40)]
