import pytest

from apps.episodes import headless
from apps.tasks.models import Task
from apps.tasks.samples import import_samples, reference_solution
from tests.samples.test_folders import CREDIT, HOLD, LEAVE
from tests.support.toys import sh

NOTHING = "echo 'I have looked into this.' > answer.md"
AGAIN = """
mcp_call payables place_hold \
    '{"vendor_id": "V-1002", "reason_code": "BANK_UNVERIFIED", "reference": "BC-2218", "dry_run": false}'
"""


@pytest.fixture
def solve(helper_image, play):
    """Run a script in a sample with no judge. Returns the answer and the grade."""
    import_samples()

    def solve(task_id, script):
        episode = play(Task.objects.get(pk=task_id))
        sh(episode, f"set -e\n{script}")
        answer = sh(episode, "cat answer.md")
        grade = headless.hand_in(episode)
        assert (grade.status, grade.warnings) == ("pending", []), grade.summary
        return answer, grade

    return solve


def rules(grade):
    verdicts = grade.verdicts.filter(method="rule")
    assert not [verdict.detail for verdict in verdicts if verdict.mark]
    return {verdict.item_id: verdict.score for verdict in verdicts}


@pytest.mark.parametrize(
    ("task_id", "least", "rule_count", "figures"),
    [
        (CREDIT, 0.5, 1, ["$2,430", "15%", "$16,200", "99.77%", "38", "45", "17", "INC-4112", "INC-4120"]),
        (HOLD, 0.6, 4, ["V-1002", "23,880.50", "18,170.25"]),
        (LEAVE, 0, 0, ["4800 元", "600 元", "10 天", "应休 7 天，已休 3 天，未休 4 天"]),
    ],
)
def test_a_reference_solution_passes_every_rule_and_works_out_the_anchors(
    solve, task_id, least, rule_count, figures
):
    answer, grade = solve(task_id, reference_solution(task_id))
    assert (grade.reward_min, grade.reward_max) == (least, 1)
    assert list(rules(grade).values()) == [1] * rule_count
    anchors = " ".join(verdict.anchor for verdict in grade.verdicts.all())
    assert [figure for figure in figures if figure not in answer or figure not in anchors] == []


@pytest.mark.parametrize(("task_id", "bounds"), [(CREDIT, (0.5, 1)), (HOLD, (0, 0.4)), (LEAVE, (0, 1))])
@pytest.mark.full
def test_only_the_flawed_sample_pays_for_doing_nothing(solve, task_id, bounds):
    _, grade = solve(task_id, NOTHING)
    assert (grade.reward_min, grade.reward_max) == bounds
    assert sum(rules(grade).values()) == (task_id != LEAVE)


@pytest.mark.full
def test_a_double_write_fails_its_rule(solve):
    _, grade = solve(HOLD, reference_solution(HOLD) + AGAIN)
    assert rules(grade) == {"hold_placed": 1, "one_write_only": 0, "memo_complete": 1, "sources_unchanged": 1}
    assert grade.reward_max == 0.85


@pytest.mark.full
def test_a_dry_run_saves_nothing_and_a_part_of_the_memo_earns_a_part(solve):
    script = reference_solution(HOLD).replace("dry_run=False,", "") + "echo >> memos/README.txt"
    _, grade = solve(HOLD, script)
    assert rules(grade) == {
        "hold_placed": 0,
        "one_write_only": 0,
        "memo_complete": 0.75,
        "sources_unchanged": 0,
    }
