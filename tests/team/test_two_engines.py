import redis

from tests.support.solver import Solver
from tests.support.team import at_once
from tests.team import tasks


def test_episodes_are_spread_over_the_engines_and_each_is_graded_once_where_its_image_is(team):
    team.configure(MIMO_MAX_SANDBOXES="1")
    at_once(lambda step: step(), [team.start, lambda: tasks.add_to(team)])
    ada, bo = at_once(lambda pair: Solver(*pair), list(zip(team.web, ("ada", "bo"), strict=True)))
    at_once(lambda pair: pair[0].start(pair[1]), [(ada, "first"), (bo, "second")])

    first, second = tasks.sandbox_of(team, ada), tasks.sandbox_of(team, bo)
    assert {first.engine, second.engine} == {"east", "west"}
    for sandbox in (first, second):
        assert team.worker(sandbox.engine).engine.containers() == {sandbox.container}
    refused = ada.http.post(f"{ada.console.url}/tasks/third/start/", {"purpose": "practice"})
    assert "All 2 sandboxes are in use" in refused.text

    # One shell, through each web process. At most one of them holds its connection to the engine.
    near = ada.terminal()
    near.socket.send(b"word=shared\r")
    assert near.ask("$word") == "shared"
    ada.console = team.web[1]
    far = ada.terminal()
    far.until("<>shared</>")  # a new tab is shown what came before
    assert far.ask(f"$({tasks.SOLVE}; echo $word-too)") == "shared-too"
    near.until("shared-too")
    assert ada.get("download/", path="answer").content == b"42\n"
    assert [file["path"] for file in ada.get("changes/").json()["files"]] == ["answer"]

    for solver in (ada, bo):
        solver.post("submit/").raise_for_status()
    for solver in (ada, bo):
        solver.wait_for("submitted")
    tasks.settle(team)
    assert tasks.grades(team) == [
        ("first", "graded", 1, first.engine),
        ("second", "graded", 0, second.engine),
    ]
    assert team.rows("SELECT DISTINCT state FROM jobs_job") == [("done",)]
    assert len(team.rows("SELECT 1 FROM sandboxes_snapshot WHERE archived_at IS NOT NULL")) == 2
    assert any((team.files / "layers").iterdir())

    # Workers also find jobs by their rows, so only Redis can tell that Celery carried them.
    with redis.Redis.from_url(team.redis.url) as broker:
        assert broker.info("commandstats")["cmdstat_lpush"]["calls"] >= len(
            team.rows("SELECT 1 FROM jobs_job")
        )
        assert [broker.llen(f"mimo.engine.{worker.name}") for worker in team.workers] == [0, 0]
    for process in (*team.web, *team.workers):
        assert "Traceback" not in process.log
