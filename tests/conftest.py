import os
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache_and_no_model(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(
            "COUNTERCASE_CACHE", os.environ.get("COUNTERCASE_TEST_CACHE") or str(tmp_path_factory.mktemp("cache"))
        )
        # Which other interpreters a machine has must not change a test's result.
        patch.setenv("COUNTERCASE_PYTHONS", "")
        for name in ("COUNTERCASE_MODEL", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def runner(own_cache_and_no_model):
    from countercase.judging.runner import Runner

    with Runner() as shared:
        yield shared


@pytest.fixture
def cli():
    def call(*words, cwd=None, timeout=180, **settings):
        command = [sys.executable, "-m", "countercase", *map(str, words)]
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=timeout, **settings)

    return call
