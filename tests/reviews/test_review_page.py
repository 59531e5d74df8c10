"""The review screen, through Django's client."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.episodes import events
from apps.episodes.models import Episode, State
from apps.grading.graders.rubric.evidence import Evidence
from apps.grading.graders.rubric.options import RubricOptions
from apps.grading.graders.rubric.questions import question_for
from apps.grading.models import Exchange, GraderVersion
from apps.reviews import queues, voting
from apps.reviews.models import Item, Vote
from apps.tasks.exposure import expose
from apps.tasks.models import Exposure
from apps.tasks.rubrics import RubricItem
from tests.support.answers import TUNE, answered, music_task, rubric_task, scores
from tests.support.folders import ID
from tests.support.judge import verdict

pytestmark = pytest.mark.django_db(transaction=True)

READING = ("evidence", "brief", "calls", "documents")


@pytest.fixture
def task(tmp_path, judge):
    judge.respond = lambda prompt: verdict(prompt.item_id, True, f"Reasoning on {prompt.item_id}.")
    return rubric_task(tmp_path)


@pytest.fixture
def client(client, reviewer):
    client.force_login(reviewer)
    return client


def queue_of(lead, *submissions, reviewers=1):
    return queues.pick(queues.judged().filter(grade__submission__in=submissions), lead, reviewers)


def items_of(submission):
    return list(submission.review_items.order_by("item_id"))


def at(route, item, queue=None):
    return reverse(f"reviews:{route}", args=[item.pk]) + (f"?queue={queue.pk}" if queue else "")


def start(client, queue):
    return shown(client.post(at("start", queue), follow=True))


def shown(response):
    return Item.objects.get(pk=re.search(r'data-item="(\d+)"', response.text)[1])


def with_episode(submission, solver):
    episode = Episode.objects.create(
        task=submission.task, revision=submission.revision, solver=solver, state=State.SUBMITTED
    )
    episode.submissions.add(submission)
    call = {"system": "ledger", "tool": "list_entries", "via": "form", "is_error": False, "number": 1}
    events.log(
        episode, "mcp_call", **call, arguments={"account": "<b>现金"}, result={"rows": "x" * 9000 + "end"}
    )
    events.log(
        episode, "graded", status="graded", reward=submission.grade.reward, summary=submission.grade.summary
    )
    return episode


@pytest.mark.parametrize("family", ["rubric", "music"])
def test_nothing_before_the_vote_depends_on_verdict_author_or_other_votes(
    family, task, judge, client, annotator, teammate, reviewer, lead
):
    task, answer = (task, "It is **100.50**.") if family == "rubric" else (music_task(), TUNE)
    pair = []
    for author, passed in ((annotator, True), (teammate, False)):
        judge.respond = lambda prompt, passed=passed: (
            verdict(prompt.item_id, passed) if family == "rubric" else scores(9 if passed else 1)
        )
        pair.append(answered(task, answer, author))
        with_episode(pair[-1], author)
    assert pair[0].grade.reward != pair[1].grade.reward
    queue = queue_of(lead, *pair, reviewers=2)
    voting.cast(items_of(pair[1])[0], lead, "rubric_wrong", "Another's reason.")
    expose(reviewer, task, "Earlier")

    def everything(item):
        addresses = [at("item", item, queue), *(at(route, item) for route in READING)]
        addresses += [f"{at('calls', item)}{sequence}/" for sequence in (1, 2)]
        addresses += [f"{at('document_part', item)}?path=answer.md", f"{at('download', item)}?path=answer.md"]
        replies = [*map(client.get, addresses), client.post(at("vote", item), {"choice": "?"})]
        text = "\n".join(f"{each.status_code} {dict(each.headers)} {each.text}" for each in replies)
        names = rf'{item.submission_id}|(?<=items/){item.pk}\b|(?<=item ){item.pk}\b|(?<=item="){item.pk}\b'
        return re.sub(rf"{names}|\b\w{{64}}\b|'Content-Length': '\d+'", "", text)

    first, second = (everything(items_of(each)[0]) for each in pair)
    assert items_of(pair[0])[0].verdict.anchor.split("\n")[0] in first
    assert first == second
    assert voting.cast(items_of(pair[1])[0], reviewer, "cant_tell").blind


def test_a_vote_brings_the_next_item_and_tells_only_of_the_last(task, client, lead):
    queue = queue_of(lead, answered(task, "An answer."), reviewers=2)
    first = start(client, queue)
    voting.cast(first, lead, "pass", "The lead's words")
    reply = client.post(at("vote", first, queue), {"choice": "fail", "reason": "No sum.", "quote": "An"})
    second = shown(reply)
    assert second != first and reply["Content-Location"] == at("item", second, queue)
    for page in (reply.text, client.get(reply["Content-Location"]).text):
        assert f"Reasoning on {first.item_id}." in page and f"Reasoning on {second.item_id}." not in page
        assert "disagrees" in page and "The lead&#x27;s words" in page and "1 done, 1 left" in page
    assert first.votes.values_list("verdict", "reason", "quote", "blind").last() == (
        "fail",
        "No sum.",
        "An",
        True,
    )
    last = client.post(at("vote", second, queue), {"choice": "pass"})
    assert last["Content-Location"] == at("end", queue) and "You have voted on every item" in last.text
    assert Vote.objects.last().blind


def test_undo_returns_to_the_item_and_the_first_vote_is_kept(task, client, lead):
    queue = queue_of(lead, answered(task, "An answer."))
    item = start(client, queue)
    client.post(at("vote", item, queue), {"choice": "fail", "reason": "No sum."})
    undone = client.post(at("vote", item, queue), {"choice": "withdrawn"})
    assert shown(undone) == item and ">No sum.</textarea>" in undone.text
    assert "Your first vote is kept" in undone.text and "Undo <kbd>" not in undone.text
    client.post(at("vote", item, queue), {"choice": "pass"})
    assert list(item.votes.values_list("verdict", "blind")) == [
        ("fail", True),
        ("withdrawn", False),
        ("pass", False),
    ]


def test_skipped_items_come_back_when_the_queue_is_started_again(task, client, lead):
    queue = queue_of(lead, answered(task, "An answer."))
    first = start(client, queue)
    second = shown(client.post(at("skip", first, queue)))
    assert "2 items are left" in client.post(at("skip", second, queue)).text
    assert start(client, queue) == first != second and not Vote.objects.exists()


def test_hidden_material_waits_for_a_deliberate_act(task, tmp_path, client, reviewer, lead):
    other = rubric_task(tmp_path, ids=["only"], id=ID.replace("9001", "9002"))
    mine, theirs = answered(task, "A private answer."), answered(other, "Another.")
    queue = queue_of(lead, mine, theirs)
    [item] = items_of(theirs)
    page = client.get(at("item", item, queue)).text
    assert "Show it and review" in page and item.verdict.anchor not in page and "Another." not in page
    assert {client.get(at(route, item)).status_code for route in (*READING, "download")} == {403}
    assert client.post(at("vote", item), {"choice": "pass"}).status_code == 403
    assert not Exposure.objects.exists()

    expose(reviewer, other, "Earlier")  # which is no consent to the queue's other tasks
    reply = client.post(at("vote", item, queue), {"choice": "pass"})
    assert "Show it and review" in reply.text and "A private answer." not in reply.text
    reply = client.post(at("confirm", items_of(mine)[0], queue), follow=True)
    assert "A private answer." in reply.text and Exposure.objects.filter(task=task).count() == 1


def test_a_started_queue_exposes_each_task_once_as_it_is_reached(task, tmp_path, client, lead):
    other = rubric_task(tmp_path, id=ID.replace("9001", "9002"))
    queue = queue_of(lead, answered(task, "One."), answered(other, "Two."))
    item, counts = start(client, queue), [Exposure.objects.count()]
    for _ in range(3):
        item = shown(client.post(at("vote", item, queue), {"choice": "pass"}))
        counts.append(Exposure.objects.count())
    assert counts == [1, 1, 2, 2]


def test_annotators_and_authors_are_refused(task, client, annotator, reviewer, lead):
    submission = answered(task, "Mine.", reviewer)
    queue_of(lead, submission)
    item = items_of(submission)[0]
    for user in (reviewer, annotator):
        client.force_login(user)
        expose(user, task, "Earlier")
        assert {client.get(at(route, item)).status_code for route in ("item", *READING)} == {403}
        assert {client.post(at(route, item)).status_code for route in ("vote", "confirm", "skip")} == {403}


def test_bad_input_is_explained_and_saves_nothing(task, client, lead):
    item = start(client, queue_of(lead, answered(task, "An answer.")))
    for fields, words in (
        ({"choice": "7"}, "one of"),
        ({"choice": "pass", "reason": "x" * 10_001}, "10,000"),
    ):
        reply = client.post(at("vote", item), fields)
        assert reply.status_code == 400 and words in reply.text
    for queue in ("x", "²", "9" * 30, "999"):
        assert client.post(f"{at('vote', item)}?queue={queue}", {"choice": "pass"}).status_code == 404
    assert not Vote.objects.exists()


def test_the_queries_of_a_vote_do_not_grow_with_the_queue(task, client, lead):
    def queries():
        item = start(client, queue)
        with CaptureQueriesContext(connection) as made:
            following = shown(client.post(at("vote", item, queue), {"choice": "pass"}))
        count = len(made)
        client.post(at("vote", following, queue), {"choice": "pass"})
        return count

    queue = queue_of(lead, answered(task, "An answer."))
    few = queries()
    queue_of(lead, *(answered(task, f"Answer {number}.") for number in range(5)))
    assert queries() == few <= 60


def test_other_files_are_shown_as_the_judge_was_given_them(task, client, lead):
    submission = answered(task, "See the <script>memo</script>.")
    queue = queue_of(lead, submission)
    item = start(client, queue)
    content = submission.folder.rubric_content
    for each in content["items"]:
        each["files"] = ["备忘.docx", "gone.txt", "chart.png"]
    type(submission.folder)._base_manager.update(rubric_content=content)
    evidence = {
        "备忘.docx": Evidence("Total <5\nThe file chart.png is missing.\n", cut=1234),
        "gone.txt": Evidence(problem="is missing"),
        "chart.png": Evidence(problem="cannot be read as text"),
    }
    asked = RubricItem(id=item.item_id, method="llm", pass_anchor=item.verdict.anchor, files=list(evidence))
    messages = question_for(asked, evidence, RubricOptions()).messages
    Exchange._base_manager.update(request={"messages": messages})
    page = client.get(at("item", item)).text
    assert "Total &lt;5\nThe file chart.png is missing.\n</pre>" in page and "last 1,234 characters" in page
    assert re.findall("told that this file (.*?)\\.", page) == ["is missing", "cannot be read as text"]
    assert "not given to the judge" in page and "<script>memo" not in page
    Exchange._base_manager.update(request={"messages": [{"content": ""}]})
    assert client.get(at("item", item)).text.count("was not put to a judge") == 3


def test_a_long_answer_follows_its_item_and_is_cut_where_the_judges_was(task, client, lead):
    item = start(client, queue_of(lead, answered(task, "word " * 4000 + "tail")))
    GraderVersion._base_manager.update(options={"evidence_limit": 20_000})
    assert "word word" not in client.get(at("item", item)).text
    evidence = client.get(at("evidence", item)).text
    assert "word word" in evidence and "tail" not in evidence and "last 4 characters" in evidence


def test_documents_and_calls_are_read_without_an_engine(task, client, annotator, lead, monkeypatch):
    monkeypatch.setattr("apps.previews.sweeping.SECONDS", 600)
    submission = answered(task, "The fee is 5.", annotator)
    with_episode(submission, annotator)
    item = start(client, queue_of(lead, submission))
    listed = {each["path"]: each["kind"] for each in client.get(at("documents", item)).json()["entries"]}
    assert listed == {"answer.md": "file", "notes.txt": "file", "资料": "folder", "资料/rates.csv": "file"}
    assert client.get(at("document_part", item), {"path": "资料/rates.csv"}).json()["views"]
    found = client.get(at("search_documents", item), {"q": "bank"}).json()["files"]
    assert [each["path"] for each in found if each["count"]] == ["资料/rates.csv"]
    assert client.get(at("download", item), {"path": "answer.md"}).text == "The fee is 5."
    assert client.get(at("download", item), {"path": "../verifier_meta.json"}).status_code == 400
    calls = client.get(at("calls", item)).text
    assert "ledger.list_entries" in calls and "&lt;b&gt;现金" in calls and "reward" not in calls
    assert "xxend" in client.get(re.search('hx-get="(.*?)"', calls)[1]).text


def test_a_piece_is_scored_from_0_to_10_and_then_the_judges_reasons_are_told(judge, client, lead):
    judge.respond = lambda prompt: scores(7.5)
    queue = queue_of(lead, answered(music_task(), TUNE))
    item = start(client, queue)
    assert "<abc-piece>" in client.get(at("evidence", item)).text
    page = client.post(at("vote", item, queue), {"choice": "10"}).text
    assert "10 of 10" in page and "7.5 of 10" in page and "The phrases answer each other.</p>" in page
