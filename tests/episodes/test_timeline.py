from apps.episodes.models import Event
from apps.episodes.views.timeline import entries


def test_saves_of_one_file_in_a_row_are_one_entry_with_all_their_changes():
    saves = [("answer.md", "+a"), ("answer.md", "+b"), ("other.md", "+c"), ("answer.md", "+d")]
    log = [
        Event(kind="tool", data={"name": "create", "arguments": {"path": path}, "diff": diff})
        for path, diff in saves
    ]
    assert [(entry.words, entry.detail) for entry in entries([*log, Event(kind="paused")])] == [
        ("Wrote answer.md (2 saves)", "+a\n+b"),
        ("Wrote other.md", "+c"),
        ("Wrote answer.md", "+d"),
        ("Paused", ""),
    ]


def test_a_command_is_set_apart_and_stays_text():
    typed = Event(kind="typed", data={"terminal": 1, "line": "cat <b> (x)", "exit_code": 0})
    [entry] = entries([typed])
    assert entry.marked_up == "Ran <code>cat &lt;b&gt; (x)</code> (terminal 1, exit code 0)"
