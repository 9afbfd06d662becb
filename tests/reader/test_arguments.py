"""Function-call tasks, whose input is one JSON value for each argument."""

import json

from support.reading import check

from countercase.inputs.reader.read import read_spec
from countercase.inputs.spec import Spec
from countercase.problem.model import Problem, Statement, Test


def source_of(parameters, constraints, sample):
    statement = Statement(sections={"constraints": "\n".join(f"- {line}" for line in constraints)})
    tests = (Test("sample", f"{sample}\n".encode(), b"0\n", sample=True),)
    return read_spec(Problem("task", statement, tests, function="solve", parameters=parameters))


def test_a_list_and_a_number_bounded_by_its_length():
    constraints = ["`1 <= k <= nums.length <= 10^5`", "`-9 <= nums[i] <= 9`", "All elements of `nums` are distinct."]
    spec = Spec(source_of(("nums", "k"), constraints, "[3,-1,4]\n2"), None)
    check(spec, ["[3,-1,4]\n2", "[0]\n1"], ["[1,2]\n3", "[1,1]\n1", "[10]\n1", "[]\n1"])


def test_a_matrix_is_rectangular():
    constraints = ["m == grid.length", "n == grid[i].length", "1 <= m, n <= 5", "grid[i][j] is either 0 or 1."]
    spec = Spec(source_of(("grid",), constraints, "[[1,0],[0,0],[1,1]]"), None)
    check(spec, ["[[1]]"], ["[[2]]"])
    assert all(len(set(map(len, json.loads(text)))) == 1 for text in spec.sample(20))


def test_strings_and_lists_of_them():
    constraints = [
        "1 <= words.length <= 5",
        "1 <= s.length, words[i].length <= 4",
        "s and words[i] consist of lowercase English letters.",
    ]
    spec = Spec(source_of(("s", "words"), constraints, '"ab"\n["c","de"]'), None)
    check(spec, ['"z"\n["abcd"]'], ['"z"\n["abcde"]', '"Z"\n["a"]'])


def test_two_lists_of_one_length():
    constraints = ["n == nums1.length == nums2.length", "1 <= n <= 9", "1 <= nums1[i], nums2[i] <= n"]
    spec = Spec(source_of(("nums1", "nums2"), constraints, "[1,2]\n[2,2]"), None)
    check(spec, ["[1]\n[1]"], ["[1,2]\n[1]", "[1]\n[2]"])


def test_a_type_that_the_reader_does_not_know_gives_no_spec():
    assert source_of(("root",), ["1 <= Node.val <= 9"], "[1,null,2]") is None
