"""Small problems in each format, as mappings from a path to its content."""

import json
import zipfile

STATEMENT = """\
# Double

Time limit: 1.5 seconds
Memory limit: 64 MB

Double a number.

## Input
One integer $n$ ($1 \\le n \\le 100$).

## Output
Print $2n$.

## Sample Input 1
```
4
```
## Sample Output 1
```
8
```
"""
TEX = "\\problemname{Double}\nDouble a number.\n\\section*{Input}\nOne integer $n$.\n\\section*{Output}\nPrint $2n$.\n"
DOUBLE = "print(2 * int(input()))\n"
WITH_TESTLIB = '#include "testlib.h"\nint main() {}\n'

PLAIN = {"statement.md": STATEMENT, "test/sample-1.in": "1\n", "test/sample-1.out": "2\n"}
ICPC_LEGACY = {
    "problem.yaml": "name: Double\nvalidator_flags: float_tolerance 1e-7\nlimits:\n  time_multiplier: 3\n",
    "problem_statement/problem.en.tex": TEX,
    "data/sample/1.in": "1\n",
    "data/sample/1.ans": "2\n",
    "data/secret/1.in": "7\n",
    "data/secret/1.ans": "14\n",
    "input_validators/format.ctd": "INT(1, 100) NEWLINE EOF\n",
    "submissions/accepted/double.py": DOUBLE,
    "submissions/wrong_answer/two.py": "print(2)\n",
}
ICPC_2025 = {
    "problem.yaml": (
        "problem_format_version: 2025-09\ntype: [scoring]\nname: {en: Double}\n"
        "limits: {time_limit: 1.5, memory: 512, output: 4}\nconstants:\n  most: {value: 1000, tex: '1\\,000'}\n"
    ),
    "statement/problem.sv.md": "Dubbla ett tal.\n",
    "statement/problem.en.md": "Double it.\n## Input\nAn integer up to ${{most.tex}}$.\n## Output\nIts double.\n",
    "data/sample/1.in": "1\n",
    "data/sample/1.ans": "2\n",
    "data/secret/test_group.yaml": "output_validator_args: [strict]\n",
    "data/secret/easy/test_group.yaml": "max_score: 30\ninput_validator_args: ['10']\n",
    "data/secret/easy/1.in": "7\n",
    "data/secret/easy/1.ans": "14\n",
    "data/secret/hard/test_group.yaml": (
        "max_score: 70\nrequire_pass: secret/easy\ninput_validator_args: {range: ['{{most}}']}\n"
    ),
    "data/secret/hard/1.in": "900\n",
    "data/secret/hard/1.ans": "1800\n",
    "data/invalid_input/zero.in": "0\n",
    "input_validators/range.py": "exit(42 if 1 <= int(input()) <= {{most}} else 43)\n",
    "output_validator/check.cpp": '#include "help.h"\nint main() { return YES; }\n',
    "output_validator/help.h": "#define YES 42\n",
    "submissions/submissions.yaml": "'rejected/{slow,slower}.*':\n  required: [TLE]\n",
    "submissions/accepted/double.py": DOUBLE,
    "submissions/rejected/slow.py": "while True: pass\n",
    "submissions/brute_force/count.py": DOUBLE,
}
POLYGON = {
    "problem.xml": """\
<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="double">
  <names><name language="english" value="Double"/></names>
  <statements><statement language="english" path="statements/english/problem.tex"/></statements>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>4</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="0"/>
        <test method="manual" group="1" points="40"/>
        <test method="manual" group="2"/>
        <test method="generated" cmd="gen 1" group="2"/>
      </tests>
      <groups>
        <group name="1" points-policy="each-test"/>
        <group name="2" points="60" points-policy="complete-group">
          <dependencies><dependency group="1"/></dependencies>
        </group>
      </groups>
    </testset>
  </judging>
  <assets>
    <checker type="testlib"><source path="files/check.cpp" type="cpp.g++17"/></checker>
    <validators><validator><source path="files/val.cpp" type="cpp.g++17"/></validator></validators>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/two.py" type="python.pypy3"/></solution>
      <solution tag="do-not-run"><source path="solutions/gone.py" type="python.3"/></solution>
      <solution tag="main"><source path="solutions/double.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>
""",
    "statements/english/problem.tex": (
        "\\begin{problem}{Double}{standard input}{standard output}{1 second}{64 megabytes}\nDouble it.\n"
        "\\InputFile\nOne integer.\n\\OutputFile\nIts double.\n\\Example\n"
        "\\begin{example}\\exmpfile{example.01}{example.01.a}%\n\\end{example}\n\\end{problem}\n"
    ),
    "statements/english/example.01.a": "2\r\n",
    "tests/01": "1\r\n",
    "tests/02": "7\r\n",
    "tests/02.a": "14\r\n",
    "tests/03": "9\r\n",
    "files/check.cpp": WITH_TESTLIB,
    "files/val.cpp": WITH_TESTLIB,
    "files/testlib.h": "// The package's own.\n",
    "solutions/double.py": DOUBLE,
    "solutions/two.py": "print(2)\n",
}
UOJ = {
    "problem.conf": (
        "use_builtin_judger on\nn_tests 2\nn_ex_tests 1\nn_sample_tests 1\ninput_pre d\ninput_suf in\noutput_pre d\n"
        "output_suf out\ntime_limit 3\nmemory_limit 128\nn_subtasks 2\nsubtask_end_1 1\nsubtask_score_1 25\n"
        "subtask_end_2 2\nsubtask_score_2 75\nsubtask_dependence_2 many\nsubtask_dependence_2_1 1\n"
    ),
    "d1.in": "7\n",
    "d1.out": "14\n",
    "d2.in": "9\n",
    "d2.out": "18\n",
    "ex_d1.in": "1\n",
    "ex_d1.out": "2\n",
    "chk.cpp": WITH_TESTLIB,
    "val.cpp": WITH_TESTLIB,
    "std.py": DOUBLE,
}
TASK = {
    "name": "A. Double",
    "url": "https://judge.example/a",
    "interactive": False,
    "memoryLimit": 64,
    "timeLimit": 1500,
    "tests": [{"input": "1\n", "output": "2\n", "id": 5}],
    "batch": {"id": "b", "size": 1},
}
CPH = {".cph/.a.cpp_01.prob": json.dumps({**TASK, "srcPath": "a.cpp"})}

EVERY_FORMAT = {"plain": PLAIN, "legacy": ICPC_LEGACY, "2025": ICPC_2025, "polygon": POLYGON, "uoj": UOJ, "cph": CPH}


def lay_out(folder, files):
    """Write the files under the folder. One whose content is None is left out."""
    for name, content in files.items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def edited(files, name, old, new):
    assert old in files[name]
    return {**files, name: files[name].replace(old, new)}
