import hashlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.reviews.batches import id_lists
from apps.reviews.batches.taking import next_episode
from apps.reviews.models import Batch
from apps.tasks.models import Task
from tests.support.answers import music_task
from tests.support.batches import make_batch, tunes
from tests.support.toys import code_task

KNOWN = {"gk-1", "gk-2", "gk-3"}


@pytest.fixture
def create(client, lead):
    client.force_login(lead)

    def post(query="", **fields):
        return client.post(
            f"{reverse('batches:new')}?{query}", {"name": "Baselines", "attempts": 1, **fields}
        )

    return post


def ids_in_batch():
    return list(Batch.objects.get().entries.values_list("task", flat=True))


@pytest.mark.parametrize(
    "text",
    [
        "gK-1\ngK-9\ngK-2",
        "gK-1, gK-9,gK-2.",
        "gK-1 gK-9\r\ngK-2\r\n\r\n",
        "gK-1，gK-9、ｇＫ－２",
        "\ufeffTask ID\ngK-1\ngK-9\ngK-2",
        '["gK-1", "gK-9", "gK-2"]',
        "# to try\n1. gK-1\n2) `gK‑9`  # hard\n- gK-2",
        "http://127.0.0.1:8000/tasks/gK-1/?revision=a\ngK-9\ngK-2",
        'title,id,same as\n"One, two\nthree",gK-1,gK-3\nFour,gK-9,\nFive,gK-2,',
        "Our list;;\n;;\nnote;instance_id;n\nlike gK-3;gK-1;1,5\n;gK-9;2\n;gK-2;3\n;;",
        "A polka\tgK-1\nA waltz\tgK-9\nA jig\tgK-2",
        "| id | title |\n|---|---|\n| gK-1 | a |\n| gK-9 | b |\n| gK-2 | c |",
    ],
)
def test_ids_are_read_as_people_write_them(text):
    assert id_lists.read(text, KNOWN).ids == ["gK-1", "gK-9", "gK-2"]


def test_a_list_wrapped_over_lines_is_not_a_table():
    assert id_lists.read("gK-1, gK-2,\ngK-9, gK-3", KNOWN).ids == ["gK-1", "gK-2", "gK-9", "gK-3"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030", "cp1252"])
def test_unusable_ids_are_named_before_they_are_left_out(create, encoding):
    tunes(4)
    Task.objects.filter(pk="gK-2").update(standing="dropped")
    Task.objects.filter(pk="gK-3").update(standing="excluded")
    table = "id,note\nGK-1,café\ngK-0,\ngk-1,\ngK-2,\ngK-3,\ngK-77,\n".encode(encoding)
    page = create(source="ids", file=SimpleUploadedFile("ids.csv", table), guidelines="Take your time")
    choice = page.context["choice"]
    assert choice.left_out == {"unknown": ["gK-77"], "dropped": ["gK-2"], "excluded": ["gK-3"]}
    assert choice.repeats == 1 and "Take your time" in page.text and not Batch.objects.exists()
    create(source="ids", ids=page.context["tasks"]["ids"].value(), previewed=choice.digest)
    assert ids_in_batch() == ["gK-1", "gK-0"]


def test_a_workbook_is_refused_with_the_remedy(create):
    page = create(source="ids", ids="gK-1", file=SimpleUploadedFile("ids.xlsx", b"PK\x03\x04\x14\x00"))
    assert "Save it as CSV" in page.text and "gK-1</textarea>" in page.text


def test_a_filter_is_the_task_list_s(create, client):
    tunes(3), code_task()
    Task.objects.filter(pk="gK-1").update(language="zh")
    Task.objects.filter(pk="gK-2").update(standing="excluded")
    link = f"{reverse('batches:new')}?family=music"
    assert link in client.get(reverse("tasks:list"), {"family": "music"}).text
    assert "Nobody on the team reads Chinese, so 1 task will" in client.get(link).text
    create("family=music", source="filter", preview="")
    assert not Batch.objects.exists()
    create("family=music", source="filter")
    assert sorted(ids_in_batch()) == ["gK-0", "gK-1"]


@pytest.mark.parametrize("order", [range(8), range(7, -1, -1)])
def test_a_sample_depends_only_on_the_seed_and_the_ids(create, order):
    ids = [music_task(f"gK-{number}").pk for number in order]
    assert "has only 8 to draw from" in create(source="sample", size=9, seed=7).text
    create(source="sample", size=3, seed=7)
    assert ids_in_batch() == sorted(ids, key=lambda id: hashlib.sha256(f"7:{id}".encode()).hexdigest())[:3]


def test_the_quota_cannot_be_lowered_under_what_is_taken(client, lead, annotator, teammate):
    batch = make_batch(lead, tunes(1), attempts=3)
    next_episode(batch, annotator), next_episode(batch, teammate)
    client.force_login(lead)
    url = reverse("batches:edit", args=[batch.pk])
    assert "gK-0 already has 2 attempts" in client.post(url, {"name": "Baselines", "attempts": 1}).text
    client.post(url, {"name": "Baselines", "attempts": 2, "time_limit": 5})
    assert Batch.objects.values_list("attempts", "time_limit").get() == (2, 5)


def test_guidelines_are_safe_markdown_on_the_page_and_in_the_workbench(client, lead, annotator):
    batch = make_batch(lead, tunes(1), guidelines="**Alone**, please <script>alert(1)</script>")
    client.force_login(annotator)
    for url in (batch.get_absolute_url(), next_episode(batch, annotator).get_absolute_url()):
        assert "<strong>Alone</strong>, please &lt;script&gt;" in client.get(url).text


def test_the_preview_warns_of_samples_since_their_solutions_are_public(create):
    tunes(2)
    assert "sample task" not in create(source="filter", preview="").text
    Task.objects.filter(pk="gK-0").update(standing="sample", is_sample=True)
    assert "It holds 1 sample task," in create(source="filter", preview="").text
