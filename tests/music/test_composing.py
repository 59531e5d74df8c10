import pytest

from apps.episodes import answers, composing, lifecycle
from apps.episodes.models import Episode, Purpose
from apps.grading.graders.abc import analysis
from tests.support.rows import make_task, music_row, spec_of
from tests.support.toys import code_task

PIECE = "X:1\nT:月光 𝄞\nM:2/4\nL:1/8\nK:G\nGA Bc | d2 B | A2 F#F | G4 |]\n"
WITHHELD = ("piece/", "piece/digests/", "checklist/", "skeleton/")


@pytest.fixture
def task(client, annotator):
    client.force_login(annotator)
    return make_task(spec_of(music_row()))


@pytest.fixture
def episode(task, annotator):
    return lifecycle.start(task, annotator, Purpose.PRACTICE)


@pytest.fixture
def url(episode):
    return episode.get_absolute_url()


def save(client, url, text, digest=None):
    digest = digest or client.get(f"{url}piece/").json()["digest"]
    return client.post(f"{url}piece/", {"text": text, "digest": digest}, content_type="application/json")


def read(client, url, text=PIECE):
    return client.post(f"{url}reading/", {"text": text}).json()


def result_page(client, url):
    client.post(f"{url}give-up/")
    return client.get(url).text


def test_a_save_comes_back_exactly(client, url):
    digest = save(client, url, PIECE).json()["digest"]
    assert client.get(f"{url}piece/").json().items() >= {"text": PIECE, "digest": digest}.items()
    assert client.get(f"{url}piece/digests/").json() == {"digests": {"piece.abc": digest}}


def test_a_stale_save_is_refused_and_a_repeated_one_is_not(client, url, episode):
    first = client.get(f"{url}piece/").json()["digest"]
    save(client, url, PIECE, first)
    assert save(client, url, PIECE, first).status_code == 200
    refused = save(client, url, "from another tab", first)
    assert (refused.status_code, refused.json()["code"]) == (409, "changed")
    assert Episode.objects.get().answer == PIECE
    assert episode.events.filter(kind="answer_saved").count() == 1


@pytest.mark.parametrize("body", ["", "[]", '{"text": "A"}', '{"text": 1, "digest": ""}'])
def test_a_malformed_save_changes_nothing(client, url, body):
    save(client, url, PIECE)
    assert client.post(f"{url}piece/", body, content_type="application/json").status_code == 400
    assert Episode.objects.get().answer == PIECE


def test_text_past_the_limit_is_neither_saved_nor_read(client, url):
    text = "A" * (answers.TEXT_LIMIT + 1)
    assert "at most" in save(client, url, text).json()["error"]
    assert read(client, url, text)["code"] == "too_large"
    assert Episode.objects.get().answer == ""


def test_live_checks_place_a_problem_and_a_short_bar_and_are_recorded_once(client, url, episode):
    read(client, url)
    report = read(client, url)["report"]
    assert [problem["line"] for problem in report["problems"]] == [6]
    assert [bar["fit"] for bar in report["grid"][0]["bars"]][:2] == ["full", "short"]
    assert episode.events.filter(kind="live_checks_seen").count() == 1
    client.post(f"{url}live-checks/", {"on": "false"})
    page = result_page(client, url)
    for words in ("With live checks", "Live checks were first shown", "Switched live checks off"):
        assert words in page


def test_with_the_checks_off_there_is_only_the_score(client, url, episode):
    assert read(client, url, " \n")["report"] is None
    for _ in range(2):
        client.post(f"{url}live-checks/", {"on": "false"})
    reading = read(client, url)
    assert (reading["report"], reading["live_checks"]) == (None, False)
    assert reading["performance"] and len(reading["outline"][0]["bars"]) == 4
    assert "^F" not in str(reading)
    assert [event.data for event in episode.events.filter(kind="live_checks")] == [{"on": False}]
    assert "Without live checks" in result_page(client, url)


def test_checks_that_are_switched_off_during_a_reading_are_not_sent(client, url, monkeypatch):
    analyse = analysis.analyse

    def switch_and_analyse(*arguments):
        composing.switch_live_checks(Episode.objects.get(), False)
        return analyse(*arguments)

    monkeypatch.setattr(analysis, "analyse", switch_and_analyse)
    assert read(client, url)["report"] is None
    assert not Episode.objects.get().saw_live_checks


@pytest.mark.parametrize(("sent", "on"), [(["off", "on"], True), (["off"], False), ([], True)])
def test_the_start_form_chooses_the_checks(client, task, sent, on):
    assert 'name="live_checks"' in client.get(task.get_absolute_url()).text
    url = client.post(f"/tasks/{task.pk}/start/", {"purpose": "baseline", "live_checks": sent}).url
    assert (read(client, url)["report"] is not None) == on == Episode.objects.get().saw_live_checks


def test_the_checklist_has_no_remark_on_a_stated_value_and_names_only_checks_that_exist(client, url):
    lines = {line["field"]: line for line in client.get(f"{url}checklist/").json()["lines"]}
    assert (lines["key"]["text"], lines["key"]["remark"]) == ("G major", "")
    ids = {check["id"] for check in read(client, url)["report"]["checks"]}
    assert {id for line in lines.values() for id in line["checks"]} <= ids


def test_a_pause_withholds_the_constraints_and_the_piece(client, url):
    digest = save(client, url, PIECE).json()["digest"]
    client.post(f"{url}pause/")
    replies = [client.get(url + route).json() for route in WITHHELD]
    replies += [read(client, url), save(client, url, "late", digest).json()]
    assert {reply["code"] for reply in replies} == {"not_active"}
    assert "月光" not in client.get(url).text


def test_another_familys_episode_has_no_piece(client, annotator):
    client.force_login(annotator)
    url = lifecycle.start(code_task(), annotator, Purpose.PRACTICE).get_absolute_url()
    replies = [client.get(url + route).json() for route in WITHHELD]
    replies += [read(client, url), save(client, url, "A", "0").json()]
    assert {reply["error"] for reply in replies} == {"Only a music task has a piece."}
