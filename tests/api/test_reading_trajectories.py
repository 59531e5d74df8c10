import json

import pytest

from apps.api.trajectories.atif import VERSIONS
from apps.api.trajectories.importing import harbor, limits, matching, parsing, work
from apps.jobs.errors import Failure
from tests.support import answers, rows, toys
from tests.support.trajectories import calls, document, says

GOOD = document(says("你好"))


def parsed(value):
    return parsing.trajectory(value).trajectory


@pytest.mark.parametrize("version", VERSIONS)
def test_every_version_is_read(version):
    assert parsed(GOOD | {"schema_version": version}).schema_version == version


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_windows_saves_it(encoding):
    text = json.dumps(GOOD, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert list(parsing.values(text.encode(encoding))) == [(None, GOOD)]


def test_a_broken_line_leaves_the_other_lines():
    line = json.dumps(GOOD)
    found = dict(parsing.values(f"{line[:-9]}\n{line}\n{line}\n".encode()))
    assert isinstance(found.pop(1), Failure)
    assert found == {2: GOOD, 3: GOOD}


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (GOOD | {"schema_version": "ATIF-v2.0"}, "schema_version: must be one of ATIF-v1.0 to ATIF-v1.8"),
        (GOOD | {"reward": 1}, "reward: is not a key of ATIF"),
        (document({"source": "agent"}), "steps[1].message: is missing"),
        (document(says([{"type": "image"}])), "steps[1].message[0]: an image part needs `source`"),
        (document(says("", step_id=7)), "step 2 has 7"),
        (document(*[says("")] * limits.STEPS), "may have 10,000"),
        (document(deep=json.loads("[" * 200 + "]" * 200)), "nested more than 100 deep"),
        ({"trial_name": "a"}, "a Harbor result"),
        (3, "not an ATIF trajectory"),
    ],
)
def test_a_fault_is_named_with_its_place(value, cause):
    with pytest.raises(Failure) as failure:
        parsed(value)
    assert cause in str(failure.value)


def test_what_no_database_stores_is_replaced():
    found = parsing.trajectory(document(says("a\0b\ud800"), loss=float("nan")))
    assert (found.trajectory.steps[1].message, found.trajectory.extra) == ("a�b�", {"loss": "NaN"})
    assert found.mended
    assert not parsing.trajectory(GOOD).mended


def test_a_task_is_found_by_id_then_by_harbor_then_by_brief_then_by_the_user(db):
    first, second = (
        answers.music_task("gK-1", "写一首圆舞曲。\nIn G."),
        answers.music_task("gK-2", "写一首圆舞曲。\nIn D."),
    )

    def found(value, trial="", named=""):
        return matching.find(parsed(value), harbor.Trial(task_name=trial), named)[0]

    assert found(document(task_id="gK-2"), "mimo/gk-1") == second
    assert found(document(brief=second.revision.spec.brief), "mimo/gk-1") == first
    assert found(document(brief="写一首圆舞曲。\r\nIn D.\n"), named="gK-1") == second
    assert found(document(brief="写一首圆舞曲。"), named="gK-1") == first
    with pytest.raises(matching.UnknownTask, match="It names gK-3, which has not been imported"):
        found(document(task_id="gK-3"))
    answers.music_task("gK-3", first.revision.spec.brief)
    with pytest.raises(matching.UnknownTask, match="2 tasks have its brief: gK-1, gK-3"):
        found(document(brief=first.revision.spec.brief))


def test_the_final_answer_is_what_the_calls_left(db, tmp_path):
    task = answers.rubric_task(tmp_path)
    create, done = calls("create", path="answer.md", file_text="one\ntwo\n"), says("Done.")

    def answer(*steps, **extra):
        return work.find(parsed(document(*steps, **extra)), task).answer

    assert answer(create, done, answer="given") == "given"
    assert answer(create, calls("mcp__env__submit", answer="sent")) == "sent"
    assert (
        answer(create, calls("bash", command="cat answer.md | wc -l"), calls("submit"), done) == "one\ntwo\n"
    )
    edits = [
        calls("str_replace", path="/work/workspace/answer.md", old_str="two", new_str="2"),
        calls("str_replace", path="answer.md", old_str="absent", new_str="x"),
        calls("insert", path="./answer.md", insert_line=1, text="half"),
        calls("create", path="/tmp/answer.md", file_text="elsewhere"),
    ]
    assert answer(create, *edits, done) == "one\nhalf\n2\n"
    assert answer(create, calls("bash", command="cat > answer.md <<'EOF'\n$5\nEOF"), done) == "$5\n"
    assert answer(calls("bash", command="ls"), done) == "Done."
    for command in ("echo more >> answer.md", "cat > answer.md <<EOF\n$total\nEOF"):
        with pytest.raises(Failure, match="A command may have written"):
            answer(create, calls("bash", command=command), done)
    with pytest.raises(Failure, match="no final answer"):
        answer(calls("bash", command="ls") | {"message": "Let me look."})


def test_a_patch_is_kept_only_if_it_changes_more_than_the_answer(db, tmp_path):
    task, patch = answers.rubric_task(tmp_path), rows.new_file_patch("answer.md", "Done")
    more = patch + rows.new_file_patch("memo.txt", "Hold")
    found = [work.find(parsed(document(answer="Done", patch=each)), task).patch for each in (patch, more)]
    assert found == ["", more]


def test_words_are_no_work_where_files_are_graded_or_the_trajectory_goes_on(db):
    with pytest.raises(Failure, match="holds no patch"):
        work.find(parsed(document(says("Fixed."), answer="Fixed.")), toys.code_task())
    with pytest.raises(Failure, match="goes on in another file"):
        work.find(parsed(GOOD | {"continued_trajectory_ref": "next.json"}), answers.music_task())
