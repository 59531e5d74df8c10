import csv
import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent / "fixtures"


def side(key):
    return "train" if hashlib.sha256(str(key).encode()).digest()[-1] % 4 else "test"


@pytest.fixture
def split(tmp_path):
    def run(tickets):
        path = tmp_path / "tickets.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                [("id", "customer", "text", "label"), *((*ticket, "other") for ticket in tickets)]
            )
        command = [sys.executable, "-m", "splitter", path]
        result = subprocess.run(command, cwd="/app", stdout=subprocess.PIPE, check=True, timeout=15)
        return json.loads(result.stdout)

    return run


def test_the_saved_split_is_right():
    saved = json.loads(Path("/app/split.json").read_bytes())
    assert saved == json.loads((FIXTURES / "expected.json").read_bytes())


def test_texts_are_compared_in_their_normal_form(split):
    texts = ["Straße 12?", " STRASSE\n 12？", "strasse\u00a0１２?", "strasse12?"]
    assert split([(n, f"c{n}", text) for n, text in enumerate(texts, 1)])["groups"] == 2


def test_what_is_empty_relates_nothing(split):
    assert split([(1, "", "a"), (2, "", "b"), (3, "c3", ""), (4, "c4", " \n"), (5, "", "")])["groups"] == 5


def test_a_customer_is_not_related_to_a_text_that_names_them(split):
    assert split([(1, "c7", "hello"), (2, "c8", "c7")])["groups"] == 2


def test_the_smallest_id_decides_the_side_in_any_order(split):
    tickets = [(number + offset, f"c{number}", "") for number in range(2, 40) for offset in (1000, 0)]
    expected = {"groups": 38, "train": [], "test": []}
    for number, _, _ in sorted(tickets):
        expected[side(number % 1000)].append(number)
    assert split(tickets) == split(tickets[::-1]) == expected


def test_a_long_chain_is_one_group(split):
    chain = [(n, f"c{n // 2}", f"text {(n + 1) // 2}") for n in range(1, 20_001)]
    result = split(chain[::2] + chain[1::2])
    assert result["groups"] == 1
    assert result[side(1)] == list(range(1, 20_001))
