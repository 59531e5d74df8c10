"""The page of a graded piece, and the read-only piece by itself."""

import json

import pytest
from django.template.loader import render_to_string
from lxml import html

from apps.episodes import headless, lifecycle
from apps.episodes.models import Purpose
from tests.support.answers import TUNE, answered, music_task, scores

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def page_of(client, annotator):
    def page_of(answer):
        episode = lifecycle.start(music_task(), annotator, Purpose.PRACTICE)
        headless.wait(episode)
        headless.hand_in(episode, answer)
        client.force_login(annotator)
        return html.fromstring(client.get(episode.get_absolute_url()).text)

    return page_of


def words(element):
    return " ".join(element.text_content().split())


def formula(page):
    return words(page.find_class("formula")[0])


def test_each_factor_and_check_is_shown_but_not_the_judges_reasons(page_of, judge):
    judge.script.append(scores(3))
    page = page_of(TUNE.replace("Q:1/4=120", "Q:1/4=120\nT:春 <i>"))
    assert formula(page) == (
        "Gate 1 × Substance 1 × ( 0.75 × Content 1 + 0.25 × Judge 3 / 10 ) × Penalty 0.5 = Reward 0.4125"
    )
    assert [words(cell) for cell in page.get_element_by_id("check-key")][1:3] == ["1", "0.2"]
    assert "Does not apply" in words(page.get_element_by_id("check-dynamics"))
    assert "Passed" in words(page.get_element_by_id("check-bars"))
    assert "phrases answer each other" not in words(page)
    assert not page.find_class("by-judge")


def test_a_pending_grade_shows_the_reward_for_each_score_of_the_judge(page_of):
    page = page_of(TUNE)
    assert formula(page).endswith("Judge ? / 10 ) × Penalty ? = Reward ?")
    given, rewards = ([words(cell) for cell in row[1:]] for row in page.find_class("by-judge")[0])
    table = dict(zip(given, rewards, strict=True))
    assert (table["0–2"], table["4"], table["10"]) == ("0", "0.85", "1")


def test_a_finding_links_to_its_bar(page_of):
    page = page_of("Here:\n```abc\n" + TUNE.replace("A B c A", "A B c") + "```")
    assert formula(page).startswith("Gate 0 ×") and formula(page).endswith("= Reward 0")
    assert "judge was not asked" in words(page)
    [link] = page.get_element_by_id("check-bar-lengths").findall(".//a")
    assert [link.get(f"data-{name}") for name in ("voice", "bar", "line")] == ["1", "3", "9"]
    [voice] = json.loads(page.get_element_by_id("graded-bars").text)
    assert voice["bars"][2]["fit"] == "short"


@pytest.mark.parametrize("answer", ["", "</script><img src=x>", TUNE + '"</script><img src=x>"G4|'])
def test_any_answer_has_a_page_and_stays_text(page_of, answer):
    page = page_of(answer)
    assert json.loads(page.find(".//abc-piece/script").text)["text"] == answer
    assert not page.findall(".//main//img")


def test_the_piece_alone_is_the_same_whatever_its_grade_or_author(judge, annotator):
    judge.script.extend([scores(9), scores(1)])
    task = music_task()
    one, other = (
        render_to_string("music/piece.html", {"submission": answered(task, TUNE, author)})
        for author in (None, annotator)
    )
    assert one == other and "G A B c" in one
