import json
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.api.comparing import attempts
from apps.api.models import ImportedTrajectory, TrajectoryImport
from apps.api.trajectories.exporting import trajectory_of
from apps.api.trajectories.importing import storing
from apps.episodes import baselines, headless, lifecycle
from apps.episodes.models import Episode
from apps.grading.models import Grade, Submission
from apps.jobs import runner
from apps.reviews import voting
from apps.tasks.exposure import expose, is_exposed
from tests.api.test_importing_answers import FIX
from tests.support import answers, toys
from tests.support.trajectories import calls, document, imported, says, trial, write

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def task(tmp_path):
    return answers.rubric_task(tmp_path / "dataset")


def problems(report):
    return {each["file"].rpartition("job/")[2]: each for each in report["problems"]}


def test_a_harbor_job_goes_in_once_and_its_bad_trials_are_named(task, judge, tmp_path):
    judge.passes_when(lambda prompt: "right" in prompt.evidence)
    job, name = tmp_path / "job", f"mimo/{task.pk}"
    write(job / "result.json", {"n_total_trials": 5})
    trial(job / "a", name, document(calls("mcp_call", tool="post_entry"), says("right")), reward=0)
    trial(job / "b", name, document(says("wrong")), reward=1)
    trial(job / "c", name, None)
    trial(job / "d", "another-task", document(says("right")))
    (trial(job / "e", name, document()) / "agent" / "trajectory.json").write_text('{\n"steps": [\n}')
    report = imported(job)
    assert (report["added"], report["bad"], report["exit"]) == (2, 3, 1)
    rewards = [(each["author"], each["reward"], each["imported_rewards"]) for each in report["episodes"]]
    assert rewards == [("harbor-model", 1, {"reward": 0}), ("harbor-model", 0, {"reward": 1})]
    assert ["documents and systems is missing" in each["note"] for each in report["episodes"]] == [
        True,
        False,
    ]
    found = problems(report)
    assert "no agent/trajectory.json" in found["c/result.json"]["message"]
    assert "unknown. It names another-task" in found["d/agent/trajectory.json"]["message"]
    assert found["e/agent/trajectory.json"]["line"] == 3

    archive = shutil.make_archive(tmp_path / "job", "zip", tmp_path, "job")
    again = imported(archive, job / "a" / "agent" / "trajectory.json")
    assert (again["added"], again["already_there"], again["bad"]) == (0, 3, 3)
    assert Episode.objects.count() == Submission.objects.count() == Grade.objects.count() == 2


def test_an_episode_keeps_its_document_and_is_no_baseline_whoever_made_it(tmp_path):
    music = answers.music_task()
    steps = [says("", timestamp="2026-01-01T10:00:00Z"), calls("submit", abc="no tune")]
    steps[1]["timestamp"] = "2026-01-01T11:01:30+01:00"
    given = document(*steps, task_id=music.pk, origin="human", reward=1.0, nothing=None)
    given["agent"] = {"name": "human", "version": "1"}
    twin = given | {"session_id": "another try, with the same answer"}
    assert imported(write(tmp_path / "a.json", given), write(tmp_path / "b.json", twin))["exit"] == 0
    episode = Episode.objects.earliest("created_at")
    assert storing.load(episode).as_json() == given
    assert [event.data for event in episode.events.filter(kind="step")] == given["steps"]
    assert (episode.origin, episode.solver, episode.is_open, episode.seconds) == ("import", None, False, 90)
    assert episode.grade.reward == 0
    assert Submission.objects.filter(origin="import").count() == 2
    assert not baselines.baselines(Episode.objects.all())


def test_an_export_imports_with_its_steps_and_grade_and_only_once(judge, annotator, tmp_path):
    judge.respond = lambda prompt: answers.scores(8)
    own = lifecycle.start(answers.music_task(), annotator, "baseline")
    reward = headless.hand_in(own, answers.TUNE).reward
    exported = trajectory_of(Episode.objects.get())
    [found] = imported(write(tmp_path / "a.json", exported))["episodes"]
    assert reward > 0
    assert (found["reward"], found["imported_rewards"]) == (reward, {"reward": reward})
    again = trajectory_of(Episode.objects.get(pk=found["episode"]))
    assert again["steps"] == exported["steps"]
    assert imported(write(tmp_path / "b.json", again))["already_there"] == 1
    assert list(baselines.baselines(Episode.objects.all())) == [own]


