"""One installation and one server for all the browser tests."""

import itertools

import pytest
import requests

from apps.tasks import samples
from tests.browser import odd_systems
from tests.browser.desk import Desk
from tests.browser.workbench import CODE, FAULTY, MARKED, MARKER, Workbench
from tests.support import folders, rows
from tests.support.console import Console
from tests.support.judge import ScriptedJudge
from tests.support.needs import ROOT, missing

_people = itertools.count(1)


def marked_task():
    """The marker is in the hidden tests' names, text, output and command."""
    test = f"def test_{MARKER}():\n    print('{MARKER}')\n    assert '{MARKER}' == ''\n"
    patch = rows.new_file_patch(f"tests/test_{MARKER}.py", test)
    patch += rows.new_file_patch("tests/test_more.py", f"def test_more_{MARKER}():\n    pass\n")
    command = f"python -m pytest -v tests/test_{MARKER}.py tests/test_more.py"
    return rows.code_row(MARKED, test_patch=patch, test_command=command)


@pytest.fixture(scope="session")
def site_judge():
    with ScriptedJudge() as judge:
        yield judge


@pytest.fixture(scope="session")
def site(engine, helper_image, site_judge, tmp_path_factory):
    if not (ROOT / "static" / "dist" / "sandbox.js").exists():
        missing("The browser's scripts are not built; run `npm ci && npm run build`")
    folder = tmp_path_factory.mktemp("browser")
    console = Console(folder / "home", **site_judge.environment).migrated()
    console.run("setup")
    tasks = [marked_task(), rows.terminal_row(FAULTY, files={"test.sh": "true\n"}, cwd="/testbed")]
    image = next(tag for tag, source in samples.images().items() if source.parent.name == CODE)
    mapping = dict.fromkeys(rows.mapping_for(tasks), image)
    console.run("import_tasks", rows.write_dataset(folder / "dataset", tasks, mapping))
    odd = folders.write_general_dataset(folder / "odd", helper_image, systems=odd_systems.SYSTEMS)
    console.run("import_tasks", odd)
    yield console.serve()
    console.stop()


@pytest.fixture(scope="session")
def regular(site):
    """The cookies of the annotator who solves wherever a test has signed nobody in."""
    with requests.Session() as session:
        session.get(site.link("regular"), timeout=60)
        return [{"name": name, "value": value, "url": site.url} for name, value in session.cookies.items()]


@pytest.fixture
def sign_in(site, page):
    """Signs a new person in."""

    def sign_in(role="annotator"):
        page.goto(site.link(f"person{next(_people)}", role))

    return sign_in


@pytest.fixture
def start(site, page, regular):
    """Starts an episode, and gives it up afterwards if it is still open."""
    started = []

    def start(task=CODE, kind=Workbench):
        if not page.context.cookies():
            page.context.add_cookies(regular)
        page.goto(f"{site.url}/tasks/{task}/")
        page.get_by_role("button", name="Start").click()
        bench = kind(page).ready()
        started.append(page.url)
        return bench

    yield start
    token = next((each["value"] for each in page.context.cookies() if each["name"] == "mimo_csrf"), "")
    for each in page.context.pages:  # or they would reload, and ask whether to leave, as the browser closes
        each.close()
    for url in started:
        page.context.request.post(
            f"{url}give-up/", headers={"X-CSRFToken": token, "Accept": "application/json"}
        )


@pytest.fixture
def bench(start):
    return start()


@pytest.fixture
def desk(start):
    """A knowledge-work episode, with a ledger and some awkward tools."""
    return start(folders.ID, Desk)
