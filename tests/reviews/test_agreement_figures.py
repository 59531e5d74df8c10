"""The statistics, against examples worked by hand and published ones."""

import json
import random
from fractions import Fraction as F
from itertools import permutations
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from apps.reviews.agreement import measures, reports

WORDS = {"P": "pass", "F": "fail", "?": "cant_tell"}
HEADLINE = ("alpha", "kappa", "false_pass_rate", "false_fail_rate")


def report(*items):
    """An item is the judge's verdict and then each person's. A dot is no row."""
    rows = [
        f"{item},{f'person{rater}' if rater else 'judge'},{WORDS[letter]}"
        for item, letters in enumerate(items)
        for rater, letter in enumerate(letters)
        if letter != "."
    ]
    return reports.of_file("\n".join(["item,rater,verdict", *rows]).encode())


def music(*items):
    rows = [
        f"{item},{f'person{rater}' if rater else 'judge'},score,{score}"
        for item, scores in enumerate(items)
        for rater, score in enumerate(scores)
        if score != "."
    ]
    return reports.of_file("\n".join(["item,rater,verdict,score", *rows]).encode())["music"]


def at_most(errors, size, rate):
    return sum(comb(size, k) * rate**k * (1 - rate) ** (size - k) for k in range(errors + 1))


def test_a_worked_example():
    found = report("PPPP", "PPPF", "PP", "FPP", "FFFF", "FFF?", "PFFP", "PPF", ".FF", "P?")
    assert found["confusion"] == {
        "people_pass": {"judge_pass": 3, "judge_fail": 1},
        "people_fail": {"judge_pass": 1, "judge_fail": 2},
    }
    assert (found["false_pass_rate"], found["false_fail_rate"]) == approx((1 / 3, 1 / 4))
    chance = F(4, 7) * F(4, 7) + F(3, 7) * F(3, 7)
    assert found["kappa"] == approx(float((F(5, 7) - chance) / (1 - chance)))
    # Eight items have two votes or more: 9 passes and 11 fails. Three of them hold one coincidence each
    # of a pass with a fail.
    assert found["alpha"] == approx(float(1 - F(19 * 3, 9 * 11)))
    assert (found["items"], found["compared"], found["alpha_items"]) == (10, 7, 8)
    assert [found["items_left_out"][reason] for reason in ("tie", "no_judge", "no_people")] == [1, 1, 1]
    assert found["votes_left_out"]["cant_tell"] == 2
    assert "the false-pass rate (3)" in found["warnings"][0]


def test_many_ties_are_warned_of():
    assert "tied on 2 of 10 items" in report(*["PPP"] * 8, *["PPF"] * 2)["warnings"][-1]
    assert "tied" not in report(*["PPP"] * 9, "PPF")["warnings"][-1]


def test_kappa_with_unlike_margins():
    found = report(*["PP"] * 20, *["FP"] * 5, *["PF"] * 10, *["FF"] * 15)
    assert found["kappa"] == approx((0.7 - 0.5) / (1 - 0.5))
    assert (found["false_pass_rate"], found["false_fail_rate"]) == (10 / 25, 5 / 25)


def test_krippendorffs_own_examples():
    """The values are those of his "Computing Krippendorff's Alpha-Reliability"."""
    binary = (f".{one}{other}" for one, other in zip("FPFFFFFFPF", "PPPFFPFFFF", strict=True))
    assert report(*binary)["alpha"] == approx(0.095, abs=5e-4)
    observers = ("." * 12, "123321412...", "1233224125.3", ".3332342251.", "12332441251.")
    assert music(*zip(*observers, strict=True))["alpha"] == approx(0.849, abs=5e-4)


@given(st.lists(st.lists(st.integers(0, 10), max_size=4), max_size=8))
def test_alpha_follows_its_definition(items):
    def squares(votes):
        return F(sum((one - other) ** 2 for one, other in permutations(votes, 2)), len(votes) - 1)

    shared = [votes for votes in items if len(votes) > 1]
    expected = squares([vote for votes in shared for vote in votes])
    worked = approx(float(1 - sum(map(squares, shared)) / expected), abs=1e-9) if expected else None
    assert measures.alpha(items) == worked


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (["PPP", "PPP"], (None, None, None, 0)),
        (["FFF"], (None, None, 0, None)),
        (["PP", "FF"], (None, 1, 0, 0)),
        (["FPP", "PFF"], (1, -1, 1, 1)),
        (["FP"], (None, 0, None, 1)),
        (["PPF"], (0, None, None, None)),
        ([".PP", ".FF"], (1, None, None, None)),
        (["P", "F"], (None, None, None, None)),
        (["???"], (None, None, None, None)),
    ],
)
def test_what_is_undefined_is_null(items, expected):
    found = json.loads(json.dumps(report(*items), allow_nan=False))
    assert tuple(found[name] for name in HEADLINE) == approx(expected)


def test_independent_items_get_the_exact_binomial_interval():
    low, high = report(*["PF"] * 3, *["FF"] * 17)["false_pass_interval"]
    assert (at_most(3, 20, high), 1 - at_most(2, 20, low)) == approx((0.025, 0.025))


def test_a_faultless_judge_is_trusted_only_as_far_as_the_number_of_submissions():
    assert measures.rate_interval([(0, 10)] * 5) == approx([0, 1 - 0.025 ** (1 / 5)])
    assert measures.rate_interval([(7, 7)]) == approx([0.025, 1])


def test_the_effective_size_of_a_worked_example():
    clusters = [(0, 4)] * 4 + [(1, 4)] * 4 + [(3, 4)] * 2
    variance = F(10, 9) * (4 * 1 + 4 * 0 + 2 * 4) / 40**2
    from_tables = (2.0227 / 2.2622) ** 2  # Student's t for 39 and for 9 degrees of freedom
    assert measures.effective_size(clusters, 0.25) == approx(3 / 16 / variance * from_tables, rel=1e-4)


def test_the_interval_holds_the_true_rate_when_errors_come_together():
    chance, held = random.Random(1), 0
    for _ in range(300):
        rates = [chance.betavariate(0.2, 0.8) for _ in range(20)]
        low, high = measures.rate_interval([(sum(chance.random() < p for _ in range(8)), 8) for p in rates])
        held += low <= 0.2 <= high
    assert held >= 0.93 * 300


def test_music_has_its_errors_and_its_cut():
    found = music((8, 6, 7), (2, 4, 4), (5, 1, 2), (3, 3), (0, 2))
    assert (found["bias"], found["absolute_error"]) == approx((1 / 5, 9 / 5))  # of 1.5, -2, 3.5, 0 and -2
    margin = 2.7764 * (22.3 / 4 / 5) ** 0.5
    assert found["bias_interval"] == approx([0.2 - margin, 0.2 + margin], abs=1e-3)
    assert found["cut_rate"] == 2 / 5
    assert [list(row.values()) for row in found["confusion"].values()] == [[1, 0, 1], [0, 1, 0], [1, 0, 1]]


def test_an_exported_file_of_examples_is_read_and_enters_no_figure():
    lines = ["1,judge,pass,examples", "1,a,fail,examples", "2,judge,pass,random", "2,a,pass,random"]
    found = reports.of_file("\n".join(["item,rater,verdict,selection", *lines]).encode())
    alone = reports.of_file("\n".join(["item,rater,verdict,selection", *lines[2:]]).encode())
    assert found["items"] == alone["items"] == 1
    assert found["false_pass_counts"] == alone["false_pass_counts"]
