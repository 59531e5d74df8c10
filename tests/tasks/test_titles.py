import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.tasks import languages, titles
from apps.tasks.listing import describe
from tests.support import rows

FILLER = "More words follow here. " * 10


@pytest.mark.parametrize(
    ("brief", "title"),
    [
        ("Crash on empty input\r\nIt fails.\r\n", "Crash on empty input"),
        ("## Support `__init__` in **all** [modules](http://a.invalid)\n", "Support __init__ in all modules"),
        ("# Problem Statement\n\n## Cache misses on reload\n\nText.", "Cache misses on reload"),
        ("# Problem Statement\n\n**Title:** Vec<T> loses items\n", "Vec<T> loses items"),
        ("<!-- a template -->\n**Describe the bug**\n```\ntrace\n```\nThe pool leaks.", "The pool leaks"),
        (
            f"Acme Companies, Inc. Finance wants the v1.2 file closed, e.g. Today. {FILLER}",
            "Acme Companies, Inc. Finance wants the v1.2 file closed, e.g. Today",
        ),
        (
            "The parser should accept a trailing comma in every kind of list that it\nreads.\n\nDetails.",
            "The parser should accept a trailing comma in every kind of list that it reads",
        ),
        (
            "# 问题描述\n\n请核对本季度的供应商对账单和付款记录。然后回复。",
            "请核对本季度的供应商对账单和付款记录",
        ),
        ("## Port it to C#", "Port it to C#"),
        ("word " * 100, "word " * 26 + "word…"),
        ("```\nonly code\n```", ""),
    ],
)
def test_a_title_is_the_first_thing_that_the_brief_says(brief, title):
    assert titles.from_brief(brief) == title


def test_a_chinese_music_brief_gives_its_key_tempo_and_style():
    brief = "创作一首G大调、100 BPM行板、2/4拍的波尔卡，篇幅32小节。"  # synthetic
    assert titles.from_music_brief(brief) == "G大调、100 BPM行板、2/4拍的波尔卡"


def test_a_terminal_brief_with_no_heading_takes_the_description():
    assert (
        describe(rows.spec_of(rows.terminal_row(brief="You are in /app."))).title
        == "Repair a report generator"
    )


@given(st.text() | st.text("#`*[]()<!-> \n\r.:aA。中"))
def test_any_brief_gives_one_short_line(brief):
    title = titles.from_brief(brief)
    assert len(title) <= titles.MAX_LENGTH
    assert len(title.splitlines()) <= 1


@pytest.mark.parametrize(
    ("path", "command", "brief", "language"),
    [
        ("pkg/a_test.go", "python3 run.py", "", "Go"),
        ("src/a.test.tsx", "npx jest", "", "TypeScript"),
        ("test_commands.json", "cargo test", "", "Rust"),
        ("mimo_build_env.tar.gz.b64", "bash x", "```ruby\n```", "Ruby"),
        ("data.txt", "make", "", ""),
    ],
)
def test_the_programming_language_ignores_the_runner_files(path, command, brief, language):
    patch = rows.new_file_patch(path, "x") + rows.new_file_patch("mimo_test_command.sh", command)
    assert languages.of_code(patch, brief) == language


def test_a_few_quoted_characters_do_not_make_a_brief_chinese():
    assert languages.of_text(f"The width of 中文 is wrong. {FILLER}") == "en"
    assert languages.of_text("调用 `Env.db_url_config` 时 scheme 被忽略了") == "zh"
