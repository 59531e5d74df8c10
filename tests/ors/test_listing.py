import pytest

from apps.api.ors import limits
from apps.episodes.models import Episode
from apps.tasks import splits
from apps.tasks.models import Task
from tests.support import rows, toys
from tests.support.answers import BRIEF, music_task

TOOLS = ["bash", "create", "insert", "str_replace", "submit", "view"]


@pytest.fixture
def tasks(db):
    made = [toys.code_task(), toys.terminal_task("true"), rows.make_task(rows.spec_of(rows.general_row()))]
    made += [music_task(f"gK-90{number:02}") for number in range(34)]
    splits.settle()
    return {task.family: task.pk for task in reversed(made)}


def ids(api, env, route="tasks", **body):
    answer = api.post(f"/{env}/{route}", **body).json()
    assert answer["env_name"].lower() == env.lower()
    return [task["id"] for task in answer["tasks"]]


def test_each_environment_has_its_train_and_test_splits(api, tasks):
    assert api.get("/list_environments").json() == ["MimoCode", "MimoGeneral", "MimoMusic"]
    assert api.get("/MimoCode/splits").json() == [{"name": each, "type": each} for each in ("train", "test")]
    assert ids(api, "mimocode", split="train") == ids(api, "MimoCode", split="test") == ["toy-code"]
    assert ids(api, "MimoGeneral", split="train") == [tasks["general_agent"], "toy-terminal"]
    assert ids(api, "MimoGeneral", split="test") == ["toy-terminal"]
    counts = [api.post("/MimoMusic/num_tasks", split=each).json()["num_tasks"] for each in ("train", "test")]
    assert counts == [34, 32]


def test_a_range_is_a_slice_and_an_index_a_place(api, tasks):
    every = ids(api, "MimoMusic", split="train")
    for start, stop in [(None, None), (2, 5), (-3, None), (None, -30), (5, 2), (30, 10**30)]:
        assert ids(api, "MimoMusic", "task_range", split="train", start=start, stop=stop) == every[start:stop]
    assert api.post("/MimoMusic/task", split="train", index=33).json()["task"]["id"] == every[33]
    api.open().post("/create", env_name="MimoMusic", split="test", index=7)
    assert Episode.objects.get().task_id == every[7]


def test_a_listed_task_holds_nothing_hidden(api, tasks):
    listed = {"id": "toy-code", "family": "code", "language": "en", "title": "Add two numbers"}
    assert api.post("/MimoCode/tasks", split="train").json()["tasks"] == [listed]
    for env in ("MimoGeneral", "MimoMusic"):
        assert all(
            each.keys() == listed.keys() for each in api.post(f"/{env}/tasks", split="train").json()["tasks"]
        )


def test_of_a_task_sent_back_only_the_id_counts(api, tasks):
    edited = {"id": "gK-9003", "family": "code", "title": "Mine", "brief": "Write one note."}
    assert api.open().post("/create", env_name="MimoMusic", task_spec=edited).status_code == 200
    assert Episode.objects.get().revision == Task.objects.get(pk="gK-9003").revision
    (block,) = api.get("/MimoMusic/prompt").json()
    assert block["text"].startswith(BRIEF) and "one note" not in block["text"]
    assert api.get("/MimoMusic/messages").json() == [{"role": "user", "blocks": [block]}]


def test_each_family_has_exactly_its_tools(api, tasks):
    def names(listing):
        return sorted(tool["name"] for tool in listing["tools"]), listing["terminal_tool"]

    plain, with_systems = (TOOLS, None), (sorted([*TOOLS, "mcp_call"]), None)
    assert names(api.start("MimoCode", "toy-code").get("/MimoCode/task_tools").json()) == plain
    assert names(api.get("/MimoCode/tools").json()) == plain
    assert names(api.start("MimoGeneral", "toy-terminal").get("/MimoGeneral/task_tools").json()) == plain
    api.start("MimoGeneral", tasks["general_agent"])
    assert names(api.get("/MimoGeneral/task_tools").json()) == with_systems
    assert names(api.get("/MimoGeneral/tools").json()) == with_systems
    shown, terminal = names(api.get("/MimoMusic/tools").json())
    assert (shown, terminal["name"], terminal["arg"]) == ([], "submit", "abc")


def test_a_bad_request_is_told_why_and_starts_nothing(api, tasks):
    api.open()
    for status, words, path, body in [
        (404, "Use one of MimoCode", "/Other/tasks", {"split": "train"}),
        (400, "Use train, test", "/MimoCode/tasks", {"split": "validation"}),
        (422, "split: Field required", "/MimoCode/tasks", {}),
        (422, "more: Extra inputs", "/MimoCode/tasks", {"split": "train", "more": 1}),
        (422, "not JSON", "/MimoCode/tasks", "{"),
        (422, "not JSON", "/MimoCode/tasks", "[" * 100_000),
        (413, "at most 8 MB", "/MimoCode/tasks", " " * (limits.REQUEST_BYTES + 1)),
        (400, "none at 1", "/MimoCode/task", {"split": "train", "index": 1}),
        (400, "none at -1", "/MimoCode/task", {"split": "train", "index": -1}),
        (405, "Use GET", "/MimoCode/tools", {}),
        (404, "no environment", "/create", {"env_name": "Other", "split": "train", "index": 0}),
        (400, "MimoMusic has no task", "/create", {"env_name": "MimoMusic", "task_spec": {"id": "toy-code"}}),
        (400, "needs the id", "/create", {"task_spec": {"id": ["toy-code"]}}),
        (400, "needs the id", "/create", {"task_spec": {"id": "\ud83d\0"}}),
        (400, "either task_spec", "/create", {"task_spec": {"id": "toy-code"}, "split": "test", "index": 0}),
        (400, "own tools", "/create", {"task_spec": {"id": "toy-code"}, "toolset_name": "other"}),
        (404, "has no episode", "/ping", {}),
        (404, "has no episode", "/MimoCode/call", {"name": "bash"}),
    ]:
        answer = api.send("POST", path, body)
        assert answer.status_code == status and words in answer.json()["detail"], (path, answer.json())
    assert not Episode.objects.exists()
    del api.headers["X-Session-ID"]
    assert api.post("/ping").status_code == 400


def test_a_path_without_an_environment_goes_to_the_clients_or_else_the_first(api):
    def redirect(answer):
        return answer.status_code, answer["Location"]

    assert redirect(api.post("/tasks")) == (308, "/MimoCode/tasks")
    api.headers["X-Deployment"] = "GeneralReasoning/MimoMusic"
    assert redirect(api.get("/prompt")) == (308, "/MimoMusic/prompt")
    assert redirect(api.get("/tasks?q=a")) == (301, "/tasks/?q=a")  # a person left out the slash
