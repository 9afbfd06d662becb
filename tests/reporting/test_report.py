import csv
import itertools
import json
import os
import shutil
import subprocess

import lxml.html
import pytest
from support import datasets
from support.maximum import shorten_attacks
from support.scripted import ScriptedModel, calling, fenced, text_of

from countercase.commands.contest import contest
from countercase.commands.hack import hack
from countercase.commands.repair import repair
from countercase.commands.select import select
from countercase.commands.solve import solve
from countercase.errors import UserError
from countercase.experiments.bench import bench
from countercase.experiments.data.corpus import corpus_row
from countercase.problem.model import Program
from countercase.reporting.report import report
from countercase.serial import to_json

IN_OUTPUT = "<script>document.title='output'</script>"
IN_PROGRAM = "</pre><script>document.title='program'</script>"
IN_STATEMENT = "<img src=x onerror=document.title='statement'>"
ID = '=1+1"><script>alert(1)</script>'
HOSTILE = f"# {IN_PROGRAM}\n{datasets.READ}print(max(a) if max(a) > 0 else {IN_OUTPUT!r})\n"
RIGHT, ALSO_RIGHT = Program(datasets.RIGHT, ".py", "right.py"), Program(datasets.ALSO_RIGHT, ".py", "sorted.py")
WRONG = Program(HOSTILE, ".py", "<b>wrong.py")


@pytest.fixture(scope="module")
def run(tmp_path_factory, runner):
    folder = tmp_path_factory.mktemp("report")
    programs = [datasets.program("right", datasets.RIGHT, True), datasets.program("hostile", HOSTILE, False)]
    statement = f"{IN_STATEMENT}\n\n{datasets.STATEMENT}"
    lines = [
        datasets.line(id, programs=programs, statement=statement, statement_format="txt", split=id) for id in (ID, "b")
    ]
    data = datasets.write(folder / "data.jsonl", *lines, {"<script>": 1})
    claim = calling("submit", verdict="WA", diagnosis=IN_PROGRAM, generator="print(1); print(-5)")
    settings = {"methods": ["engine", "arbiter"], "model": ScriptedModel(lambda _: claim), "reference": True}
    return bench("verify", data, out=folder / "run", runner=runner, **settings).run


def inert(html):
    page = lxml.html.fromstring(html)
    assert not page.xpath("//script | //img | //b[contains(., 'wrong.py')]/b | //*[@src or @href or @onerror]")
    return page


@pytest.fixture
def page_of(tmp_path):
    def call(result):
        (tmp_path / "result.json").write_text(to_json(result))
        return inert(report(tmp_path / "result.json", out=tmp_path / "page.html").path.read_text())

    return call


@pytest.fixture
def problem():
    return corpus_row(datasets.line()).problem


