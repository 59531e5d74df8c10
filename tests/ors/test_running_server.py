"""The API of one running server. The official client's long call runs while the earlier tests do."""

import json
import re
from functools import cache
from uuid import UUID

import pytest
from playwright.sync_api import expect

from apps.sandboxes.models import Sandbox
from tests.browser.desk import Desk
from tests.browser.workbench import Workbench
from tests.ors import official
from tests.ors.protocol import result_of, text_of
from tests.ors.site import (
    ANSWER,
    CLIENT_SECRET,
    CODE,
    FAULTY,
    FEE,
    GENERAL,
    MUSIC,
    SCRIPTS,
    TERMINAL,
    Site,
)
from tests.support import folders, toys
from tests.support.answers import BRIEF, TUNE
from tests.support.judge import KEY, Reply, ScriptedJudge, says
from tests.support.needs import ROOT, eventually

SPACES = "x" + " " * 20_000 + "y"
SOLUTIONS = {**SCRIPTS, MUSIC: TUNE}
SUBMIT = ["submit", {}]
PLANS = {
    CODE: [
        "MimoCode",
        CODE,
        [
            ["bash", {"command": "sleep 32; printf 'x%20000sy'"}],
            ["str_replace", {"path": "calc.py", "old_str": "a - b", "new_str": "a + b"}],
            SUBMIT,
        ],
    ],
    TERMINAL: ["GeneralReasoning/MimoGeneral", TERMINAL, [["bash", {"command": SCRIPTS[TERMINAL]}], SUBMIT]],
    GENERAL: [
        "MimoGeneral",
        GENERAL,
        [
            ["mcp_call", {"system": "ledger", "tool": "__list__"}],
            ["mcp_call", {"system": "ledger", "tool": "post_entry", "arguments": {**FEE, "amount": 0}}],
            ["mcp_call", {"system": "ledger", "tool": "post_entry", "arguments": FEE}],
            SUBMIT,
            ["create", {"path": "answer.md", "file_text": f"{ANSWER}\n"}],
            SUBMIT,
        ],
        "MimoGeneral",
    ],
    MUSIC: ["MimoMusic", MUSIC, [["", TUNE]]],
    FAULTY: ["MimoGeneral", FAULTY, [SUBMIT]],
}


@pytest.fixture(scope="module")
def server(toy_image, helper_image, tmp_path_factory):
    with ScriptedJudge() as judge:
        site = Site(tmp_path_factory.mktemp("ors"), judge, helper_image)
        try:
            yield site.serve()
        finally:
            site.stop()


@pytest.fixture(scope="module", autouse=True)
def played(server):
    """A function that waits for the official client, and gives what it saw of each plan."""
    with official.launch("play.py", json.dumps(PLANS), url=server.url, token=server.token) as process:
        yield cache(lambda: json.loads(official.output_of(process).splitlines()[-1]))
        process.kill()


@pytest.fixture(scope="module")
def shell(server):
    caller = server.caller().start("MimoCode", CODE)
    yield caller
    caller.post("/delete")


def test_the_file_tools_read_and_edit_and_say_what_they_cannot(shell):
    assert shell.text("create", path="new/文.txt", file_text="one\nthree\n") == "Saved new/文.txt."
    shell.text("insert", path="new/文.txt", insert_line=1, text="two")
    shell.text("str_replace", path="/testbed/new/文.txt", old_str="three", new_str="3")
    assert shell.text("view", path="new/文.txt") == "     1\tone\n     2\ttwo\n     3\t3\n"
    assert shell.text("view", path="new/文.txt", view_range=[2, -1]) == "     2\ttwo\n     3\t3\n"
    for words, name, arguments in [
        ("more than once", "str_replace", {"path": "new/文.txt", "old_str": "o", "new_str": ""}),
        ("no line 9", "insert", {"path": "new/文.txt", "insert_line": 9, "text": "x"}),
        ("absent", "view", {"path": "absent"}),
        ("not a regular file", "view", {"path": "new"}),
        ("no NUL", "bash", {"command": "\0"}),
    ]:
        assert re.match(f"Error: .*{words}", shell.text(name, **arguments))
    assert shell.text("bash", command="cat new/*; pwd; exit 3") == "one\ntwo\n3\n/testbed\n[Exit code 3]"
    assert shell.call("mcp_call", system="ledger", tool="__list__")["reason"] == "not_found"


def test_a_tools_time_and_output_are_limited(shell):
    stopped = shell.call("bash", command="echo begun; sleep 600", timeout=1)
    assert text_of(stopped) == "begun\n\n[The command was stopped after 1 s.]"
    assert stopped["output"]["metadata"] == {"exit_code": None, "timed_out": True}
    assert shell.call("bash", command="true", timeout=601)["reason"] == "input_validation"

    flood = shell.text("bash", command="seq 100000 | tee /tmp/long", timeout=None)
    assert flood.startswith("[The first 528,895 bytes are left out.]\n")
    assert flood.endswith("100000\n[Exit code 0]") and len(flood) < 60_100
    viewed = shell.text("view", path="/tmp/long")
    assert viewed.startswith("     1\t1\n") and viewed.endswith("with view_range.]") and len(viewed) < 60_100


