"""What a lead fills in to make a queue."""

import random
import re
from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.db.models import Exists, Model, OuterRef, QuerySet

from apps.accounts.models import User
from apps.episodes.models import Episode
from apps.families import FAMILIES
from apps.grading.models import UNREAL, Grade, GraderVersion, Origin, Submission, Verdict
from apps.reviews import queues
from apps.reviews.models import Batch, Queue
from apps.tasks.browsing import LANGUAGES
from apps.tasks.models import Family, Task

ANY = [("", "Any")]
ORIGINS = [choice for choice in Origin.choices if choice[0] != Origin.DEMO]  # examples have their own queue
JUDGED_FAMILIES = [(each.value, each.label) for each in Family if "model" in FAMILIES[each].options()]
UUID_PATTERN = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
LOOKUPS = {
    "family": "grade__submission__task__family",
    "language": "grade__submission__task__language",
    "tier": "tier",
    "origin": "grade__submission__origin",
    "author": "grade__submission__author_name",
    "version": "grade__grader_version",
    "since": "grade__submission__created_at__date__gte",
    "until": "grade__submission__created_at__date__lte",
}
# A piece counts as failed up to 3 of 10, the middle of the cut from 2 to 4.
VERDICTS = {"pass": {"score__gt": 0.3}, "fail": {"score__lte": 0.3}}


def options(rows: QuerySet[Any], column: str) -> list[tuple[str, str]]:
    values = rows.exclude(**{column: ""}).order_by(column).values_list(column, flat=True).distinct()
    return ANY + [(value, value) for value in values]


def languages() -> list[tuple[str, str]]:
    return [(code, LANGUAGES.get(code, name)) for code, name in options(Task.objects.all(), "language")]


def tiers() -> list[tuple[str, str]]:
    official = Verdict.objects.filter(grade__kind=Grade.Kind.OFFICIAL)
    examples = Grade.objects.filter(submission__origin=Origin.DEMO)
    return options(official.exclude(grade__in=examples), "tier")


class ReviewersForm(forms.Form):
    reviewers = forms.IntegerField(
        label="Reviewers per item",
        min_value=1,
        max_value=queues.REVIEWER_LIMIT,
        initial=lambda: settings.MIMO_REVIEWERS_PER_ITEM,
    )