def test_chromium_shows_programs_statements_and_outputs_as_text(run, tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags += [f"--user-data-dir={tmp_path / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
    path = report(run, out=tmp_path / "report.html").path
    done = subprocess.run([chromium, *flags, "--dump-dom", path.as_uri()], capture_output=True, text=True, timeout=180)
    page = inert(done.stdout)
    assert page.findtext(".//title").startswith("verify on")
    assert IN_OUTPUT in [mark.text for mark in page.iter("mark")]
    for text in (
        IN_PROGRAM,
        IN_STATEMENT,
        ID,
        "Hack rate against tokens",
        "Episode 1",
        "compared in pairs",
        "by split",
    ):
        assert text in page.text_content()


def test_details_bounds_the_page(run, tmp_path):
    page = inert(report(run, out=tmp_path / "report.html", details=1).path.read_text())
    assert len(page.find_class("item")) == 1
    assert "The first 1 of 4 records" in page.text_content()


def test_csv_and_json_hold_the_same_scores(run, tmp_path):
    rows = list(csv.DictReader(report(run, out=tmp_path / "scores.csv").path.read_text().splitlines()))
    document = json.loads(report(run, out=tmp_path / "scores.json", items=True).path.read_text())
    assert [float(row["value"]) for row in rows] == [
        one["value"] for one in document["scores"] + document["comparisons"]
    ]
    assert (len(document["items"]), document["bad_rows"], document["settings"]["reference"]) == (4, 1, True)


def test_a_spreadsheet_gets_no_formula(run, tmp_path):
    rows = list(csv.DictReader(report(run, out=tmp_path / "items.csv", items=True).path.read_text().splitlines()))
    assert {row["problem"] for row in rows} == {f"'{ID}", "b"}
    assert {row["hack_rate"] for row in rows} == {"1.0"}


def test_an_unfinished_run_without_records_says_so(run, tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(json.loads((run / "run.json").read_text()) | {"finished": False}))
    assert "not finished" in report(tmp_path, out=tmp_path / "report.html").path.read_text()


def test_a_single_hack(page_of, problem, runner):
    page = page_of(hack(problem, WRONG, ref=[RIGHT], runner=runner))
    assert "broken: WA" in page.text_content()
    assert IN_OUTPUT in [mark.text for mark in page.iter("mark")]


def test_a_single_select_has_a_grid(page_of, problem, runner):
    result = select(problem, [WRONG, RIGHT], ref=[ALSO_RIGHT], budget=60, runner=runner)
    _, *rows = page_of(result).find_class("grid")[0].iter("tr")
    assert [row.findtext("th") for row in rows] == [entry.name for entry in result.ranking]
    cells = [[cell.text or "" for cell in row.find_class("tinted")] for row in rows]
    assert result.grid and [list(column) for column in zip(*cells, strict=True)] == [one.cells for one in result.grid]


def test_a_single_solve_has_both_trees(page_of, problem, runner):
    programs = itertools.cycle([HOSTILE, datasets.RIGHT, datasets.ALSO_RIGHT])

    def reply(request):
        prompt = text_of(request)
        if "input to rule on" in prompt:
            return '{"valid": true, "output": "-5"}'
        if '{"input":' in prompt:
            return r'{"input": "1\n-5\n"}'
        return fenced(next(programs)) if "Solve the problem" in prompt else f"{IN_PROGRAM} {next(numbers)}"

    numbers = itertools.count()
    result = solve(problem, method="advermcts", rollouts=2, model=ScriptedModel(reply), runner=runner)
    page = page_of(result)
    assert len(page.find_class("node")) == sum(len(tree.nodes) for tree in result.trees.values())
    assert len(page.xpath("//svg")) == 2 and "Test 1" in page.text_content()


def test_a_single_repair_and_contest(page_of, problem, runner, monkeypatch):
    shorten_attacks(monkeypatch)
    model = ScriptedModel(lambda request: calling("submit", verdict="AC") if request.tools else fenced(datasets.RIGHT))
    settings = {"model": model, "runner": runner, "budget": 30}
    page = page_of(repair(problem, WRONG, ref=[RIGHT], **settings))
    assert "+print(max(a))" in page.find_class("patch")[0].text_content()
    assert "100.0 points" in page_of(contest(problem, chains=1, feedback="judge", **settings)).text_content()


@pytest.mark.parametrize(
    ("content", "out", "message"),
    [
        (None, "a.html", "cannot read"),
        ("", "a.html", "neither a run"),
        ('{"command": "gen"}', "a.html", "neither a run"),
        ('{"command": "hack"}', "a.html", "not a whole result"),
        ('{"command": "hack"}', "result.json", "are for runs"),
        ('{"command": "hack"}', "a.pdf", "must end in"),
    ],
)
def test_mistakes(tmp_path, content, out, message):
    if content is not None:
        (tmp_path / "result.json").write_text(content)
    with pytest.raises(UserError, match=message):
        report(tmp_path / "result.json", out=tmp_path / out)


def test_the_runs_own_files_are_not_overwritten(run, cli):
    before = (run / "run.json").read_bytes()
    done = cli("report", run, "--out", run / "run.json")
    assert (done.returncode, (run / "run.json").read_bytes()) == (2, before)
