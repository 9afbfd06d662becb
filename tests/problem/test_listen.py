import http.client
import json
import re
import signal
import socket
import subprocess
import sys

import pytest
from support.packages import TASK

from countercase.commands.listen import listen
from countercase.errors import UserError
from countercase.problem.formats.companion import CompanionTask, write_task
from countercase.problem.load import load_problem
from countercase.problem.model import Limits


@pytest.fixture
def listening(tmp_path):
    """`countercase listen` on a free port, and a function that posts to it."""
    command = [sys.executable, "-m", "countercase", "listen", str(tmp_path), "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        port = int(re.search(r"port (\d+)", process.stderr.readline())[1])

        def post(task, **headers):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
            connection.request("POST", "/", json.dumps(task).encode(), {"Content-Type": "application/json"} | headers)
            with connection.getresponse() as response:
                return response.status

        yield process, post
        process.kill()


def test_a_contest_becomes_plain_folders(listening, tmp_path):
    process, post = listening
    for name in ("A. Double", "B. Triple"):
        assert post(TASK | {"name": name, "batch": {"id": "b", "size": 2}}, Origin="moz-extension://abc") == 200
    folders = json.loads(process.communicate(timeout=30)[0])["folders"]
    assert folders == [str(tmp_path / "a-double"), str(tmp_path / "b-triple")]
    problem = load_problem(folders[0])
    assert (problem.name, problem.limits, problem.samples[0].answer) == ("A. Double", Limits(1.5, 64), b"2\n")


def test_web_pages_and_bad_posts_are_refused(listening, tmp_path):
    process, post = listening
    assert post(TASK, Origin="https://page.example") == 403
    assert post(TASK, Origin="null") == 403
    assert post(TASK, Host="rebound.example") == 403
    assert post(TASK, **{"Content-Type": "text/plain"}) == 415
    assert post(TASK, **{"Content-Length": str(1 << 40)}) == 413
    assert post({"tests": "none"}) == 400
    process.send_signal(signal.SIGTERM)
    assert json.loads(process.communicate(timeout=30)[0])["folders"] == []
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["../../up", "/root", ".", "", "-rf", "a\0\x1b[2J", "語" * 500])
def test_any_name_gives_a_plain_child_folder(tmp_path, name):
    folder = write_task(CompanionTask.model_validate(TASK | {"name": name}), tmp_path)
    assert list(tmp_path.iterdir()) == [folder]
    assert re.fullmatch(r"\w[\w-]*", folder.name)


def test_no_folder_is_overwritten(tmp_path):
    first = write_task(CompanionTask.model_validate(TASK), tmp_path)
    (first / "test/sample-1.in").write_text("mine")
    assert write_task(CompanionTask.model_validate(TASK), tmp_path) == first
    assert (
        write_task(CompanionTask.model_validate(TASK | {"url": "https://judge.example/b"}), tmp_path).name
        == "a-double-2"
    )
    assert (first / "test/sample-1.in").read_text() == "mine"


def test_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match="cannot listen on port"):
        listen(tmp_path, port=taken.getsockname()[1])
