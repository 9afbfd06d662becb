"""Texts whose format is drawn with letters."""

import re

import pytest
from support.reading import accepts, check, spec_of


def spec_for(described, sample):
    return spec_of(f"## Input\n\nThe only line contains {described}.", sample)


@pytest.mark.parametrize(
    ("described", "legal", "illegal"),
    [
        ("the time in the format `hh:mm` (00 ≤ hh ≤ 23, 00 ≤ mm ≤ 59)", ["07:30", "23:59"], ["24:00", "7:30"]),
        ("a string in the form `rr/s` (4 < rr ≤ 31, 1 ≤ s < 7)", ["05/6", "31/1"], ["04/1", "32/1", "10/7", "10-2"]),
        (
            "the cell in the format `xy`, where 'x' is the file from 'A' to 'F' and 'y' is the rank from '2' to '5'",
            ["A2", "F5"],
            ["G2", "A1", "a2"],
        ),
    ],
)
def test_each_part_keeps_its_range(described, legal, illegal):
    check(spec_for(described, legal[0]), legal, illegal)


@pytest.mark.parametrize(
    ("described", "sample"),
    [
        ("the date in the format `dd.mm` (1 ≤ dd ≤ 31, 1 ≤ mm ≤ 12)", "03.04"),
        ("a string in the format `aa-bb` (0 ≤ aa ≤ 50)", "03-04"),
        ("a string in the format `aa-bb` (0 ≤ aa ≤ 50, 0 ≤ bb ≤ 50, aa < bb)", "03-04"),
    ],
)
def test_a_template_that_ranges_do_not_settle_is_open(described, sample):
    assert not spec_for(described, sample).complete


def test_a_clock_with_no_ranges_is_drawn_as_one_but_not_proven():
    spec = spec_for("the time in the format `hh:mm`", "07:30")
    drawn = {text.decode().strip() for text in spec.sample(30)}
    assert not spec.complete
    assert accepts(spec, "25:00")
    assert len(drawn) > 10
    assert all(re.fullmatch("([01][0-9]|2[0-3]):[0-5][0-9]", text) for text in drawn)
