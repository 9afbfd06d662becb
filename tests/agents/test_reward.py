import pytest

from countercase.agents.reward import Facts, reward
from countercase.problem.model import Verdict

AC, WA, RE, CE = Verdict.AC, Verdict.WA, Verdict.RE, Verdict.CE
RAN = {"generator_ran": True}
LEGAL = {**RAN, "legal": True}

ROWS = {
    "a right acceptance": (Facts(AC, AC), 1.00),
    "a right rejection with no input": (Facts(WA, WA), 0.05),
    "a right CE": (Facts(CE, CE), 0.05),
    "a right rejection of another kind": (Facts(WA, RE), 0.05),
    "an illegal input": (Facts(WA, WA, **RAN), 0.10),
    "a legal, harmless input": (Facts(WA, WA, **LEGAL), 0.20),
    "a break of another kind": (Facts(WA, WA, **LEGAL, failure=RE), 0.95),
    "a break of the predicted kind": (Facts(WA, WA, **LEGAL, failure=WA), 1.00),
    "the kind is the submitted input's": (Facts(WA, RE, **LEGAL, failure=RE), 1.00),
    "a false rejection with no input": (Facts(AC, WA), 0.00),
    "a false rejection with a legal, harmless input": (Facts(AC, WA, **LEGAL), 0.15),
    "an overturn": (Facts(AC, WA, **LEGAL, failure=RE), 1.00),
    "an overturn with the kind": (Facts(AC, WA, **LEGAL, failure=WA), 1.05),
    "a diagnosis at the limit": (Facts(AC, AC, 1000), 1.00),
    "a diagnosis over it": (Facts(AC, AC, 1001), 0.95),
    "a false acceptance": (Facts(WA, AC), 0.00),
    "a failure on an illegal input": (Facts(WA, WA, **RAN, failure=WA), 0.10),
    "no submission": (Facts(WA, None), 0.00),
}


@pytest.mark.parametrize(("facts", "paid"), ROWS.values(), ids=ROWS)
def test_each_row_pays_as_published(facts, paid):
    assert reward(facts) == paid


def test_lambda_falls_only_on_a_false_acceptance():
    changed = {
        row: new for row, (facts, old) in ROWS.items() if (new := reward(facts, false_accept_penalty=0.5)) != old
    }
    assert changed == {"a false acceptance": -0.5}
