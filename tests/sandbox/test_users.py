"""The same guarantees for a plain user, when the tests themselves run as root."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

import countercase
from countercase.sandbox import system

NOBODY = 65534
AS_NOBODY = {"user": NOBODY, "group": NOBODY, "extra_groups": [], "capture_output": True, "text": True}


def python_for_nobody(environment):
    """Root's own interpreter, or its libraries, may be in root's home."""
    for python in (sys.executable, system.python()):
        try:
            if (
                subprocess.run(
                    [python, "-c", "import pytest, countercase.cli.app"], env=environment, **AS_NOBODY
                ).returncode
                == 0
            ):
                return python
        except OSError:
            continue
    pytest.skip("a plain user cannot run this Python")


@pytest.mark.skipif(os.getuid() != 0, reason="the other tests already run as a plain user")
def test_conformance_as_a_plain_user():
    tests = Path(__file__).parent
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(Path(countercase.__file__).parent, f"{home}/countercase")
        shutil.copytree(tests.parent / "support", f"{home}/support")
        shutil.copy(tests / "test_conformance.py", home)
        subprocess.run(["chown", "-R", str(NOBODY), home], check=True)
        environment = {
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "HOME": home,
            "PYTHONPATH": f"{home}:{sysconfig.get_path('purelib')}",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        command = [
            python_for_nobody(environment),
            "-m",
            "pytest",
            "-q",
            f"--basetemp={home}/tmp",
            "test_conformance.py",
        ]
        result = subprocess.run(command, cwd=home, env=environment, timeout=600, **AS_NOBODY)
    assert result.returncode == 0, result.stdout[-5000:] + result.stderr