def test_a_client_attaches_again_to_a_running_call_which_runs_once(shell):
    asked = {"name": "bash", "input": {"command": "echo ran >>/tmp/runs; sleep 8; cat /tmp/runs"}}
    name, task_id = next(shell.stream(**asked))
    shell.response.close()
    again = list(shell.stream(**asked, task_id=task_id))
    assert again[:2] == [(name, task_id), ("", "running")]
    assert text_of(result_of(again)) == "ran\n[Exit code 0]"


def test_a_stopped_sandbox_starts_again_at_the_next_call(shell, server, engine):
    shell.text("bash", command="echo kept >/tmp/kept")
    ((sandbox,),) = server.query("SELECT sandbox_id FROM episodes_episode WHERE solver_name = 'small-model'")
    engine.kill(Sandbox(pk=UUID(sandbox)).container)
    eventually(lambda: server.query("SELECT 1 FROM episodes_episode WHERE state = 'stopped'"))
    assert re.fullmatch(
        r"\[The sandbox was stopped.*\]\nkept\n.*", shell.text("bash", command="cat /tmp/kept")
    )
    assert shell.text("bash", command="true") == "[Exit code 0]"


@pytest.mark.full
def test_a_refused_submit_goes_on_and_a_grade_tells_no_test_names(shell):
    shell.text("bash", command="echo broken >tests/test_calc.py")
    refusal = shell.text("submit")
    assert "submit again" in refusal and refusal.endswith("In the way: tests/test_calc.py")
    shell.text("bash", command="git checkout tests")
    result = shell.call("submit")
    assert (result["output"]["reward"], result["output"]["finished"]) == (0, True)
    assert re.search(r"Exit code: 1\n1 passed, 1 failed", text_of(result))
    assert toys.MARKER not in refusal + json.dumps(result)
    assert shell.call("bash", command="ls")["reason"] == "episode_finished"


@pytest.mark.full
def test_a_models_episode_is_watched_live_and_exported(server, page):
    page.goto(server.operator_link)
    page.get_by_role("link", name="Models").click()
    watched = server.caller().start("MimoGeneral", TERMINAL, env={"MODEL_NAME": "模型 <b>7B</b>"})
    page.get_by_role("row").filter(has_text="模型 <b>7B</b>").get_by_role("link").click()
    expect(page.locator("header h1")).to_contain_text("模型 <b>7B</b>")
    watched.text("bash", command=toys.FIX)
    expect(page.locator("#timeline")).to_contain_text(f"Ran {toys.FIX} (exit code 0)")
    expect(page.locator("#changes")).to_contain_text("return a + b")
    assert watched.call("submit")["output"]["reward"] == 1
    expect(page.locator("#result h2")).to_have_text("Reward 1")
    expect(page.locator("#timeline")).to_contain_text("ada connected 模型 <b>7B</b> through the API")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export as ATIF").click()
    trajectory = json.loads(download.value.path().read_text())
    prompt, *steps = trajectory["steps"]
    assert (trajectory["agent"]["model_name"], trajectory["extra"]["reward"]) == ("模型 <b>7B</b>", 1)
    assert prompt["message"] == watched.get("/MimoGeneral/prompt").json()[0]["text"]
    assert [step["tool_calls"][0]["function_name"] for step in steps] == ["bash", "submit"]


@pytest.mark.full
def test_the_example_in_the_docs_runs_a_model_through_an_episode(server):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text(), re.DOTALL)
    assert len(example.splitlines()) <= 20
    call = {"id": "c1", "type": "function", "function": {"name": "bash"}}
    call["function"]["arguments"] = json.dumps({"command": f"{toys.FIX}; echo mended"})
    choice = {"message": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}
    with ScriptedJudge() as model:
        model.script = [Reply(json.dumps({"choices": [choice]})), says("Done."), says(f"```abc\n{TUNE}```")]
        runs = ["coder MimoCode test 0", "composer MimoMusic train 0"]
        process = official.launch(
            "example.py", example, *runs, url=server.url, token=server.token, **model.environment
        )
        rewards = re.findall("^Reward: (.*)", official.output_of(process), re.MULTILINE)
    stored = server.query(
        "SELECT reward FROM grading_grade JOIN grading_submission s ON s.id = submission_id "
        "WHERE author_name IN ('coder', 'composer') ORDER BY author_name"
    )
    assert [(float(each),) for each in rewards] == stored and stored[0] == (1,) and stored[1][0] > 0
    first, second, music = model.requests
    assert "command" in first["tools"][0]["function"]["parameters"]["properties"] and "tools" not in music
    assert second["messages"][-1] == {
        "role": "tool",
        "tool_call_id": "c1",
        "content": "mended\n[Exit code 0]",
    }


