"""Formats that are drawn, with their constraints in a list."""

import pytest
from support.reading import check, spec_of

CASES = {
    "rows with ordered and distinct pairs": (
        "N M\nA_1 B_1\n\\vdots\nA_M B_M",
        [
            "2 \\leq N \\leq 9",
            "0 \\leq M \\leq 20",
            "1 \\leq A_i < B_i \\leq N",
            "(A_i, B_i) \\neq (A_j, B_j) if i \\neq j.",
        ],
        ["3 2\n1 2\n2 3", "2 0"],
        ["3 2\n1 2\n1 2", "3 1\n2 1"],
    ),
    "a grid with counted symbols": (
        "H W\nC_{1,1}C_{1,2}\\ldots C_{1,W}\n\\vdots\nC_{H,1}C_{H,2}\\ldots C_{H,W}",
        ["2 \\le H, W \\le 9", "C_{i,j} is S, # or ..", "There is exactly one S.", "C_{1,1} \\neq `#`"],
        ["2 3\nS.#\n..#"],
        ["2 2\n..\n..", "2 2\nSS\n..", "2 2\n#S\n..", "2 2\nSx\n.."],
    ),
    "symbols that the story names": (
        "H W\nS_1\n\\vdots\nS_H",
        [
            "1 \\le H, W \\le 9",
            "S_i is a string of length W consisting of `o` and `x`.",
            "There is at least one mined cell.",
        ],
        ["1 3\noxo"],
        ["1 2\noo"],
    ),
    "a triangle": (
        "N\nD_{1,2} D_{1,3} \\ldots D_{1,N}\nD_{2,3} \\ldots D_{2,N}\n\\vdots\nD_{N-1,N}",
        ["2 \\le N \\le 9", "1 \\le D_{i,j} \\le 9"],
        ["3\n1 2\n3"],
        ["3\n1 2\n3 4"],
    ),
    "a cube": (
        "N\nV_{1,1,1} \\ldots V_{1,1,N}\n\\vdots\nV_{1,N,1} \\ldots V_{1,N,N}\nV_{2,1,1} \\ldots V_{2,1,N}\n\\vdots\n"
        "V_{2,N,1} \\ldots V_{2,N,N}\n\\vdots\nV_{N,1,1} \\ldots V_{N,1,N}\n\\vdots\nV_{N,N,1} \\ldots V_{N,N,N}",
        ["1 \\le N \\le 4", "0 \\le V_{x,y,z} \\le 9"],
        ["2\n1 2\n3 4\n5 6\n7 8"],
        ["2\n1 2\n3 4"],
    ),
    "subscripts without commas": (
        "H W\na_{11} a_{12} ... a_{1W}\n:\na_{H1} a_{H2} ... a_{HW}",
        ["1 ≦ H, W ≦ 9", "0 ≦ a_{ij} ≦ 9"],
        ["2 2\n1 2\n3 4"],
        ["1 1\n10"],
    ),
    "a symmetric matrix": (
        "N\nA_{1,1} \\ldots A_{1,N}\n\\vdots\nA_{N,1} \\ldots A_{N,N}",
        ["1 \\le N \\le 9", "A_{i,i} = 0", "1 \\le A_{i,j} \\le 9 (i \\neq j)", "A_{i,j} = A_{j,i}"],
        ["2\n0 3\n3 0"],
        ["2\n0 3\n4 0", "2\n1 3\n3 0", "2\n0 0\n0 0"],
    ),
    "a chain with a fixed end": (
        "N M\nA_1 A_2 \\dots A_M",
        ["1 \\le M \\le N \\le 99", "1 \\le A_1 < A_2 < \\dots < A_M = N"],
        ["5 2\n2 5", "1 1\n1"],
        ["5 2\n2 4", "5 3\n2 2 5"],
    ),
    "parallel arrays and neighbours": (
        "N\nL_1 \\ldots L_N\nR_1 \\ldots R_N",
        ["1 \\le N \\le 9", "1 \\le L_i \\le R_i \\le 9", "L_i \\neq L_{i+1}"],
        ["2\n1 5\n1 6"],
        ["2\n1 5\n1 4", "2\n5 5\n6 6"],
    ),
    "arrays with nothing in common": (
        "N\nA_1 \\ldots A_N\nB_1 \\ldots B_N",
        ["1 \\le N \\le 9", "1 \\le A_i, B_j \\le 99", "A_i \\neq B_j"],
        ["2\n1 1\n2 3"],
        ["2\n1 2\n2 3"],
    ),
    "queries": (
        "N Q\n\\text{query}_1\n\\vdots\n\\text{query}_Q\n```\n\n"
        "Each query is in one of these formats:\n\n```\n1 x c\n2 x",
        [
            "1 \\le N, Q \\le 9",
            "In a query of type 1, 1 \\le x \\le N.",
            "In a query of type 2, 0 \\le x \\le 1.",
            "c is a lowercase English letter.",
            "There is at least one query of type 2.",
        ],
        ["3 2\n1 3 a\n2 0"],
        ["3 1\n2 2", "3 1\n1 1 a", "3 2\n1 1 ab\n2 0"],
    ),
    "test cases": (
        "T\n\\mathrm{case}_1\n\\vdots\n\\mathrm{case}_T\n```\n\n"
        "Each case is given in the following format:\n\n```\nN\nS",
        [
            "1 \\le T \\le 9",
            "1 \\le N \\le 5",
            "S is a string of length N consisting of 0 and 1.",
            "The sum of N over all test cases is at most 6.",
        ],
        ["2\n2\n10\n3\n110", "1\n1\n0"],
        ["2\n4\n1010\n3\n110"],
    ),
    "a special value or a range": (
        "N\nP_1 \\ldots P_N",
        ["1 \\le N \\le 9", "P_i = -1 or 1 \\le P_i \\le N."],
        ["2\n-1 2"],
        ["2\n0 1"],
    ),
    "a premise": (
        "T X",
        ["T is 1 or 2.", "0 \\le X \\le 9", "If T = 2, X \\le 3."],
        ["1 9", "2 3"],
        ["2 4", "3 0"],
    ),
    "words": ("S T", ["Each of S and T is left, right or still."], ["left still", "right right"], ["left up"]),
    "a first character": (
        "S",
        [
            "S is a string of length between 1 and 9, inclusive, consisting of digits.",
            "The first character of S is not 0.",
        ],
        ["105"],
        ["015"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_reads_the_format_and_every_constraint(case):
    block, constraints, legal, illegal = CASES[case]
    statement = (
        "A cell is safe if it is `o`, and mined if it is `x`.\n\n## Constraints\n\n"
        + "\n".join(f"- {constraint}" for constraint in constraints)
        + f"\n\n## Input\n\nThe input is given in the following format:\n\n```\n{block}\n```\n"
    )
    check(spec_of(statement, legal[0]), legal, illegal)
