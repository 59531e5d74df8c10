"""Attempts gathered into columns, and the terms under which they were graded."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from apps.api.comparing.attempts import Attempt
from apps.grading.models import Grade, Origin

VIEWS = {"group": "By group", "author": "By author", "attempt": "Each attempt"}
KINDS = {
    "baseline": "Human baseline",
    "human": "Human, no baseline",
    "exploit": "Human exploit",
    Origin.MODEL: "Model",
    Origin.IMPORT: "Imported",
}


@dataclass(frozen=True)
class Terms:
    """Grades compare only if they share these."""

    key: str
    label: str
    words: str
    count: int


@dataclass(frozen=True)
class Column:
    name: str
    attempts: list[Attempt]
    terms: list[str]  # labels, where the task's grades differ in them
    url: str  # of its one submission, or of its attempts one by one

    @property
    def kind(self) -> str:
        first = self.attempts[0]
        return KINDS[first.kind] if self.name == first.author else ""

    @property
    def answers_only(self) -> int:
        return sum(each.answer_only for each in self.attempts)


def terms_key(grade: Grade) -> str:
    return f"{grade.revision_id[:8]}-{grade.grader_version_id}-{grade.amendment_id or 0}"


def terms_among(attempts: Sequence[Attempt]) -> list[Terms]:
    """Oldest first."""
    grades = sorted((each.grade for each in attempts if each.grade), key=lambda grade: grade.pk)
    counts = Counter(map(terms_key, grades))
    examples = {terms_key(grade): grade for grade in grades}
    return [
        Terms(key, f"T{number}", _words(grade), counts[key])
        for number, (key, grade) in enumerate(examples.items(), 1)
    ]


def chosen(attempts: Sequence[Attempt], kind: str, author: str, terms: str) -> list[Attempt]:
    return [
        each
        for each in attempts
        if kind in ("", each.kind)
        and author in ("", each.author)
        and (not terms or (each.grade and terms_key(each.grade) == terms))
    ]


def gather(attempts: Sequence[Attempt], view: str, terms: Sequence[Terms], chosen_terms: str) -> list[Column]:
    gathered: dict[tuple[str, str, int], list[Attempt]] = defaultdict(list)
    for number, each in enumerate(attempts):
        name = each.group if view == "group" else each.author
        gathered[each.kind, name, number if view == "attempt" else 0].append(each)
    columns = []
    for (kind, name, _), own in gathered.items():
        keys = {terms_key(each.grade) for each in own if each.grade}
        labels = [each.label for each in terms if each.key in keys] if len(terms) > 1 else []
        author = name if all(each.author == name for each in own) else ""
        query = {"by": "attempt", "kind": kind, "author": author, "terms": chosen_terms}
        closer = "?" + urlencode({key: value for key, value in query.items() if value})
        columns.append(Column(name, own, labels, closer if len(own) > 1 else own[0].url))
    return columns


def _words(grade: Grade) -> str:
    amendment = f"amendment {grade.amendment.number}" if grade.amendment else "no amendment"
    return f"grader version {grade.grader_version.number}, {amendment}, revision {grade.revision_id[:8]}"