def graded_by_api(server, played):
    return [server.grade_of(played()[task]["results"][-1]["metadata"]["submission"]) for task in SOLUTIONS]


def test_the_same_solution_gets_the_same_grade_by_command_and_api(server, played, tmp_path):
    commands = []
    for task, text in SOLUTIONS.items():
        (tmp_path / task).write_text(text)
        commands.append(
            ["grade", task, "--script" if task in SCRIPTS else "--answer", tmp_path / task, "--json"]
        )
    by_command = [server.grade_of(json.loads(each)["submission"]) for each in server.commands(*commands)]
    assert by_command == graded_by_api(server, played)
    code, terminal, general, music = rewards = [grade[0] for grade in by_command]
    assert [played()[task]["results"][-1]["reward"] for task in SOLUTIONS] == rewards
    assert (code, terminal) == (1, 0) and 0 < general < 1 and 0 < music < 1


@pytest.mark.full
def test_the_same_solution_gets_the_same_grade_by_browser_and_api(server, played, page):
    page.goto(server.person_link)
    by_browser = []
    for task in SOLUTIONS:
        page.goto(f"{server.url}/tasks/{task}/")
        page.get_by_role("button", name="Start").click()
        bench = (Desk if task == GENERAL else Workbench)(page)
        if task in SCRIPTS:
            bench.ready().run(SCRIPTS[task])
        else:
            bench.editor.fill(TUNE)
        if task == GENERAL:
            expect(bench.editor).to_contain_text(ANSWER)
        bench.submit()
        expect(page.locator("#result h2")).to_contain_text("Reward")
        ((key,),) = server.query(
            "SELECT id FROM grading_submission WHERE origin = 'human' AND task_id = ?", task
        )
        by_browser.append(server.grade_of(key))
    assert by_browser == graded_by_api(server, played)


def test_the_official_client_completes_an_episode_of_each_family(played):
    for task in (CODE, TERMINAL, GENERAL, MUSIC):
        *earlier, last = played()[task]["results"]
        assert last["finished"] and not any(
            each["finished"] or each["reward"] is not None for each in earlier
        )
    assert played()[CODE]["results"][0]["text"] == f"{SPACES}\n[Exit code 0]"
    assert "The sum is wrong." in played()[CODE]["prompt"] and "/testbed" in played()[CODE]["prompt"]
    assert played()[MUSIC]["prompt"].startswith(BRIEF) and played()[MUSIC]["tools"] == []

    general = played()[GENERAL]
    listed, failed, posted, refused, *_ = (each["text"] for each in general["results"])
    assert "mcp_call" in general["tools"] and "mcp_call: ledger." in general["prompt"]
    assert "list_entries" in listed and "post_entry" in listed
    assert failed.startswith("Error: ") and "amount must not be 0" in failed
    assert json.loads(posted) == {"id": 4, "saved": True}
    assert "/work/workspace/answer.md" in refused
    assert not re.search(f"{folders.MARKER}|{toys.MARKER}", json.dumps(played()))


def test_a_graders_fault_reaches_the_official_client_as_an_error(played):
    (result,) = played()[FAULTY]["results"]
    assert "There is no reward" in result["failed"]


@pytest.mark.full
def test_a_client_attaches_again_after_the_server_is_killed(server, played):
    played()
    caller = server.caller().start("MimoCode", CODE)
    asked = {"name": "bash", "input": {"command": "echo ran >>runs; sleep 60"}}
    _, task_id = next(caller.stream(**asked))
    eventually(lambda: server.query("SELECT 1 FROM ors_call WHERE begun AND key = ?", task_id))
    server.stop(kill=True)
    server.serve()
    assert "was not run again" in text_of(result_of(caller.stream(**asked, task_id=task_id)))
    assert caller.text("bash", command="touch runs; grep -c ran runs")[0] in "01"
    caller.text("bash", command=toys.FIX)
    assert caller.call("submit")["output"]["reward"] == 1


def test_a_clients_secrets_are_neither_used_nor_kept_nor_logged(server, played):
    played()
    assert set(server.judge.keys) == {KEY}
    assert "DEBUG daphne.http_protocol" in server.log and "Traceback" not in server.log
    kept = b"".join(file.read_bytes() for file in server.home.glob("*") if file.is_file())
    for secret in (CLIENT_SECRET[:24], "sk-of-the-client", server.token[5:-4]):
        assert secret.encode() not in kept


@pytest.mark.full
def test_an_mcp_call_that_never_reaches_its_system_is_logged(server):
    api = server.caller().start("MimoGeneral", GENERAL)
    result = api.call("mcp_call", system="ledger", tool="post_entry", arguments="[1]")
    api.post("/delete")
    ((data,),) = server.query(
        "SELECT data FROM episodes_event WHERE kind = 'call_failed' AND data LIKE '%[1]%'"
    )
    logged = json.loads(data)
    assert "must be a JSON object" in logged["reason"] and logged["reason"] in text_of(result)
    assert json.loads(logged["text"])["input"]["tool"] == "post_entry"
