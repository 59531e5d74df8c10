import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from apps.tasks import browsing
from tests.support import rows


def found(text):
    selection = browsing.Selection(text)
    ids = list(browsing.Found(selection).ids())
    assert sorted(ids) == sorted(task.pk for task in browsing.matches(selection))
    return ids


@pytest.fixture
def catalogue(load):
    load(
        rows.code_row("format-code-task-001647", "Pool leak\nSee `Env.db_url_config` in the Café parser."),
        rows.code_row("z-parser", "Parser crash\nNOT again.", test_patch="zebra", test_command="zebra"),
        rows.terminal_row("shell", files={"test.sh": "zebra", "zebra.py": ""}, tags=["paramiko"]),
        rows.general_row("zh", "请查看供应链跟踪单，核对ERP记录。"),
    )


def test_words_ids_and_chinese_are_found_and_hidden_material_is_not(catalogue):
    code = "format-code-task-001647"
    expected = {
        "parser": ["z-parser", code],
        "PARS": ["z-parser", code],
        "leak pool": [code],
        "pool l": [code],
        "db_url_config()": [code],
        "cafe": [code],
        "ｃａｆé": [code],
        code: [code],
        "0016": [code],
        "1647": [code],
        "paramiko": ["shell"],
        'NOT "again': ["z-parser"],
        **{text: ["zh"] for text in ["供应", "应链", "供应链跟踪", "单", "核对erp", "erp 记录"]},
        **{text: [] for text in ["zebra", "供链", "单核", "pool crash", "*"]},
    }
    assert {text: found(text) for text in expected} == expected


def test_matches_in_the_title_lead_by_the_same_rules_as_any_match(load):
    body = "\nA pool leak in E minor, 供应链"
    titles = {
        "a": "Whirlpool bleak",
        "b": "Pool lane, every minor",
        "c": "Pools leak, E minor",
        "d": "供应链",
    }
    load(*(rows.code_row(task_id, title + body) for task_id, title in titles.items()))
    expected = {"poo": "bcad", "leak pool": "cabd", "e minor": "cabd", "pool e": "cabd", "供": "dabc"}
    assert {text: "".join(found(text)) for text in expected} == expected


def test_a_changed_task_is_found_by_its_new_words_only(load):
    load(rows.code_row("a", "Walrus"))
    load(rows.code_row("a", "Penguin"))
    assert (found("walrus"), found("penguin")) == ([], ["a"])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=50)
@given(text=st.text(max_size=30).filter(lambda text: "\0" not in text))
def test_any_text_finds_a_brief_that_is_that_text(db, text):
    rows.make_task(rows.spec_of(rows.code_row("a", f"word {text}")))
    assert found(f"word {text}") == ["a"]
