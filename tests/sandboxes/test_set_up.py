import pytest

from apps.episodes.models import State
from apps.sandboxes.shell import script
from tests.support.toys import code_task, sh, terminal_task

pytestmark = pytest.mark.own_installation

# HEAD is `base`. The fix is in the commit after it, which only the object store still holds.
HISTORY = """
git config --global user.name t; git config --global user.email t@localhost
git config --global init.defaultBranch main; git config --global advice.detachedHead false
git init -q /r; cd /r
seq 500 > f; git add f; git commit -qm first; git tag -a v1 -m one; git branch older
echo base >> f; git commit -qam base
echo THE-FIX >> f; git commit -qam future; future=$(git rev-parse HEAD)
git clone -q --bare . /upstream; git -C /upstream config uploadpack.allowFilter true
git reset -q --hard HEAD~
"""
HIDING_PLACES = {
    "the reflog": "true",
    "refs of every kind": (
        "git branch next $future; git tag -a v2 -m two $future; git update-ref refs/pull/1 $future; "
        "git notes add -m THE-FIX; git tag blob $future:f; git replace HEAD~ $future; git pack-refs --all"
    ),
    "a stash": "echo THE-FIX >> f; git stash -q",
    "a remote with a dangling HEAD": (
        "git remote add origin /upstream; git fetch -q; git branch -qu origin/main; "
        "git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/gone"
    ),
    "broken refs": "printf '%040d\\n' 1 > .git/refs/heads/broken; echo junk > .git/refs/tags/junk",
    "a kept pack": "git branch n $future; git gc -q; p=$(ls .git/objects/pack/*.pack); touch ${p%pack}keep",
    "an alternate": "rm -rf .git/objects/??; echo /upstream/objects > .git/objects/info/alternates",
    "another worktree": "git worktree add -q --detach /w $future; rm -rf /w",
    "a detached HEAD's branch": "git checkout -q --detach; git branch -f main $future",
    "a partial clone": (
        "cd /; rm -rf /r; git clone -q --filter=blob:none file:///upstream /r; cd /r; "
        "git reset -q --hard HEAD~; git branch older HEAD~"
    ),
    "the main repository of a worktree": (
        "cd /; mv /r /main; git -C /main worktree add -q --detach /r; git -C /main reset -q --hard $future"
    ),
}
EVERYTHING = "git cat-file --batch-all-objects --batch; grep -ra '' \"$(git rev-parse --git-common-dir)\""


def bash(box, line, cwd="/"):
    result = box.run(["bash", "-ec", line], cwd=cwd, limit=2**24)
    assert result.ok, result.errors
    return result.output.decode(errors="replace")


def strip(box, cwd="/r"):
    result = box.run(script("strip-history"), cwd=cwd)
    assert result.ok, result.errors


def test_later_history_is_gone_wherever_it_was_kept(box):
    for place, hide in HIDING_PLACES.items():
        future = bash(box, f"rm -rf /r /upstream /main\n{HISTORY}\n{hide}\necho $future").strip()
        assert "THE-FIX" in bash(box, EVERYTHING, "/r"), place
        head = bash(box, "git rev-parse HEAD", "/r")
        strip(box)
        left = bash(box, EVERYTHING, "/r")
        assert "THE-FIX" not in left and future not in left, place
        assert bash(box, "git rev-parse HEAD", "/r") == head, place
        assert bash(box, "git log --format=%s; git remote; git status --short", "/r") == "base\nfirst\n", (
            place
        )
        kept = set(bash(box, "git for-each-ref --format='%(refname)'", "/r").split()) - {"refs/heads/main"}
        assert kept == {"refs/heads/older", "refs/tags/v1"}, place


def test_staged_work_and_shallow_history_survive(box):
    bash(box, f"{HISTORY}\ncd /; rm -rf /r; git clone -q --depth 2 file:///upstream /r; cd /r")
    bash(box, "git reset -q --hard HEAD~; echo staged > new; git add new", "/r")
    strip(box)
    assert bash(box, "git log --format=%s; git show :new; git fsck 2>&1", "/r") == "base\nstaged\n"


def test_a_repository_with_nothing_to_hide_keeps_its_objects_as_they_are(box):
    before = bash(box, "find .git/objects -type f", "/testbed")
    strip(box, "/testbed")
    assert bash(box, "find .git/objects -type f", "/testbed") == before


