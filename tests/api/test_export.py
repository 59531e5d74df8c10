"""Exports from the command and from the page."""

import csv
import io
import json
from pathlib import Path

import pyarrow.parquet
import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from apps.api.exporting import downloads, tables
from apps.api.exporting.saving import save
from apps.jobs.errors import Failure
from apps.reviews import queues, voting
from apps.reviews.agreement import reports
from apps.reviews.models import Entry, Queue, Sighting
from tests.reviews.test_agreement_stored import figures_in
from tests.support.answers import TUNE, answered, music_task, rubric_task, scores
from tests.support.attempts import attempt, batch_of, grade

pytestmark = pytest.mark.django_db
AWKWARD = '=HYPERLINK("x")\r\n第二行,\u2028"quoted"'


@pytest.fixture
def export(tmp_path):
    def export(kind, suffix="jsonl", *options):
        path = tmp_path / f"{kind}.{suffix}"
        call_command("export", kind, "--output", path, *options, stderr=io.StringIO())
        if suffix == "parquet":
            return pyarrow.parquet.read_table(path)
        text = path.read_bytes().decode("utf-8-sig")
        if suffix == "csv":
            return list(csv.DictReader(io.StringIO(text, newline="")))
        return [json.loads(line) for line in text.splitlines()]

    return export


@pytest.fixture
def work(lead, annotator, monkeypatch):
    monkeypatch.setattr(tables, "AT_ONCE", 2)
    first, second = music_task("gK-1"), music_task("gK-2")
    batch = batch_of(lead, [first])
    done = attempt(first, annotator, "fault", batch, seconds=61.5, said=(4, "no", AWKWARD), answer=AWKWARD)
    base = grade(done.accepted, 0.5, exit_code=-9, warnings=[{"code": "odd", "message": "é"}])
    grade(done.accepted, 0.25, kind="reviewed", based_on=base)
    attempt(first, annotator, "pending")
    attempt(second, annotator, "given_up")
    return done


def download(client, **fields):
    return client.post(reverse("api:export"), {"format": "jsonl", **fields}).getvalue()


def test_an_episode_carries_its_baseline_assessment_batch_and_latest_reward(export, work):
    done, again, given_up = export("episodes")
    expected = {"episode": str(work.pk), "baseline": True, "not_baseline_reason": None, "batch_name": "Pilot"}
    expected |= {"seconds": 61.5, "confidence": 4, "fair": "no", "comment": AWKWARD, "live_checks": True}
    assert (expected | {"status": "graded", "reward": 0.5, "reviewed_reward": 0.25}).items() <= done.items()
    assert {"baseline": False, "not_baseline_reason": "not_first", "reward": None}.items() <= again.items()
    assert {"baseline": True, "status": None, "reward": None, "batch": None}.items() <= given_up.items()


def test_the_formats_hold_the_same_and_no_cell_runs(export, work):
    lines, table, sheet = (export("grades", suffix) for suffix in ("jsonl", "parquet", "csv"))
    assert [row["current"] for row in lines] == [False, True, False, True]
    for line, stored in zip(lines, table.to_pylist(), strict=True):
        stored["created_at"] = stored["created_at"].isoformat(timespec="microseconds")
        assert stored | {"warnings": json.loads(stored["warnings"])} == line
    assert [row["grade"] for row in sheet] == [str(row["grade"]) for row in lines]
    assert (sheet[1]["answer"], sheet[1]["exit_code"], sheet[0]["reward"]) == (f"'{AWKWARD}", "-9", "")
    assert (lines[1]["answer"], lines[1]["episode"]) == (AWKWARD, str(work.pk))


@pytest.mark.parametrize("kind", tables.TABLES)
def test_columns_are_documented_and_keep_their_types_when_empty(export, work, kind):
    empty = export(kind, "parquet", "--family", "code")
    assert empty.num_rows == 0 and empty.schema == export(kind, "parquet").schema
    manual = (Path(__file__).parents[2] / "docs/reference/export.md").read_text()
    assert [name for name in empty.column_names if f"`{name}`" not in manual] == []


