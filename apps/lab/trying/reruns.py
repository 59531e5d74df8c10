"""The terms under which one grade can be run again. A rerun is always a draft, so no reward can be rolled."""

from dataclasses import replace

from apps.grading import versions
from apps.grading.models import Grade, GraderVersion
from apps.grading.versions import Terms
from apps.lab.naming import label_of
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
            found[f"amendment-{amendment.pk}"] = label_of(amendment), replace(in_force, amendment=amendment)
    upstream = versions.upstream(submission.task.family)
    newest = GraderVersion.objects.filter(family=submission.task.family).order_by("-number")[:NEWEST]
    for version in (*newest, upstream):
        if version and version != in_force.version:
            found[f"version-{version.pk}"] = label_of(version), replace(in_force, version=version)
    return found
