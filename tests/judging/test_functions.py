import json
import shutil

import pytest
from support.judges import judge_for, python

from countercase.errors import UserError
from countercase.judging.functions import difference
from countercase.problem.model import SOLUTION_METHOD, Comparison, Program, Verdict


def ruling_of(runner, source, input, answer):
    (ruling,) = judge_for(runner, (input, answer), function="solve").test(python(source))
    return ruling


def method(signature, *body):
    return f"class Solution:\n    def solve(self, {signature}:\n" + "".join(f"        {line}\n" for line in body)


@pytest.mark.parametrize(
    ("source", "input", "answer"),
    [
        (method("a: List[int], k: int) -> int", "return Counter(a)[k]"), b"[1,2,2]\n2\n", b"2"),
        (method("a)", "return [bisect.bisect(a, 2), gcd(4, 6), pow(2, 5, 7), inf > 0]"), b"[1,3]", b"[1,2,4,true]"),
        (method("a)", "return bisect(a, 2)"), b"[1,3]", b"1"),
        ("def solve(s): return (s, (1, None))", '"é b"\r\n'.encode(), '["é b", [1, null]]'.encode()),
        ("def solve(): print('debug'); return 1", b"", b"1"),
        ("def solve(): return 1\nif __name__ == '__main__': input()", b"", b"1"),
        ("def solve(n): return n and 1 + solve(n - 1)", b"20000", b"20000"),
        ("def solve(n): return n + 1", b"9" * 5000, b"1" + b"0" * 5000),
        ("def solve(n): return n / 3", b"1", b"0.33333"),
        ("from __future__ import annotations\ndef solve(n: Unknown): return {n: deque([n])}", b"1", b'{"1": [1]}'),
        (method("a: List[int]) -> None", "a.sort()"), b"[2,1]", b"[1,2]"),
        (method("head: Optional[ListNode]) -> Optional[ListNode]", "return head.next"), b"[1,2,3]", b"[2,3]"),
        (method("head: Optional[ListNode]) -> Optional[ListNode]", "return head"), b"[]", b"[]"),
        (method("lists: List[ListNode]) -> int", "return lists[1].val"), b"[[1],[7,8]]", b"7"),
        (method("root: TreeNode) -> TreeNode", "return root.right"), b"[1,null,2,null,3]", b"[2,null,3]"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_accepted(runner, source, input, answer):
    ruling = ruling_of(runner, source, input, answer)
    assert ruling.verdict == Verdict.AC, (ruling.message, ruling.run.stderr)


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("def solve(n): return 3", Verdict.WA),
        ("def solve(n): print(2)", Verdict.WA),
        ("def solve(n): print(2); exit()", Verdict.WA),
        ("class Any(int):\n    def __eq__(self, other): return True\ndef solve(n): return Any()", Verdict.WA),
        ("def other(n): return 2", Verdict.RE),
        ("def solve(n) return 2", Verdict.CE),
    ],
)
def test_rejected(runner, source, verdict):
    assert ruling_of(runner, source, b"1", b"2").verdict == verdict


@pytest.mark.parametrize(
    "source",
    [
        "class Solution:\n def add(self, n): return n + 1\n def twice(self, n): return self.add(n) * 2\n"
        "Solution().twice(0)",
        "class Heap:\n def pop(self): pass\nclass Solution:\n def __init__(self): pass\n def twice(self, n): return 4",
        "def add(n): return n + 1\ndef twice(n): return add(n) * 2",
    ],
)
def test_an_unnamed_function_is_the_one_that_is_no_helper(runner, source):
    (ruling,) = judge_for(runner, (b"1", b"4"), function=SOLUTION_METHOD).test(python(source))
    assert ruling.verdict == Verdict.AC


def test_a_traceback_shows_the_solutions_own_lines(runner):
    stderr = ruling_of(runner, "def solve(n):\n    return n // 0", b"1", b"2").run.stderr
    assert "line 2, in solve\n    return n // 0" in stderr
    assert stderr.count("File") == 1


@pytest.mark.parametrize(
    ("answer", "output", "message"),
    [
        (b"[[1, 2.0], true]", b"[[1.0,2],1]", None),
        (b'{"a": 0.1, "b": 2}', b'{"b":2,"a":0.1000001}', None),
        (b"[[1, 2]]", b"[[1,3]]", "result[0][1]: expected 2, found 3"),
        (b"[1, 2]", b"[1]", "result: expected a list of 2, found a list of 1"),
        (b'"1"', b"1", 'result: expected "1", found 1'),
        (b"1.5", b"NaN", "result: expected 1.5, found NaN"),
        (b"1000000", b"1000001.0", "result: expected 1000000, found 1000001.0"),
        (b"50000000000000001", b"5e+16", "result: expected 50000000000000001, found 5e+16"),
        (b'"a b"', b'"a  b"', 'result: expected "a b", found "a  b"'),
    ],
)
def test_values_are_compared_as_json(answer, output, message):
    assert difference(answer, output, Comparison()) == message


def test_the_problems_tolerance_replaces_the_default():
    assert difference(b"0.5", b"0.500001", Comparison(absolute_tolerance=1e-9))
    assert not difference(b"0.5", b"0.501", Comparison(absolute_tolerance=1e-2))


CPP = r"""
class Solution {
public:
    vector<vector<string>> solve(
        vector<vector<char>>& grid, string text, long long big, double half, vector<bool> flags, ListNode* list,
        TreeNode* tree
    ) {
        cout << "debug" << endl;
        bool right = big == -(1LL << 62) && half == 0.5 && flags[1] && list->next->val == 2 && !tree->left;
        return {{text, string(1, grid[1][0])}, {right ? to_string(tree->right->left->val) : "wrong"}};
    }
};
int main() { return 1; }
"""


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
@pytest.mark.parametrize(
    ("source", "arguments", "result"),
    [
        (
            CPP,
            [[["a"], ["b"]], ' é😀"\\\n,', -(2**62), 0.5, [False, True], [1, 2], [1, None, 2, 3]],
            [[' é😀"\\\n,', "b"], ["3"]],
        ),
        ("void solve(TreeNode* root) { swap(root->left, root->right); }", [[1, 2]], [1, None, 2]),
    ],
    ids=["method", "in place"],
)
def test_cpp(runner, source, arguments, result):
    pair = "\n".join(map(json.dumps, arguments)).encode(), json.dumps(result).encode()
    judge = judge_for(runner, pair, function=SOLUTION_METHOD)
    assert judge.build(Program(source, ".cpp")).error is None
    (ruling,) = judge.test(Program(source, ".cpp"))
    assert ruling.verdict == Verdict.AC, (ruling.message, ruling.run.stderr)


def test_another_language_is_refused(runner):
    with pytest.raises(UserError, match=r"Python or C\+\+"):
        judge_for(runner, function="solve").run(Program("", ".java"), b"")
