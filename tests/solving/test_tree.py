from math import log, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countercase.solving.tree import ROOT, Tree


def test_promise_is_the_published_formula():
    tree = Tree()
    child = tree.grow(ROOT, "a", 0.3, 0.5)
    tree.grow(ROOT, "b", 0.7, 0.2)
    tree.grow(child, "c", 1.0, 0.6)
    assert tree.promise(child, 4) == pytest.approx(0.6 + (log(14 / 10) + 4) * 0.3 * sqrt(log(3)) / 3)


def test_selection_trades_value_against_prior():
    tree = Tree()
    valuable, likely = tree.grow(ROOT, "a", 0.1, 1.0), tree.grow(ROOT, "b", 0.9, 0.0)
    assert tree.select(exploration=4) == likely
    assert tree.select(exploration=0) == valuable


def test_a_tie_goes_to_the_higher_prior():
    tree = Tree()
    tree.grow(ROOT, "a", 0.2, 0.5)
    likely = tree.grow(ROOT, "b", 0.8, 0.5)
    tree.nodes[ROOT].visits = 1  # ln 1 = 0, so only the values count.
    assert tree.select(exploration=4) == likely


def test_a_node_is_widened_before_it_is_deepened():
    tree = Tree()
    first = tree.grow(ROOT, "a", 0.5, 1.0)
    assert tree.select(4, width=2) == ROOT
    tree.grow(ROOT, "b", 0.5, 0.0)
    assert tree.select(4, width=2) == first


def test_a_revised_reward_lowers_the_path_and_can_be_restored():
    tree = Tree()
    parent = tree.grow(ROOT, "a", 1, 0.4)
    child = tree.grow(parent, "b", 1, 1.0)
    tree.revise(child, 0.1)
    assert [node.value for node in tree.nodes] == [0.4, 0.4, 0.1]
    tree.revise(child, 1.0)
    assert [(node.value, node.visits) for node in tree.nodes] == [(1.0, 2), (1.0, 2), (1.0, 1)]
    assert tree.steps(child) == ["a", "b"]


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 99), st.floats(-1, 1)), min_size=1))
def test_a_value_is_always_the_best_reward_below(moves):
    tree = Tree()
    for grows, pick, reward in moves:
        index = pick % len(tree.nodes)
        if grows or index == ROOT:
            tree.grow(index, "", 1.0, reward)
        else:
            tree.revise(index, reward)

    def rewards(node):
        below = [reward for child in node.children for reward in rewards(tree.nodes[child])]
        return below if node.reward is None else [node.reward, *below]

    for node in tree.nodes:
        assert (node.value, node.visits) == (max(rewards(node)), len(rewards(node)))
