import itertools
import json

import pytest
from support import datasets
from support.chat_server import chat_server
from support.scripted import ScriptedModel, calling, fenced

from countercase.cache import locked
from countercase.errors import Fault, UserError
from countercase.experiments.bench import bench
from countercase.experiments.folder import RunFolder
from countercase.experiments.methods import PRESETS, method_named


@pytest.fixture
def run(tmp_path, runner):
    def call(task, *lines, **settings):
        data = datasets.write(tmp_path / "data.jsonl", *(lines or [datasets.line()]))
        return bench(task, data, out=tmp_path / "run", runner=runner, **{"budget": 0.25} | settings)

    return call


def values(result, method):
    return {score.metric: score.value for score in result.scores if (score.split, score.method) == ("all", method)}


def writer_of(*sources):
    replies = itertools.cycle(map(fenced, sources))
    return ScriptedModel(lambda _: next(replies))


def test_verify_hacks_wrong_programs(run):
    result = run("verify", reference=True, candidates="pseudo-correct", budget=60)
    expected = {"hack_rate": 1, "verdict_accuracy": 1, "pseudo_correct_recall": 1, "false_claims": 0}
    assert expected.items() <= values(result, "engine").items()


def test_verify_spares_accepted_programs(run):
    result = run("verify", reference=True, candidates="accepted")
    assert result.records == {"engine": 1}
    assert {"ac_recall": 1, "ac_precision": 1, "false_kills": 0}.items() <= values(result, "engine").items()


def test_without_a_reference_no_accepted_program_is_used(run):
    result = run("verify", candidates="pseudo-correct")
    assert {"hack_rate": 0, "ac_precision": 0}.items() <= values(result, "engine").items()


@pytest.mark.parametrize(("number", "hack_rate"), [(-5, 1), (-500, 0), (5, 0)])
def test_a_models_claim_is_judged_by_the_hidden_side(run, number, hack_rate):
    submit = calling("submit", verdict="WA", diagnosis="Negative numbers.", generator=f"print(1); print({number})")
    model = ScriptedModel(lambda _: submit)
    result = run("verify", methods=["arbiter", "no-tools"], candidates="pseudo-correct", model=model)
    for method in ("arbiter", "no-tools"):
        assert {"hack_rate": hack_rate, "verdict_accuracy": 1, "calls": 1}.items() <= values(result, method).items()
    for hidden in ("-77", "SystemExit(42", datasets.RIGHT):
        assert hidden not in "".join(model.prompts)


def test_an_episode_without_a_verdict_is_not_an_acceptance(run):
    result = run("verify", methods=["no-tools"], candidates="accepted", model=ScriptedModel(lambda _: "Hard to say."))
    assert {"verdict_accuracy": 0, "ac_recall": 0, "false_kills": 0}.items() <= values(result, "no-tools").items()


def test_select_compares_methods_over_seeds(run):
    result = run("select", methods=["random", "agreement"], seeds=3)
    assert result.records == {"random": 3, "agreement": 3}
    for record in RunFolder(result.run).records():
        assert record.counts["pass@1"] == (record.result["winner"] != "p0.py", 1)
    assert values(result, "agreement")["random_pass@1"] == pytest.approx(2 / 3)
    [difference] = result.headline_comparisons
    assert difference.value == pytest.approx(values(result, "agreement")["pass@1"] - values(result, "random")["pass@1"])


def test_a_drawn_pool_is_written_once_and_labelled_by_hidden_tests(run):
    model = writer_of(datasets.RIGHT, datasets.STARTS_AT_ZERO, datasets.ALSO_RIGHT, datasets.FAILS_THE_SAMPLE)
    result = run("select", datasets.line(programs=[]), methods=["samples", "agreement"], draw=True, pool=4, model=model)
    first, second = RunFolder(result.run).records()
    assert first.programs == second.programs
    assert sorted(program.accepted for program in first.programs) == [False, False, True, True]
    assert len(model.requests) == 4


@pytest.mark.parametrize(
    ("revision", "passes"), [(datasets.RIGHT, 1), (datasets.STARTS_AT_ZERO + "#", 0)], ids=["right", "wrong"]
)
def test_repair(run, revision, passes):
    result = run("repair", methods=["judge:rounds=1"], candidates="pseudo-correct", model=writer_of(revision))
    expected = {"pass@1": passes, "best@k": passes, "pass_rate": (1 + passes) / 2}
    assert expected.items() <= values(result, "judge:rounds=1").items()


def test_solve_is_scored_on_tests_that_no_prompt_holds(run):
    methods = ["one-sample", "default:rollouts=1,width=1"]
    model = writer_of(datasets.STARTS_AT_ZERO)
    result = run("solve", methods=methods, model=model, reference=True, budget=60)
    assert {"pass@1": 0, "pass_rate": 0.5, "calls": 1}.items() <= values(result, methods[0]).items()
    assert {"pseudo_correct_recall": 1, "label_validity": 1}.items() <= values(result, methods[1]).items()
    assert "-77" not in "".join(model.prompts)


def test_contest(run):
    result = run("contest", methods=["judge:chains=1,rounds=1"], model=writer_of(datasets.RIGHT))
    assert values(result, "judge:chains=1,rounds=1")["contest_score"] == 100


def test_errors_are_not_scored_and_a_resume_tries_only_them(run):
    lines = [datasets.line("a"), {"colour": 1}, datasets.line("b")]
    model = ScriptedModel([fenced(datasets.RIGHT), Fault("the server is down"), fenced(datasets.STARTS_AT_ZERO)])
    first = run("solve", *lines, methods=["one-sample"], model=model, parallel=1)
    assert (first.records, first.errors, first.bad_rows) == ({"one-sample": 1}, {"one-sample": 1}, 1)
    assert values(first, "one-sample")["pass@1"] == 1
    second = run("solve", *lines, methods=["one-sample"], model=model)
    assert (second.records, second.errors, second.bad_rows) == ({"one-sample": 2}, {"one-sample": 0}, 1)
    assert values(second, "one-sample")["pass@1"] == 0.5


