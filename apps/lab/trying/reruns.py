"""The terms under which one grade can be run again. A rerun is always a draft, so no reward can be rolled."""

from dataclasses import replace

from apps.grading import versions
from apps.grading.models import Grade, GraderVersion
from apps.grading.versions import Terms
from apps.lab.trying.forms import name_of
from apps.lab.trying.scope import is_under

NEWEST = 15  # drafts of each kind on offer


def offered(grade: Grade) -> dict[str, tuple[str, Terms]]:
    """Each with its label, by the value that the form sends. The first is the default."""
    submission = grade.submission
    in_force = versions.draft_terms(submission)
    found = {"": ("The terms in force", in_force)}
    if not is_under(grade, in_force):
        own = {"own": ("This grade's terms", replace(versions.terms_of(grade), kind=Grade.Kind.DRAFT))}
        found = own | found if grade.kind == Grade.Kind.DRAFT else found | own
    for amendment in submission.revision.amendments.order_by("-pk")[:NEWEST]:
        if amendment != in_force.amendment and versions.applies(amendment, submission):
            label = _label(name_of(amendment), amendment.note)
            found[f"amendment-{amendment.pk}"] = label, replace(in_force, amendment=amendment)
    upstream = versions.upstream(submission.task.family)
    newest = GraderVersion.objects.filter(family=submission.task.family).order_by("-number")[:NEWEST]
    for version in (*newest, upstream):
        if version and version != in_force.version:
            found[f"version-{version.pk}"] = (
                _label(name_of(version), version.note),
                replace(in_force, version=version),
            )
    return found


def _label(name: str, note: str) -> str:
    return name.capitalize() + (f": {note[:50]}" if note else "")