def test_filters_and_standard_output(export, work, capsysbinary):
    assert len(export("grades", "csv", "--batch", "Pilot")) == 3
    assert export("episodes", "jsonl", "--origin", "model") == []
    call_command("export", "episodes", "--batch", work.claim.entry.batch_id)
    assert json.loads(capsysbinary.readouterr().out)["episode"] == str(work.pk)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--output", "a.txt"], "gives no format"),
        (["--output", "a.csv", "--format", "parquet"], "ends in .csv"),
        (["--output", "absent/a.csv"], "No such file"),
        (["--output", ".", "--format", "csv"], "Is a directory"),
        (["--batch", "Nine"], "No batch has"),
    ],
)
def test_bad_options_name_their_cause(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CommandError, match=message):
        call_command("export", "votes", *options)


def test_an_interrupted_export_leaves_the_old_file(tmp_path):
    def blocks():
        yield b"half"
        raise KeyboardInterrupt

    (path := tmp_path / "old.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        save(blocks(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_download_is_an_exposure_and_a_sighting_of_what_it_holds(client, lead, work):
    mine = attempt(work.task, lead, "active")
    client.force_login(lead)
    assert "hidden material" in client.get(reverse("api:export")).text and not lead.exposures.exists()
    for _ in range(2):
        content = download(client, kind="episodes", batch=work.claim.entry.batch_id)
    assert json.loads(content)["reward"] == 0.5
    assert (lead.exposures.get().task, Sighting.objects.get().submission) == (work.task, work.accepted)
    mine.refresh_from_db()
    assert mine.exposed


def test_a_lead_assesses_their_own_episode_before_exporting(client, lead):
    own = attempt(music_task(), lead, 1, asks_assessment=True)
    client.force_login(lead)
    page = client.post(reverse("api:export"), {"kind": "grades", "format": "csv"})
    assert page.url == own.get_absolute_url()
    with pytest.raises(Failure, match="Assess that episode"):  # as when it is submitted during a download
        next(downloads.slices_for(lead, "grades", tables.Selection(None, "", "")))


@pytest.mark.django_db(transaction=True)
def test_agreement_on_exported_votes_is_agreement_on_the_stored_ones(
    export, tmp_path, judge, reviewer, lead, monkeypatch
):
    monkeypatch.setattr(tables, "AT_ONCE", 2)
    rubric = answered(rubric_task(tmp_path / "task", list("abcd")), "An answer.")
    judge.script.append(scores(7))
    piece = answered(music_task(), TUNE)
    verdicts = [each for one in (rubric, piece) for each in one.grade.verdicts.all() if each.is_judged]
    queues.pick(verdicts, lead, reviewers=2)
    Queue.objects.update(selection="random")
    items = [entry.item for entry in Entry.objects.order_by("item__submission__created_at", "item__item_id")]
    votes = [("pass", "pass"), ("fail", "fail"), ("pass", "fail"), ("cant_tell", "pass"), ("3", "8")]
    for item, pair in zip(items, votes, strict=True):
        for person, choice in zip((reviewer, lead), pair, strict=True):
            voting.cast(item, person, choice, AWKWARD)
    voting.cast(items[0], reviewer, "fail")
    voting.settle(items[2], lead, "fail", "judge_error")
    stored = reports.of_stored()
    assert stored["false_pass_rate"] == 1 and stored["alpha"] is not None
    for suffix in ("csv", "jsonl", "parquet"):
        export("votes", suffix)
        assert figures_in(reports.of_file((tmp_path / f"votes.{suffix}").read_bytes())) == figures_in(stored)
    assert {row["anchor"] != "" for row in export("verdicts", "jsonl", "--family", "general_agent")} == {True}