@pytest.mark.parametrize(
    "damage", ["rm -rf .git", "git symbolic-ref HEAD refs/heads/absent", "chown -R 77 ."]
)
def test_a_folder_without_a_usable_repository_gets_one(box, damage):
    bash(box, f"rm generated.txt; {damage}", "/testbed")
    strip(box, "/testbed")
    assert bash(box, "git rev-list --all --count; git status --short", "/testbed") == "1\n"


def test_tracked_files_and_their_folders_share_the_newest_time(box):
    bash(box, "find . -exec touch -d @1000 {} +; touch -d @2000 calc.py; touch -d @3000 docs/old", "/testbed")
    bash(box, "git status; rm run.sh", "/testbed")
    assert box.run(script("level-times"), cwd="/testbed").ok
    listed = bash(box, "find . -name .git -prune -o -printf '%Ts %p\\n'", "/testbed").splitlines()
    assert [line for line in listed if not line.startswith("2000 ")] == ["1000 ./generated.txt"]
    assert "mtime: 1000" not in bash(box, "git ls-files --debug calc.py windows.txt", "/testbed")


@pytest.mark.parametrize(
    ("answers", "filled", "expected"),
    [
        ("GOMODCACHE) echo /root/go/pkg/mod", "/go", "/go/pkg/mod:"),
        ("GOMODCACHE) echo /root/go/pkg/mod", "{,/root}/go", ":"),
        ("GOPATH) echo /root/go", "/go", ":/go"),  # before Go 1.15
    ],
)
def test_go_is_put_on_the_path_and_given_the_images_module_cache(box, answers, filled, expected):
    bash(
        box,
        f"mkdir -p /usr/local/go/bin {filled}/pkg/mod/example.org\n"
        "echo 'echo Welcome; sleep 600 >&- 2>&- &' >> /etc/profile\n"
        f"printf '#!/bin/sh\\ncase $2 in {answers};; esac' > /usr/local/go/bin/go\n"
        "chmod +x /usr/local/go/bin/go",
    )
    assert box.run(script("toolchains")).ok
    seen = box.run(script("login", "/", 'command -v go; echo "$GOMODCACHE:$GOPATH"')).output.decode()
    assert seen.split() == ["Welcome", "/usr/local/go/bin/go", expected]


def test_a_sandbox_is_shut_in(play, engine):
    episode = play()
    host = (found := engine.inspect_container(episode.sandbox.container))["HostConfig"]
    assert (host["Memory"], host["MemorySwap"], host["PidsLimit"]) == (4 * 2**30, 4 * 2**30, 2048)
    assert host["NanoCpus"] == min(2, engine.info()["NCPU"]) * 10**9
    assert found["Mounts"] == [] and not host["Privileged"]
    assert sh(episode, "grep -c : /proc/net/dev; grep NoNewPrivs /proc/self/status") == "1\nNoNewPrivs:\t1\n"
    assert (
        sh(episode, "pwd; shopt -q login_shell; echo $? $https_proxy") == "/testbed\n0 http://127.0.0.1:9\n"
    )
    assert (
        sh(episode, "python3 -c 'import socket as s; print(s.gethostbyname(s.gethostname()))'")
        == "127.0.0.1\n"
    )


def test_a_rows_own_limits_come_before_the_settings(play, engine, settings):
    settings.MIMO_SANDBOX_MEMORY_MB = 512
    own, plain = (
        engine.inspect_container(play(task).sandbox.container) for task in (terminal_task(""), code_task())
    )
    assert (own["HostConfig"]["Memory"], own["HostConfig"]["NanoCpus"]) == (2048 * 2**20, 10**9)
    assert plain["HostConfig"]["Memory"] == 512 * 2**20


def test_a_task_is_set_up_once(play):
    first, second = play(code_task(id="one")), play(code_task(id="two"))
    assert first.sandbox.prepared_image == second.sandbox.prepared_image


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ({"cwd": "/workspace/repo"}, "has no folder /workspace/repo"),
        ({"image": "mimo-console/absent:1"}, "setup"),
    ],
)
def test_a_task_that_cannot_start_says_why_and_frees_its_place(play, task, cause):
    episode = play(code_task(**task))
    assert (episode.state, episode.sandbox.live, episode.is_open) == (State.FAILED, False, False)
    assert cause in episode.reason