def test_a_dead_server_stops_the_run(run):
    model = ScriptedModel(lambda _: Fault("the server is down"))
    with pytest.raises(Fault, match=r"10 problems in a row.*the server is down"):
        run("solve", *(datasets.line(str(n)) for n in range(50)), methods=["one-sample"], model=model, parallel=1)
    assert len(model.requests) == 10


@pytest.mark.parametrize(
    ("lines", "changes", "named"),
    [([], {"budget": 3}, "budget was 0.25, now 3"), ([], {"seed": 4}, "seeds"), ([datasets.line("new")], {}, "data")],
)
def test_changed_settings_are_refused(run, tmp_path, lines, changes, named):
    run("select", methods=["random"])
    before = {path: path.read_bytes() for path in (tmp_path / "run").glob("*.json*")}
    with pytest.raises(UserError, match=named):
        run("select", *lines, methods=["random"], **changes)
    assert before == {path: path.read_bytes() for path in before}


def test_a_folder_that_is_not_free_is_refused(run, tmp_path):
    folder = tmp_path / "run"
    folder.mkdir()
    (folder / "records.jsonl").write_text("mine")
    with pytest.raises(UserError, match="holds other files"):
        run("select")
    (folder / "run.json").write_text('{"format": 99}')
    with pytest.raises(UserError, match="format 99"):
        run("select")
    with locked(folder / ".lock"), pytest.raises(UserError, match="another bench"):
        run("select")
    assert (folder / "records.jsonl").read_text() == "mine"


@pytest.mark.parametrize(
    ("task", "settings", "message"),
    [
        ("hack", {}, "unknown task"),
        ("verify", {"methods": ["votes"]}, "choose from engine"),
        ("select", {"methods": ["votes:votes=0"]}, "keys are votes"),
        ("select", {"preset": "advermcts"}, "no preset"),
        ("select", {"limit": 0}, "--limit must be at least 1"),
        ("verify", {"candidates": "some"}, "--candidates"),
        ("solve", {}, "needs a model"),
        ("select", {"draw": True}, "--draw needs a model"),
    ],
)
def test_mistakes_are_refused_before_anything_is_written(run, tmp_path, task, settings, message):
    with pytest.raises(UserError, match=message):
        run(task, **settings)
    assert not (tmp_path / "run").exists()


def test_data_without_items_says_why_and_leaves_the_folder_free(run):
    with pytest.raises(UserError, match="1 rows without a pool"):
        run("select", datasets.line(programs=[]))
    assert run("select", methods=["random"]).records == {"random": 1}


@pytest.mark.parametrize("name", PRESETS)
def test_a_presets_methods_exist_and_differ(name):
    methods = [method_named(text, PRESETS[name].task).model_dump_json() for text in PRESETS[name].methods]
    assert len(set(methods)) == len(methods) > 1


def test_uoj_bench_hacks_are_written_for_its_client(tmp_path, runner):
    statement = datasets.STATEMENT + "\n## Sample Input\n\n```\n2\n1 2\n```\n\n## Sample Output\n\n```\n2\n```\n"
    source = datasets.READ + "print(max(a[0], a[1]))\n"
    (tmp_path / "problems.json").write_text(json.dumps([{"problem_id": "2", "statement_en": statement}]))
    hacks = [{"hack_id": "9", "problem_id": "2", "wrong_code": source, "language": "Python3"}]
    (tmp_path / "hacks.json").write_text(json.dumps(hacks))
    result = bench("verify", tmp_path / "hacks.json", out=tmp_path / "run", runner=runner)
    assert values(result, "engine")["inputs_written"] == 1 and "hack_rate" not in values(result, "engine")
    request = json.loads((tmp_path / "run" / "hacks.jsonl").read_text())
    assert (request["problem_id"], request["data"]["type"]) == ("2", "hack")
    assert request["files"]["sub_answer_text"] == [None, source]
    assert request["files"]["sub_hack_input_language"] == [None, "Python3"]


def test_a_run_against_a_server_keeps_its_key_out_of_the_folder(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-of-this-test")
    data = datasets.many(tmp_path / "data.jsonl", 2)
    with chat_server(lambda _: fenced(datasets.RIGHT)) as server:
        model = ["--model", "scripted", "--base-url", server.url, "--method", "one-sample"]
        result = json.loads(cli("bench", "solve", data, "--out", tmp_path / "run", *model, "--json").stdout)
    scores = {score["metric"]: score["value"] for score in result["scores"]}
    assert (scores["pass@1"], scores["calls"]) == (1, 1) and scores["tokens"] > 0
    assert "Bearer key-of-this-test" in server.keys
    assert all("key-of-this-test" not in path.read_text() for path in (tmp_path / "run").iterdir())


def test_the_command_prints_scores_and_json(cli, tmp_path):
    data = datasets.write(tmp_path / "data.jsonl", datasets.line("a"), {"colour": 1}, datasets.line("b"))
    words = ["bench", "select", data, "--out", tmp_path / "run", "--method", "random", "--method", "samples"]
    shown = cli(*words).stdout
    assert "Pass@1, samples against random" in shown and "data.jsonl:2: no known data set" in shown
    result = json.loads(cli(*words, "--json").stdout)
    assert (result["records"], result["failures"][0]["item"]) == ({"random": 2, "samples": 2}, "data.jsonl:2")
