from django.urls import reverse

from apps.grading import submissions, versions
from apps.lab.access import REASON
from apps.lab.changing import promoting
from apps.reviews import seeing
from apps.tasks.exposure import expose
from tests.support.answers import TUNE, answered, music_task, scores


def test_a_listed_reward_ends_blindness_unless_no_judge_had_a_part_in_it(client, lead, request):
    task = music_task()
    answered(task, TUNE)
    request.getfixturevalue("judge").respond = lambda prompt: scores(7)
    judged = answered(task, TUNE.replace("G4", "D4"))
    answered(task, TUNE, origin="demo")
    expose(lead, task, REASON)
    client.force_login(lead)
    assert len(client.get(reverse("lab:task", args=[task.pk])).context["page"]) == 2
    assert [each.submission for each in seeing.sighted(lead)] == [judged]


def test_a_version_that_has_graded_only_examples_is_untried_once_there_is_real_work(db):
    task = music_task()
    example = answered(task, TUNE, origin="demo")
    version = versions.current(task.family)
    assert promoting.of_version(version).tried
    submissions.store(example.revision, "import", None, "a-model", answer=TUNE)
    assert not promoting.of_version(version).tried
