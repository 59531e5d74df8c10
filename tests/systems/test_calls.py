import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from apps.sandboxes import systems
from apps.sandboxes.errors import SandboxError
from tests.systems.conftest import last_number

TYPED = {"plain": "a", "tested": 1, "either": []}


def result(sandbox, tool, **arguments):
    call = systems.call(sandbox, "calendar", tool, arguments)
    assert not call["is_error"], call["result"]
    return call["result"]


def test_the_catalogue_follows_the_datasets_rules(sandbox):
    calendar, ledger = systems.catalogue(sandbox)
    assert (calendar["name"], ledger["name"]) == ("calendar", "ledger")
    tools = {tool["name"]: tool for tool in calendar["tools"]}
    assert list(tools) == ["echo", "mark", "marks", "odd_values", "page", "read_note", "rows", "typed"]
    assert (tools["typed"]["description"], tools["echo"]["description"]) == ("Show what arrived.", "echo")
    assert tools["typed"]["doc"].endswith("description.\n\nArgs:\n    plain: Anything.")
    schema = tools["typed"]["input_schema"]
    assert schema["required"] == ["plain", "tested", "either"]
    assert {name: each.get("type") or each["anyOf"] for name, each in schema["properties"].items()} == {
        "plain": "string",
        "tested": "integer",
        "either": "array",
        "flag": "boolean",
        "ratio": "number",
        "note": "string",
        "ids": [{"type": "array", "items": {"type": "integer"}}, {"type": "null"}],
    }


def test_a_call_is_recorded_whole(sandbox):
    before = last_number(sandbox)
    call = systems.call(sandbox, "ledger", "list_entries", {"limit": 1, "offset": 1}, key="whole", via="api")
    assert call == {
        "number": before + 1,
        "at": pytest.approx(time.time(), abs=600),
        "seconds": call["seconds"],
        "via": "api",
        "key": "whole",
        "system": "ledger",
        "tool": "list_entries",
        "arguments": {"limit": 1, "offset": 1},
        "is_error": False,
        "result": {"items": [{"id": 2, "account": "cash", "amount": -20, "memo": "办公用品"}], "total": 3},
        "truncated": False,
    }
    assert systems.calls_after(sandbox, before) == list(systems.logged_calls(sandbox, before)) == [call]


def test_listing_is_a_call(sandbox):
    listed = result(sandbox, "__list__")
    assert {tuple(tool) for tool in listed} == {("name", "description", "inputSchema")}
    assert listed[-1]["name"] == "typed"


def test_digits_pass_for_an_integer_and_unknown_arguments_are_ignored(sandbox):
    assert result(sandbox, "typed", **TYPED | {"tested": "7", "unknown": 1})["tested"] == 7


@pytest.mark.parametrize(
    ("system", "tool", "arguments", "message"),
    [
        ("calendar", "typed", TYPED | {"note": None}, "note\n  Input should be a valid string"),
        ("calendar", "typed", TYPED | {"note": 7}, "note\n  Input should be a valid string"),
        ("calendar", "typed", {}, "Field required"),
        ("ledger", "post_entry", {"account": "a", "amount": 0}, "tool post_entry: amount must not be 0"),
        ("calendar", "mark", {"then": "exit"}, "it tried to end the process"),
        ("calendar", "_private", {}, "Unknown tool: _private"),
        ("calendar", "join", {}, "Unknown tool: join"),
        ("payroll", "echo", {}, "Unknown system: payroll. The systems are calendar, ledger."),
        ("calendar", "echo", [1], "must be a JSON object"),
        ("calendar", "echo", {"value": "x" * 1_000_000}, "the most is 1,000,000"),
        ("calendar", "echo", {"value": "\ud800"}, "Error executing tool echo"),
    ],
)
def test_a_bad_call_is_logged_as_an_error_without_source(sandbox, system, tool, arguments, message):
    call = systems.call(sandbox, system, tool, arguments)
    assert call["is_error"]
    assert message in call["result"]
    assert not any(sign in call["result"] for sign in ("Traceback", "raise ", "/work/tools"))
    assert systems.calls_after(sandbox, call["number"] - 1) == [call]


def test_a_huge_call_is_not_sent(sandbox):
    with pytest.raises(SandboxError, match="larger than 8 MiB"):
        systems.call(sandbox, "calendar", "echo", {"value": "x" * 2**23})


def test_results_are_strict_json(sandbox):
    assert result(sandbox, "odd_values") == {"ratio": "NaN", "path": "/work", "pair": [1, 2], "7": None}


def test_tools_see_the_workspace(sandbox):
    assert result(sandbox, "read_note").startswith("Post a fee")


def test_a_long_list_keeps_the_elements_that_fit(sandbox):
    call = systems.call(sandbox, "calendar", "rows", {"count": 300, "width": 988})  # 1,000 characters each
    *kept, notice = call["result"]
    assert (call["truncated"], len(kept)) == (True, 200)
    assert notice == {"_truncated": True, "_returned": 200, "_total": 300, "_note": notice["_note"]}


def test_any_other_long_result_becomes_a_preview(sandbox):
    assert result(sandbox, "page", width=199_988) == {"text": "字" * 199_988}
    cut = result(sandbox, "page", width=199_989)
    assert (cut["_truncated"], cut["_total_chars"], len(cut["_preview"])) == (True, 200_001, 200_000)


def test_calls_with_one_key_run_once(sandbox):
    before = result(sandbox, "marks")
    with ThreadPoolExecutor(4) as pool:
        calls = list(pool.map(lambda _: systems.call(sandbox, "calendar", "mark", {}, key="click"), range(8)))
    assert calls == [calls[0]] * 8
    assert result(sandbox, "marks") == before + 1


def test_a_waiting_reader_gets_the_next_call(sandbox):
    before = last_number(sandbox)
    assert systems.calls_after(sandbox, before, wait=0.05) == []
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(systems.calls_after, sandbox, before, 300)
        time.sleep(0.2)
        call = systems.call(sandbox, "calendar", "marks", {})
        assert waiting.result() == [call]


def test_a_batch_is_bounded(sandbox):
    before = last_number(sandbox)
    for _ in range(5):
        result(sandbox, "page", width=199_000)
    assert [call["number"] - before for call in systems.calls_after(sandbox, before)] == [1, 2, 3]
