import pytest
from playwright.sync_api import expect

from tests.faults.pages import sit_down
from tests.faults.site import GENERAL, ITEMS, judged
from tests.support.judge import error
from tests.support.needs import eventually

pytestmark = pytest.mark.full


@pytest.fixture
def clerk(site, promises):
    solver = site.start(GENERAL)
    promises.save_file(solver, "answer.md", "The balance is 100.50.\n").raise_for_status()
    return solver


def test_the_reward_comes_by_itself_when_the_judge_returns(site, promises, clerk, page):
    site.judge.respond = lambda prompt: judged(prompt) if prompt.item_id in ITEMS[:2] else error(503)
    desk = sit_down(page, clerk).ready()
    promises.submit(clerk, 0.75)
    desk.expect_result("Submitted, and waiting for the judge")
    result = page.locator("#result")
    expect(result).to_contain_text("Waiting for the judge: the endpoint answered with status 503.")
    place = "(SELECT live FROM sandboxes_sandbox WHERE id = e.sandbox_id)"
    assert site.row(clerk, place) == (False,)
    with site.judge.down():
        expect(result).to_contain_text("Waiting for the judge: the endpoint could not be reached")
        site.judge.respond = judged

    desk.expect_result("Reward 0.75")
    promises.check()
    asked = [prompt.item_id for prompt in site.judge.prompts]
    exchanges = site.exchanges(clerk)
    assert [asked.count(item) for item in ITEMS[:2]] == [1, 1]
    assert [[status for status, *_ in exchanges[item]].count(200) for item in ITEMS] == [1, 1, 1, 1]
    # After the four attempts, each further run spent one request on finding out whether it was back.
    [waits] = site.row(clerk, "j.waits")
    assert (len(exchanges["third"]), len(exchanges["fourth"])) == (4 + waits, 4 + 1)


def test_a_wrong_key_is_a_fault_at_once_and_can_be_graded_again(site, promises, clerk):
    site.judge.respond = lambda prompt: error(401)
    clerk.post("submit/")
    clerk.wait_for("submitted")
    eventually(lambda: site.row(clerk, "j.state, j.waits") == ("done", 0))
    assert len(site.judge.prompts) == len(ITEMS)
    page = clerk.get("").text
    assert "status 401" in page and "Grade again" in page
    site.judge.respond = judged
    clerk.post("regrade/")
    eventually(lambda: "Reward 0.75" in clerk.get("").text)
    promises.check()