@pytest.mark.full
def test_a_patch_is_graded_and_counts_as_one_attempt(toy_image, lead, tmp_path):
    code = toys.code_task()
    write(tmp_path / "job" / "good.json", document(calls("bash", command="true"), task_id=code.pk, patch=FIX))
    write(tmp_path / "job" / "stale.json", document(task_id=code.pk, patch=FIX.replace("a - b", "a * b")))
    write(tmp_path / "job" / "words.json", document(says("Fixed."), task_id=code.pk))
    report = imported(tmp_path / "job")
    assert [each["reward"] for each in report["episodes"]] == [1, None, None]
    assert "could not be applied" in problems(report)["stale.json"]["message"]
    assert "holds no patch" in report["episodes"][2]["note"]
    submission = Submission.objects.get()
    assert str(submission.episodes.get().pk) == report["episodes"][0]["episode"]
    assert Episode.objects.filter(origin="import").count() == 3
    voting.note_sighting(lead, submission)
    assert len(attempts.read(code, lead)[0]) == 3


def test_an_upload_asks_for_an_unknown_task_and_can_be_graded_later(task, client, lead):
    client.force_login(lead)
    content = json.dumps(document(says("An answer"))).encode()
    files = [SimpleUploadedFile("trajectory.json", each) for each in (content, b"\xff\x00\x01")]
    address = client.post(reverse("api:trajectory_import"), {"files": files}).url
    runner.finish(TrajectoryImport.objects.get().job)
    assert "0 added, 0 already there, 2 not imported" in client.get(address).text
    refused = client.post(address, {"task:(1) trajectory.json": "mistyped"})
    assert refused.status_code == 400
    assert 'value="mistyped"' in refused.text
    client.post(address, {"task:(1) trajectory.json": task.pk})
    runner.finish(TrajectoryImport.objects.get().job)
    entry = ImportedTrajectory.objects.get()
    assert entry.get_absolute_url() in client.get(reverse("api:trajectories"), {"q": "A-MODEL"}).text
    assert "Not graded yet" in client.post(entry.get_absolute_url(), follow=True).text
    client.post(reverse("api:trajectory_grade", args=[entry.episode_id]))
    runner.finish(ImportedTrajectory.objects.get().job)
    assert "Awaiting a verdict" in client.get(entry.get_absolute_url()).text
    assert "trajectory.json" not in client.get(reverse("api:import")).text


def test_reading_is_deliberate_paged_and_inert(task, client, reviewer, tmp_path):
    image = {"type": "image", "source": {"media_type": "image/png", "path": "pictures/a.png"}}
    first = says([{"type": "text", "text": "<script>x</script> ![a](b.png)"}, image], reasoning_content="Hmm")
    steps = [first, calls("bash", "line\n" * 9000, command="yes"), *(says(f"Note {n}.") for n in range(30))]
    imported(write(tmp_path / "a.json", document(*steps, task_id=task.pk, reward=0.75)))
    entry = ImportedTrajectory.objects.get()
    address, sightings = entry.get_absolute_url(), entry.episode.accepted.sightings
    client.force_login(reviewer)
    assert "Hmm" not in client.get(address).text
    assert not is_exposed(reviewer, task)
    assert not sightings.exists()
    text = client.post(address, follow=True).text
    assert is_exposed(reviewer, task)
    assert sightings.get().user == reviewer
    for words in ("Hmm", "&lt;script&gt;x", "[Image, not loaded: image/png, pictures/a.png]", "9,000 lines"):
        assert words in text
    assert "Imported reward 0.75" in text
    assert "25,000 characters are left out" in text
    assert "Note 29." not in text
    assert "Note 29." in client.get(address, {"step": 33}, follow=True).text
    whole = client.get(reverse("api:trajectory_step", args=[entry.episode_id, 3]))
    assert json.loads(whole.text)["observation"] == steps[1]["observation"]


def test_a_blind_reviewer_sees_the_calls_but_no_reward(task, judge, client, reviewer, tmp_path):
    both = calls("bash", command="ls")
    both["tool_calls"].append(
        {"tool_call_id": "d", "function_name": "mcp_call", "arguments": {"tool": "post"}}
    )
    both["observation"]["results"].append({"source_call_id": "d", "content": "Posted 12"})
    steps = [both, calls("submit", "Reward: 0.625", answer="Done")]
    imported(write(tmp_path / "a.json", document(*steps, task_id=task.pk)))
    item = voting.item_for(Grade.objects.get().verdicts.first())
    expose(reviewer, task, "Reviewed")
    client.force_login(reviewer)
    listed = client.get(reverse("reviews:calls", args=[item.pk])).text
    assert "Called bash" in listed
    assert "submit" not in listed
    assert f"{reverse('reviews:call', args=[item.pk, 2])}?call=1" in listed
    assert "Posted 12" in client.get(reverse("reviews:call", args=[item.pk, 2]), {"call": 1}).text
    assert client.get(reverse("reviews:call", args=[item.pk, 3])).status_code == 404
