"""The hint for a missing extra fits the way in which countercase was installed."""

import sys

import pytest

from countercase import extras


@pytest.fixture
def hint(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(extras, "_source", lambda: ("file:///my clone", False))
    monkeypatch.setattr(extras, "missing_modules", lambda name: [] if name == "data" else [name])
    return extras.how_to_install


def test_a_tool_is_installed_again_with_the_extras_that_it_has(hint, tmp_path):
    assert "pip install" in hint("mcp")
    (tmp_path / "uv-receipt.toml").touch()
    assert "uv tool install" in hint("mcp")
    assert "'countercase[data,mcp] @ file:///my clone'" in hint("mcp")


def test_ray_names_the_python_that_it_needs(hint):
    assert ("--python 3.14" in hint("ray") and "no build" in hint("ray")) == (sys.version_info >= (3, 15))
