"""The wheel holds all that the product reads, and works away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site packagés")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


def test_every_file_of_the_package_ships(installed):
    shipped = files_in(installed / "countercase")
    assert shipped == files_in(ROOT / "src/countercase")
    assert {"harness.h", "languages.toml", "verifier.j2", "base.html", "statement.md"} <= {f.name for f in shipped}


def test_the_shipped_example_is_broken_by_the_shipped_code(installed, cli):
    settings = {"cwd": installed / "countercase/examples/best-stretch", "env": os.environ | {"PYTHONPATH": installed}}
    home = subprocess.check_output([sys.executable, "-c", "import countercase as c; print(c.__file__)"], **settings)
    assert Path(os.fsdecode(home.strip())).is_relative_to(installed)
    result = cli("hack", ".", "candidate.py", "--ref", "slow.py", "--budget", 60, "--json", **settings)
    assert result.returncode == 1, result.stderr
    assert json.loads(result.stdout)["status"] == "broken"
