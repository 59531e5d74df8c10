import random

from apps.sandboxes import changes, diffs, names
from apps.sandboxes.live import container_of
from tests.support.toys import FIX, code_task, sh, terminal_task


def changed(episode):
    found = changes.changes(container_of(episode.sandbox), episode.sandbox)
    return {file["path"]: (file["status"], file["diff"] or file["note"]) for file in found["files"]}


def test_the_diff_holds_the_solvers_work_and_nothing_else(play):
    episode = play()
    sh(episode, "python3 -m pytest -q; touch windows.txt; mkdir build; echo x > build/ignored")
    assert changed(episode) == {}
    sh(
        episode,
        f"touch -r calc.py /tmp/t; {FIX}; touch -r /tmp/t calc.py; chmod 644 run.sh; rm generated.txt; "
        "printf '\\0' > 数据; ln -s calc.py link; head -c 2000000 /dev/zero > big; "
        "git add calc.py link; git -c user.name=a -c user.email=a@localhost commit -qm work",
    )
    assert changed(episode) == {
        "big": ("added", "Too large to compare"),
        "calc.py": ("modified", "@@ -1,2 +1,2 @@\n def add(a, b):\n-    return a - b\n+    return a + b\n"),
        "generated.txt": ("deleted", "@@ -1 +0,0 @@\n-untracked\n"),
        "link": ("added", "@@ -0,0 +1 @@\n+calc.py\n\\ No newline at end of file\n"),
        "run.sh": ("modified", "Mode 755 → 644"),
        "数据": ("added", "Binary file"),
    }


def test_the_diff_needs_no_git_or_python_and_leaves_the_folder_alone(play, monkeypatch):
    episode = play(terminal_task(""))
    sh(episode, f"rm /usr/bin/git /usr/bin/python*; {FIX}; touch -- -a z1 z2")
    monkeypatch.setattr(changes, "MOST_FILES", 2)
    found = changes.changes(container_of(episode.sandbox), episode.sandbox)
    assert ([file["path"] for file in found["files"]], found["more"]) == (["-a", "calc.py"], 2)
    assert sh(episode, "ls -A").split() == ["-a", "calc.py", "z1", "z2"]


def test_a_long_file_is_compared_unless_nearly_all_of_it_moved():
    lines = [b"%d\n" % number for number in range(30_000)]
    assert diffs.hunks(b"".join(lines), b"".join([b"top\n", *lines, b"end\n"])).count("@@ -") == 2
    assert diffs.hunks(b"".join(lines), b"".join(random.Random(0).sample(lines, len(lines)))) is None


def test_edits_in_a_submodule_show_and_generated_files_do_not_crowd_edits_out(play, box, monkeypatch):
    nest = "cd /testbed; git init -q sub; echo 1 > sub/f; cp sub/f sub/g; git -C sub add .; "
    nest += "git -C sub -c user.name=a -c user.email=a@localhost commit -qm sub; git add sub"
    assert box.run(["bash", "-ec", nest]).ok
    image = box.commit(f"mimo-console/{box.name}:1", {**names.labels("base"), names.INSTALLATION: "upstream"})
    episode = play(code_task(image=image))
    sh(episode, "echo 2 > sub/f; rm sub/g; mkdir aaa; touch aaa/{1..9} 'aaa/]$(touch pwned)'")
    monkeypatch.setattr(changes, "MOST_FILES", 3)
    assert {path: status for path, (status, _) in changed(episode).items()} == {
        "aaa/1": "added",
        "sub/f": "modified",
        "sub/g": "deleted",
    }
    assert sh(episode, "find . -name pwned") == ""
