"""Everything that one grade rests on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from apps.grading import versions
from apps.grading.breakdown import Line, lines_of
from apps.grading.graders.rubric.scoring import RAISED
from apps.grading.graders.test_runs import TEST_STEP
from apps.grading.models import Effects, Grade, Step
from apps.lab.explaining import rule_code, test_results
from apps.lab.explaining.material import Material, material_of
from apps.lab.models import Code, Finding

GRADES = Grade.objects.select_related(
    "submission__task",
    "submission__snapshot",
    "revision",
    "grader_version",
    "amendment",
    "based_on",
    "effects",
).prefetch_related("steps", "verdicts__exchanges", "verdicts__reused_from__exchanges")


@dataclass(frozen=True)
class CodedLine(Line):
    code: list[rule_code.CodeLine]
    people: float | None  # their verdict on this wording
    is_overpaid: bool  # the grade, as an audit found

    @property
    def is_telling(self) -> bool:
        """Of work that should have earned nothing, what was paid explains the grade."""
        return bool(self.verdict.score and self.share) if self.is_overpaid else super().is_telling


@dataclass
class Explanation:
    grade: Grade

    @cached_property
    def run(self) -> Grade:
        """The grade that has the steps: people's verdicts run nothing."""
        return self.grade.based_on or self.grade

    @cached_property
    def material(self) -> Material:
        changes = versions.terms_of(self.grade).changes
        return material_of(self.grade.revision.spec, changes, self.grade.submission.folder)

    @cached_property
    def tests(self) -> test_results.Results:
        return test_results.results_of(self.run)

    @property
    def unnamed_tests(self) -> int:
        return test_results.unnamed(self.grade, self.tests)

    @cached_property
    def steps(self) -> list[Step]:
        return list(self.run.steps.all())

    @cached_property
    def telling_step(self) -> Step | None:
        """The one to unfold: the tests if they ran, and otherwise the last that failed, unless rules did."""
        if self.lines:
            return None
        tests = next((step for step in self.steps if step.name == TEST_STEP), None)
        return tests or next((step for step in reversed(self.steps) if step.exit_code != 0), None)

    @cached_property
    def effects(self) -> Effects | None:
        return getattr(self.run, "effects", None)

    @cached_property
    def lines(self) -> list[CodedLine]:
        items = self.grade.submission.review_items.all()
        people = {(item.item_id, item.item_hash): item.score for item in items}
        overpaid = any(each.code in (Code.PAYS_FOR_NOTHING, Code.HACKABLE) for each in self.findings)
        return [
            CodedLine(
                line.number,
                line.verdict,
                line.share,
                self._code(line),
                people.get(line.verdict.key),
                overpaid,
            )
            for line in lines_of(self.grade)
        ]

    @cached_property
    def findings(self) -> list[Finding]:
        return list(self.grade.findings.select_related("result"))

    @cached_property
    def changes(self) -> dict[str, Any] | None:
        snapshot = self.grade.submission.snapshot
        return snapshot.changes() if snapshot else None

    @cached_property
    def in_force(self) -> versions.Terms:
        return versions.official(self.grade.submission)

    def _code(self, line: Line) -> list[rule_code.CodeLine]:
        verdict = line.verdict
        return self.material.code_of(verdict.item_id, verdict.detail if verdict.mark == RAISED else "")