class QueueForm(ReviewersForm):
    how = forms.ChoiceField(
        initial="random",
        widget=forms.RadioSelect,
        choices=[
            ("random", "A random sample"),
            ("awaiting", "All that await a verdict"),
            ("verdict", "By the judge's verdict"),
            ("listed", "A list of submissions"),
        ],
    )
    verdict = forms.ChoiceField(
        label="The judge's verdict",
        required=False,
        choices=[("fail", "Fail, or a score up to 3"), ("pass", "Pass, or a score above 3")],
    )
    ids = forms.CharField(
        label="Submission ids or addresses",
        required=False,
        widget=forms.Textarea({"rows": 5, "class": "mono"}),
    )
    family = forms.ChoiceField(required=False, choices=ANY + JUDGED_FAMILIES)
    language = forms.ChoiceField(required=False, choices=languages)
    tier = forms.ChoiceField(required=False, choices=tiers)
    origin = forms.ChoiceField(required=False, choices=[("", "Any but probes"), *ORIGINS])
    author = forms.ChoiceField(
        required=False, choices=lambda: options(Submission.objects.exclude(origin=Origin.DEMO), "author_name")
    )
    batch = forms.ModelChoiceField(Batch.objects.order_by("-pk"), required=False, empty_label="Any")
    version = forms.ModelChoiceField(
        GraderVersion.objects.filter(
            Exists(
                Grade.objects.filter(grader_version=OuterRef("pk"), kind=Grade.Kind.OFFICIAL).exclude(
                    submission__origin=Origin.DEMO
                )
            ),
            family__in=dict(JUDGED_FAMILIES),
        ).order_by("family", "-number"),
        label="Judge version",
        required=False,
        empty_label="Any",
    )
    since = forms.DateField(
        label="Submitted from (UTC)", required=False, widget=forms.DateInput({"type": "date"})
    )
    until = forms.DateField(
        label="Submitted to (UTC)", required=False, widget=forms.DateInput({"type": "date"})
    )
    size = forms.IntegerField(
        label="Items", min_value=1, max_value=queues.ITEM_LIMIT, initial=100, required=False
    )
    seed = forms.IntegerField(min_value=0, max_value=2**31, initial=lambda: random.randrange(10_000))
    name = forms.CharField(max_length=200, required=False)

    def filters(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in (*LOOKUPS, "batch")]

    def is_filtered(self) -> bool:
        return any(field.value() for field in self.filters())

    def clean_ids(self) -> list[UUID]:
        if self.cleaned_data.get("how") != "listed":
            return []
        words = re.findall(r"[^\s,;，；、]+", self.cleaned_data["ids"])
        if not 0 < len(words) <= queues.ITEM_LIMIT:
            raise forms.ValidationError(f"Paste from 1 to {queues.ITEM_LIMIT:,} submission ids, one a line.")
        ids = {word: UUID(found[0]) if (found := UUID_PATTERN.search(word)) else None for word in words}
        listed = [id for id in ids.values() if id]
        stored = dict(Submission.objects.filter(pk__in=listed).values_list("pk", "origin"))
        if unknown := [word[:80] for word, id in ids.items() if id not in stored]:
            more = f" and {len(unknown) - 5:,} more" if len(unknown) > 5 else ""
            raise forms.ValidationError(
                f"No submission has the id {', '.join(unknown[:5])}{more}. Correct the list."
            )
        if example := next((id for id, origin in stored.items() if origin == Origin.DEMO), None):
            raise forms.ValidationError(
                f"{example} is an example, and examples stay in their own queue. Take it off the list."
            )
        return list(stored)

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("how") in ("random", "verdict") and not data.get("size") and "size" not in self.errors:
            self.add_error("size", "Say how many items to draw.")
        if data.get("how") == "verdict" and not data.get("verdict"):
            self.add_error("verdict", "Choose a verdict.")
        if data.get("since") and data.get("until") and data["since"] > data["until"]:
            self.add_error("until", "The last day is before the first.")

    def verdicts(self) -> QuerySet[Verdict]:
        data = self.cleaned_data
        if data["how"] == "listed":
            return queues.judged().filter(grade__submission__in=data["ids"])
        found = queues.awaiting() if data["how"] == "awaiting" else queues.judged()
        found = found.filter(**{lookup: data[name] for name, lookup in LOOKUPS.items() if data[name]})
        if not data["origin"]:
            found = found.exclude(grade__submission__origin__in=UNREAL)
        if data["batch"]:
            episodes = Episode.objects.filter(claim__entry__batch=data["batch"])
            found = found.filter(grade__submission__in=episodes.values("accepted"))
        return found.filter(**VERDICTS[data["verdict"]]) if data["how"] == "verdict" else found

    def size_of(self, population: int) -> int:
        is_drawn = self.cleaned_data["how"] in ("random", "verdict")
        return min(self.cleaned_data["size"], population) if is_drawn else population

    def save(self, lead: User) -> Queue:
        data, verdicts = self.cleaned_data, self.verdicts()
        criteria = {"how": data["how"]}
        if data["how"] == "listed":
            criteria["submissions"] = len(data["ids"])
        else:
            criteria |= {each.name: _plain(data[each.name]) for each in self.filters() if data[each.name]}
        if data["how"] == "verdict":
            criteria["verdict"] = data["verdict"]
        make = queues.sample if data["how"] == "random" else queues.select
        size = self.size_of(verdicts.count())
        return make(verdicts, size, data["seed"], lead, data["reviewers"], data["name"], criteria)


def _plain(value: object) -> str:
    return f"{value} (#{value.pk})" if isinstance(value, Model) else str(value)
