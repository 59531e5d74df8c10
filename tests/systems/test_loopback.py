import json
from pathlib import Path

import pytest

from apps.sandboxes import systems
from apps.sandboxes.engine.containers import Container
from tests.systems.conftest import last_number

CLIENT = Path(__file__).with_name("official_client.py").read_text()


def shell(sandbox, command):
    ran = Container(sandbox.container).run(["bash", "-c", f"PATH=/opt/mimo-console/bin:$PATH; {command}"])
    return ran.exit_code, ran.output.decode(), ran.errors.decode()


def test_the_official_client_lists_and_calls_tools(sandbox):
    before = last_number(sandbox)
    calls = [
        (None, None),
        ("page", {"width": 2}),
        ("rows", {"count": 2}),
        ("rows", {"count": 0}),
        ("echo", {"value": None}),
        ("absent", {}),
    ]
    port = sandbox.folder.ports["calendar"]
    ran = Container(sandbox.container).run(["python3", "-c", CLIENT, str(port), json.dumps(calls)])
    assert ran.ok, ran.errors
    listed, *replies = map(json.loads, ran.output.splitlines())
    assert [(tool["name"], tool["description"], tool["inputSchema"]) for tool in listed["tools"]] == [
        (tool["name"], tool["description"], tool["input_schema"])
        for tool in systems.catalogue(sandbox)[0]["tools"]
    ]
    assert [(reply["isError"], [block["text"] for block in reply["content"]]) for reply in replies] == [
        (False, ['{\n  "text": "字字"\n}']),
        (False, ['{\n  "text": "字"\n}'] * 2),
        (False, []),
        (False, []),
        (True, ["Unknown tool: absent"]),
    ]
    logged = systems.calls_after(sandbox, before)
    assert [(call["via"], call["tool"], call["arguments"]) for call in logged] == [
        ("mcp", *call) for call in calls[1:]
    ]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("""mcp_call calendar rows '{"count": 1}'""", [{"text": "字"}]),
        ("""echo '{"value": "a=é"}' | mcp_call calendar echo -""", "a=é"),
        ("mcp_call calendar page width=2", {"text": "字字"}),
        ("mcp_call calendar echo value:=null", None),
    ],
)
def test_the_shell_command_prints_json_and_is_logged(sandbox, command, expected):
    before = last_number(sandbox)
    status, output, errors = shell(sandbox, command)
    assert (status, errors, json.loads(output)) == (0, "", expected)
    assert [(call["via"], call["result"]) for call in systems.calls_after(sandbox, before)] == [
        ("shell", expected)
    ]


def test_the_shell_command_lists_systems_and_tools(sandbox):
    assert json.loads(shell(sandbox, "mcp_call")[1]) == ["calendar", "ledger"]
    tools = json.loads(shell(sandbox, "mcp_call ledger __list__")[1])
    assert [tool["name"] for tool in tools] == ["list_entries", "post_entry"]


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("mcp_call ledger post_entry account=a amount=0", 1, "amount must not be 0"),
        ("mcp_call payroll __list__", 2, "The systems are calendar, ledger."),
        ("mcp_call ledger list_entries {limit:1}", 2, "not JSON"),
        ("mcp_call ledger list_entries [1]", 2, "must be a JSON object"),
    ],
)
def test_the_shell_command_fails_with_the_cause(sandbox, command, status, message):
    ran = shell(sandbox, command)
    assert ran[:2] == (status, "")
    assert message in ran[2]


def test_the_solver_shares_only_the_manifests_ports(sandbox):
    assert shell(sandbox, "ls -d /work/* /run/mimo-console /var/lib/mimo-console")[1] == ""
    sockets = shell(sandbox, "cat /proc/net/tcp /proc/net/tcp6")[1].splitlines()
    listening = {fields[1] for line in sockets if (fields := line.split())[3] == "0A"}
    assert listening == {f"0100007F:{port:04X}" for port in sandbox.folder.ports.values()}
    assert " @" not in shell(sandbox, "cat /proc/net/unix")[1]  # An abstract socket belongs to the network.
