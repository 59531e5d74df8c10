"""The texts that an item is decided on, as the judge was given them. Nothing here depends on its verdict."""

import re
from dataclasses import dataclass

from django.db.models import QuerySet

from apps.grading.graders.rubric.evidence import ANSWER, files_of, of_answer
from apps.grading.graders.rubric.options import RubricOptions
from apps.grading.models import Exchange, Verdict
from apps.reviews.models import Item
from apps.tasks import amendments

# The three forms that `questions.question_for` gives a file. A quoted text cannot hold its own END line.
_EXHIBIT = re.compile(
    r"^<<<BEGIN (?P<mark>\w{32}) (?P<name>[^\n]*)>>>\n(?P<text>.*?)\n<<<END (?P=mark)>>>"
    r"(?:\nThe last (?P<cut>[\d,]+) characters of )?"
    r"|^The file (?P<absent>[^\n]*) (?P<problem>is missing|cannot be read as text)\.$",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Exhibit:
    name: str
    text: str | None = None  # none if it had none to give, or was never put to the judge
    cut: int = 0  # characters past the judge's limit
    problem: str = ""

    @property
    def is_answer(self) -> bool:
        return self.name == ANSWER


def exhibits_of(item: Item) -> list[Exhibit]:
    submission, verdict = item.submission, item.verdict
    changes = amendments.changes_of(verdict.grade.amendment)
    rubric = amendments.amended_rubric(submission.folder, changes).items if submission.folder else ()
    names = next((files_of(each) for each in rubric if each.id == item.item_id), [ANSWER])
    limit = RubricOptions.model_validate(verdict.grade.grader_version.options).evidence_limit
    answer = of_answer(submission.answer, limit)
    given = {} if names == [ANSWER] else _given(verdict)
    given[ANSWER] = Exhibit(ANSWER, answer.text, answer.cut)
    return [given.get(name, Exhibit(name)) for name in names]


def exchanges_of(verdict: Verdict) -> QuerySet[Exchange]:
    return Exchange.objects.filter(verdict=verdict.reused_from_id or verdict.pk)


def _given(verdict: Verdict) -> dict[str, Exhibit]:
    request = exchanges_of(verdict).values_list("request", flat=True).first()
    prompt = request["messages"][-1]["content"] if request else ""
    evidence = prompt.partition(f"Anchor:\n{verdict.anchor}\n\nEvidence:\n\n")[2]
    exhibits = (
        Exhibit(found["absent"], problem=found["problem"])
        if found["problem"]
        else Exhibit(found["name"], found["text"], int((found["cut"] or "0").replace(",", "")))
        for found in _EXHIBIT.finditer(evidence)
    )
    return {exhibit.name: exhibit for exhibit in exhibits}
