import json
from dataclasses import replace

import pytest

from apps.grading.graders.rubric import scoring
from apps.grading.graders.rubric.options import RubricOptions
from apps.tasks.rubrics import Rubric
from tests.grading.rubrics import codes, grade, llm, rule
from tests.support.judge import error, verdict
from tests.support.needs import shared

UPSTREAM = {"tier_weights": {}, "evidence_limit": 20_000}


def outcome(items, scores, **options):
    unscored = [scoring.unscored(item, RubricOptions(**options)) for item in Rubric(items=items).items]
    return scoring.outcome_of([replace(i, score=score) for i, score in zip(unscored, scores, strict=True)])


def real_items(path):
    return json.loads(shared(f"dataset/samples/general/{path}").read_text())["items"]


@pytest.mark.parametrize("options", [UPSTREAM, {}], ids=["upstream", "default"])
def test_the_datasets_worked_scores_are_reproduced(options):
    weights = [0.2, 0.2, 0.25, 0.2, 0.15]
    mixed = [*(llm(f"i{n}", weight=w) for n, w in enumerate(weights)), rule("unchanged", tier="sanity")]
    assert outcome(mixed, [0, 0, 0, 0, 0, 1], **options).reward == 0.5
    assert outcome(mixed, [1, 1, 0, 1, 1, 1], **options).reward == 0.875
    real = real_items("s3k_0852_finance_insurance_en_t2_rl_008/verifier_meta.items-only.json")
    assert outcome(real, [1, 0, 1, 0, 1, 1, 1, 1], **options).reward == 0.7
    assert outcome(real, [1, 1, 1, 1, 1, 1, 1, 0], **options).reward == 1  # the last has weight 0


def test_a_real_rubric_without_weights_is_weighted_by_tier_unless_told_otherwise(judge):
    items = real_items("s3k_0973_finance_insurance_zh_t1_rl_003/verifier_meta.json")
    judge.passes_when(lambda prompt: prompt.item_id != items[0]["id"])
    graded = grade(items, answer="共两项。", judge=judge)
    assert [item.weight for item in graded.items] == [3, 3, 2, 2, 3] and graded.reward == 0.7692
    asked = {(prompt.question, prompt.anchor, prompt.evidence) for prompt in judge.prompts}
    assert asked == {(item["question"], item["pass_anchor"], "共两项。") for item in items}
    assert grade(items, judge=judge, **UPSTREAM).reward == 0.8


def test_without_a_judge_the_grade_is_pending_with_its_range():
    pending = outcome([rule("a", weight=1), rule("b", weight=2), llm("c", weight=2)], [1, 0.25, None])
    assert (pending.status, pending.reward, pending.bounds) == ("pending", None, (0.3, 0.7))
    assert vars(pending.counts) == {"passed": 1, "partial": 1, "failed": 0, "undecided": 1}
    assert grade([llm("a")]).bounds == (0, 1)


def test_a_missing_verdict_is_a_fault_even_at_weight_0_and_the_others_are_kept(judge):
    judge.respond = lambda prompt: error(500) if prompt.item_id == "lost" else verdict(prompt.item_id, True)
    fault = grade([llm("given"), llm("lost", weight=0)], judge=judge)
    assert (fault.status, fault.reward, fault.bounds) == ("fault", None, None)
    assert [item.score for item in fault.items] == [1, None]
    assert "status 500" in fault.summary and "lost" not in fault.summary


@pytest.mark.parametrize("answer", ["", " \r\n\t", "\ufeff\n", "\u3000"])
def test_a_blank_answer_is_rejected_with_where_to_write_it(judge, answer):
    refusal = grade([llm("a")], answer=answer, judge=judge)
    assert refusal.status == "rejected" and "/work/workspace/answer.md" in refusal.summary
    assert judge.requests == []


def test_a_long_answer_is_cut_only_past_the_limit_and_with_a_warning(judge):
    answer = "字" * 20_000 + "the end"
    assert codes(grade([llm("a")], answer=answer, judge=judge)) == set()
    assert codes(grade([llm("a")], answer=answer, judge=judge, **UPSTREAM)) == {"evidence-cut"}
    assert [prompt.evidence for prompt in judge.prompts] == [answer, "字" * 20_000]
    assert "The last 7 characters of answer.md were cut off" in judge.prompts[1]


def test_gates_carry_no_weight_and_a_failed_one_is_0():
    items = [llm("gate", gate=True, weight=5), rule("a"), rule("b")]
    assert [outcome(items, [gate, 1, 0]).reward for gate in (1, 0)] == [0.5, 0]
    assert outcome(items, [None, 1, 1]).bounds == (0, 1)


def test_agent_and_vision_items_are_left_out(judge):
    graded = grade([llm("a"), llm("b", judge="vision"), {"id": "c", "method": "agent"}], judge=judge)
    assert (graded.reward, codes(graded), len(judge.requests)) == (1, {"item-left-out"}, 1)


def test_odd_rubrics_give_no_made_up_reward():
    assert outcome([], []).status == outcome([{"id": "a", "method": "new"}], [None]).status == "fault"
    assert codes(weightless := outcome([llm("a", weight=0)], [1])) == {"no-weight"} and weightless.reward == 0
    assert codes(over := outcome([rule("a"), rule("b")], [1.5, 0])) == {"score-out-of-range"}
    assert over.reward == 0.75 and outcome([rule("a")], [1.5]).status == "fault"
