import pytest
from playwright.sync_api import expect

from tests.support.needs import eventually
from tests.support.solver import Solver
from tests.team import tasks


def engine_findings(console):
    return [finding for finding in console.doctor() if finding["subject"] == "engine"]


@pytest.mark.full
def test_the_page_and_doctor_follow_a_teams_sandboxes_and_workers(team, page):
    tasks.add_to(team.start())
    page.goto(team.web[1].link("lee", "lead"))
    page.get_by_role("banner").get_by_role("link", name="Operations").click()
    engines, sandboxes = (page.get_by_role("region", name=name) for name in ("Engines", "Live sandboxes"))
    expect(engines.get_by_text("Up", exact=True)).to_have_count(2)

    ada = Solver(team.web[0], "ada").start("first")
    sandbox = tasks.sandbox_of(team, ada)
    expect(sandboxes.get_by_role("row").last).to_contain_text(sandbox.engine)
    page.once("dialog", lambda question: question.accept())
    sandboxes.get_by_role("button", name="Stop the sandbox of ada").click()
    expect(page.get_by_role("status")).to_contain_text("Its files are kept")
    expect(sandboxes).to_contain_text("None is running")
    with team.worker(sandbox.engine).engine.client() as client:
        eventually(lambda: not client.inspect_container(sandbox.container)["State"]["Running"])

    team.worker("west").stop()
    expect(engines.get_by_role("row", name="west")).to_contain_text("Down")
    east, west = engine_findings(team.web[0])
    assert east["detail"].startswith("east: Docker")
    assert (west["status"], "retire_engine west" in west["remedy"]) == ("problem", True)
