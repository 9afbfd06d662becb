"""The README's commands work as they are written, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
BLOCKS = "\n".join(re.findall(r"^```\w*\n(.*?)^```", README, re.MULTILINE | re.DOTALL)).replace("\\\n", " ")
COMMANDS = [
    line for line in re.findall(r"^(?:uv run )?countercase (.*)", BLOCKS, re.MULTILINE) if "--model" not in line
]


def test_the_first_command_is_the_main_job():
    assert COMMANDS[0].startswith("hack ")


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
def test_a_command_that_needs_no_model(cli, command):
    words = shlex.split(command, comments=True)
    result = cli(*words, cwd=ROOT)
    if words[0] == "hack":
        assert (result.returncode, result.stdout.split()[:1]) == (1, ["BROKEN"]), result.stdout + result.stderr
    else:
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([\w./-]+)(?:#[\w-]*)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
