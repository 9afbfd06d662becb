"""Real interpreters of other versions."""

import pytest

from countercase.errors import UserError
from countercase.judging import pythons


def installed(name):
    """The interpreter's path, wherever the machine has it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("COUNTERCASE_PYTHONS", raising=False)
        try:
            return pythons.python_named(name).path
        except UserError:
            pytest.skip(f"Python {name} is not installed")
