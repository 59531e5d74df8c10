"""From rows to one case for each item: what the judge said, what people said, and what does not count."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean

from apps.grading.models import UNREAL
from apps.reviews.agreement.rows import JUDGE, Row
from apps.reviews.models import Queue

BLIND, SETTLED = VIEWS = ("blind", "settled")
RANDOM, PICKED, EXAMPLES = ("random", "picked", "examples")
VERDICTS = {"pass": 1.0, "fail": 0.0}
VOTE_GAPS = {
    "not_blind": "cast after seeing a verdict, or a change of mind",
    "repeated": "a further vote by the same person",
    "cant_tell": "“can't tell”",
    "rubric_wrong": "“rubric is wrong”",
    "no_verdict": "with no verdict",
    "demo_or_probe": "on an example or a probe",
    "stale": "on a question or anchor that has been changed",
}
ITEM_GAPS = {
    "tie": "on which people tied",
    "no_people": "with no blind verdict from a person",
    "undecidable": "settled as undecidable",
    "no_judge": "with no verdict from the judge",
    "demo_or_probe": "of an example or a probe",
    "stale": "whose question or anchor has been changed",
}


@dataclass(slots=True)
class Case:
    """A verdict is 1 for a pass and 0 for a fail, or from 0 to 10 if the item is scored."""

    item: str
    submission: str = ""
    key: tuple[str, str] = ("", "")  # the rubric item's id and hash
    tier: str = ""
    language: str = ""
    picked: bool = False
    scored: bool = False
    real: bool = True  # neither stale, nor of an example or a probe
    stale: bool = False
    judge: float | None = None
    versions: dict[str, float] = field(default_factory=dict)
    votes: dict[str, float | None] = field(default_factory=dict)  # each person's blind one
    left_out: list[str] = field(default_factory=list)  # for each vote that does not count, why
    cause: str | None = None  # none unless it is settled
    settlement: float | None = None

    @property
    def given(self) -> list[float]:
        return [vote for vote in self.votes.values() if vote is not None]

    def people(self, view: str) -> float | None:
        if view == SETTLED and self.cause is not None:
            return self.settlement
        if not (given := self.given):
            return None
        if self.scored:
            return round(fmean(given), 6)
        lead = 2 * sum(given) - len(given)
        return float(lead > 0) if lead else None

    def verdict(self, version: str | None) -> float | None:
        return self.judge if version is None else self.versions.get(version)

    def gap(self, view: str, version: str | None = None) -> str:
        """Why the judge cannot be set against people here, if it cannot."""
        if not self.real:
            return "stale" if self.stale else "demo_or_probe"
        if self.people(view) is not None:
            return "no_judge" if self.verdict(version) is None else ""
        if view == SETTLED and self.cause is not None:
            return "undecidable"
        return "tie" if self.given else "no_people"


def gather(rows: Iterable[Row]) -> list[Case]:
    cases: dict[str, Case] = {}
    for row in rows:
        if (case := cases.get(row["item"])) is None:
            case = cases[row["item"]] = Case(row["item"])
        _describe(case, row)
        _add(case, row)
    return list(cases.values())


def _describe(case: Case, row: Row) -> None:
    """A file may give these on only one of an item's rows."""
    case.submission = case.submission or row.get("submission", "")
    case.key = (row.get("rubric_item", ""), row.get("item_hash", ""))
    case.tier = case.tier or row.get("tier", "").strip().lower()
    case.language = case.language or row.get("language", "")
    case.picked = case.picked or row.get("selection") == Queue.Selection.PICKED
    case.scored = case.scored or bool(row.get("scored"))
    case.stale = case.stale or bool(row.get("stale"))
    case.real = case.real and not case.stale and row.get("origin") not in UNREAL


def _add(case: Case, row: Row) -> None:
    rater, verdict = row["rater"], row["verdict"]
    value = row.get("score") if verdict == "score" else VERDICTS.get(verdict)
    in_force = row.get("latest") is not False
    if row.get("record") == "settlement":
        if in_force and case.real:
            case.cause, case.settlement = row.get("cause", ""), value
    elif rater == JUDGE:
        if value is not None and in_force:
            case.judge = value
        if value is not None and row.get("judge_version"):
            case.versions[row["judge_version"]] = value
    elif not case.real:
        case.left_out.append(case.gap(BLIND))
    elif row.get("blind") is False:
        case.left_out.append("not_blind")
    elif not verdict:
        case.left_out.append("no_verdict")
    elif rater in case.votes:
        case.left_out.append("repeated")
    else:
        case.votes[rater] = value
        if value is None:
            case.left_out.append(verdict if verdict in ("cant_tell", "rubric_wrong") else "no_verdict")
