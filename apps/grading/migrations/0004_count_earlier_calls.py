from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from django.db import migrations


def kept(apps: Any) -> Iterator[tuple[datetime, str, dict[str, Any]]]:
    """Each stored exchange, with its time and its caller."""
    names = ("request", "problem", "input_tokens", "output_tokens")
    about = ("created_at", "kind", "job__kind", "submission__origin", "submission__author_name")
    about_grade = [f"verdict__grade__{name}" for name in about]
    for row in apps.get_model("grading", "Exchange").objects.values(*names, *about_grade).iterator(100):
        at, kind, job, origin, author = (row[name] for name in about_grade)
        if origin == "probe":
            yield at, "audit" if author.startswith("audit: ") else "lab", row
        else:
            yield at, "lab" if kind == "draft" or job == "lab_regrade" else "grading", row
    for row in apps.get_model("grading", "Attempt").objects.values(*names, "created_at", "run").iterator(100):
        yield row["created_at"], {"official": "grading", "audit": "audit"}.get(row["run"], "lab"), row
    readings = apps.get_model("lab", "Reading").objects.values_list("run__created_at", "exchanges")
    for at, exchanges in readings.iterator(100):
        yield from ((at, "lab", row) for row in exchanges)


def count(apps: Any, schema_editor: Any) -> None:
    call = apps.get_model("grading", "JudgeCall")
    calls = (
        call(
            day=at.date(),
            model=row["request"].get("model", ""),
            caller=caller,
            failed=bool(row["problem"]),
            input_tokens=row["input_tokens"],
            output_tokens=row["output_tokens"],
        )
        for at, caller, row in kept(apps)
    )
    while batch := list(islice(calls, 1000)):
        call.objects.bulk_create(batch)


class Migration(migrations.Migration):
    dependencies = [("grading", "0003_judge_call"), ("lab", "0001_initial")]

    operations = [migrations.RunPython(count, migrations.RunPython.noop)]
