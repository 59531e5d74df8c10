from itertools import combinations

import pytest
from pinwheel import Range, Version, best_match


def test_pre_releases_are_ordered_part_by_part():
    parts = ["2", "11", "1a", "RC", "beta", "beta.2", "beta.11", "beta.11.0", "beta.x", "beta-1", "rc.1"]
    ordered = ["1.9.9", *(f"2.0.0-{part}" for part in parts), "2.0.0"]
    for earlier, later in combinations(map(Version.parse, ordered), 2):
        assert earlier < later
        assert not later <= earlier


def test_build_metadata_is_ignored_but_shown():
    first, second = Version.parse("1.0.0+a"), Version.parse("1.0.0+b")
    assert first == second
    assert not first < second
    assert len({first, second}) == 1
    assert first in Range("1.0.0")
    assert str(second) == "1.0.0+b"


@pytest.mark.parametrize(
    ("requirement", "expected"),
    [("^0.0.0", "0.0.0"), ("^0.0.3", "0.0.3"), ("^0.3.1", "0.3.4"), ("^1.0.0", "1.7.0")],
)
def test_a_caret_keeps_the_first_number_that_is_not_zero(requirement, expected):
    published = ["0.0.0", "0.0.1", "0.0.3", "0.0.4", "0.3.4", "0.4.0", "1.7.0", "2.0.0"]
    assert best_match(requirement, published) == expected


def test_a_plain_range_takes_no_pre_release():
    assert best_match("^1.4.0", ["1.4.2", "1.5.0", "1.5.0-rc.1", "1.6.0-beta.2", "2.0.0-rc.1"]) == "1.5.0"
    assert best_match("<2.0.0", ["2.0.0-rc.1"]) is None


def test_a_range_opts_in_for_one_release():
    allowed = Range(">=1.5.0-rc.2")
    assert Version.parse("1.5.0-rc.10") in allowed
    assert Version.parse("1.6.0") in allowed
    assert Version.parse("1.5.0-rc.1") not in allowed
    assert Version.parse("1.6.0-beta.2") not in allowed


def test_any_bound_can_opt_in():
    assert best_match(">=1.0.0 <2.0.0-rc.3", ["1.9.0", "2.0.0-rc.2", "2.0.0-rc.3"]) == "2.0.0-rc.2"
    assert best_match("^1.5.0-rc.1", ["1.5.0-rc.2", "2.0.0-rc.1"]) == "1.5.0-rc.2"


def test_each_alternative_opts_in_for_itself():
    assert best_match("1.5.0-rc.1 || ^1.0.0", ["1.4.0", "1.5.0-rc.1", "1.5.0-rc.2"]) == "1.5.0-rc.1"
