import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps import decoding

WORDS = ["The fee", " is ", "|:GABc|", "\n", "charset=gb18030", *"’“—×é€→✓♪。答案余额🎵"]


@given(st.lists(st.sampled_from(WORDS)).map("".join))
def test_valid_utf8_is_never_read_as_anything_else(text):
    assert decoding.decode(text.encode())[0] == text


def test_the_whole_file_is_looked_at():
    text = "t1,a,plain\n" * 30_000 + "t2,a,余额是对的\n"
    assert decoding.decode(text.encode())[0] == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,answer\nt1,Müller doesn’t agree\n", "cp1252"),
        ("id,answer\nt1,余额是一百元\n", "gb18030"),
        ("id,answer\nt1,余额\n", "utf-16"),
        ("id,answer\nt1,余额\n", "utf-8-sig"),
    ],
)
def test_what_spreadsheets_save_is_read(text, encoding):
    assert decoding.decode(text.encode(encoding)) == (text, encoding)
