"""Next under contention, and with no engine, at a real server."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
import requests

from tests.support.console import Console

SET_UP = """
import json
from apps.accounts import links
from tests.support.batches import make_batch, tunes
from tests.support.toys import code_task

lead, tasks = links.owner(), tunes(9)
for part in (tasks[:4], tasks[4:], [code_task()]):
    make_batch(lead, part, attempts=3)
print(json.dumps([links.issue(links.find_or_create(f"person-{n}", "annotator")) for n in range(20)]))
"""
CLAIMS = """
import json
from apps.reviews.models import Claim
print(json.dumps(list(Claim.objects.values_list("entry__batch", "entry__task", "user"))))
"""


def shell(console, code):
    return json.loads(console.run("shell", "-v0", "-c", code).stdout)


@pytest.fixture
def team(tmp_path):
    """A console whose engine does not exist, and the cookies of twenty people."""
    console = Console(tmp_path / "home", DOCKER_HOST=f"unix://{tmp_path}/none.sock").migrated()
    links = shell(console, SET_UP)
    console.serve()
    people = [requests.Session() for _ in links]
    for person, link in zip(people, links, strict=True):
        person.get(console.url + link, headers={"Connection": "close"}).raise_for_status()
    yield console, [person.cookies.get_dict() for person in people]
    console.stop()


def press(console, batch, cookies, follow=False):
    url, headers = f"{console.url}/batches/{batch}/next/", {"X-CSRFToken": cookies["mimo_csrf"]}
    return requests.post(url, cookies=cookies, headers=headers, allow_redirects=follow)


def press_together(console, batch, people):
    barrier = Barrier(len(people))

    def click(cookies):
        barrier.wait()
        return press(console, batch, cookies).headers["Location"]

    with ThreadPoolExecutor(len(people)) as threads:
        return Counter(threads.map(click, people))


def test_twenty_simultaneous_requests_never_exceed_a_quota(team):
    console, people = team
    sent_to = press_together(console, 1, people)
    assert sent_to.pop("/batches/1/") == 8
    assert list(sent_to.values()) == [1] * 12

    [(address, clicks)] = press_together(console, 2, [people[0]] * 20).items()
    assert address.startswith("/episodes/") and clicks == 20

    refusal = press(console, 3, people[0], follow=True).text
    assert "No task was taken." in refusal and "engine" in refusal

    claims = shell(console, CLAIMS)
    assert Counter((batch, task) for batch, task, _ in claims) == {
        **{(1, f"gK-{number}"): 3 for number in range(4)},
        (2, "gK-4"): 1,
    }
    assert len({(batch, person) for batch, _, person in claims}) == 13
