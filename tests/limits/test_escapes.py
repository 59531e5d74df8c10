"""Names and links that a solver plants lead nowhere but into the solver's own file system."""

import gzip
import io
import re
import tarfile
from contextlib import suppress
from datetime import timedelta

import pytest
from django.conf import settings

from apps.api.trajectories.exporting.patch import patch_of
from apps.episodes import headless
from apps.jobs.errors import Failure
from apps.jobs.progress import silent
from apps.paths import attachment
from apps.sandboxes import archive, cleanup, frozen, layers, live
from apps.sandboxes.engine import images
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.freeze import image_of
from apps.sandboxes.scratch import scratch
from tests.grading.rubrics import rule
from tests.support.folders import make_general_task
from tests.support.toys import FIX, IMAGE, sh

SECRET = "only the host has this"
EVERYTHING = """
def everything(workspace):
    import os
    found = [os.path.join(folder, name) for folder, _, names in os.walk(workspace) for name in names]
    return {"score": 1, "detail": ascii(sorted(os.path.relpath(path, workspace) for path in found))}
"""


@pytest.fixture
def outside(tmp_path):
    """A folder of the host's, which must end as it began."""
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "secret").write_text(SECRET)
    yield folder
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"secret": SECRET}


def packed(*members):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as tar:
        for name, kind, target in members:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, target
            tar.addfile(member)
    return io.BytesIO(gzip.compress(stream.getvalue()))


def restored(episode, snapshot):
    """A container of the snapshot, as its archive gives it."""
    headless.end(episode)
    cleanup.remove_unused_images(keep=timedelta(0), grace=timedelta(0))
    assert images.find(archive.tag_of(snapshot)) is None
    return scratch(image_of(snapshot, silent), snapshot.sandbox.limits)


@pytest.mark.parametrize(
    ("path", "header"),
    [
        ("../../etc/cron.d/job", 'filename="job"'),
        ("a/..\\..\\C:run.bat", 'filename=".._.._C_run.bat"'),
        ("a/..", 'filename="download"'),
        ("a/.\n.", 'filename="download"'),
        ('a"\r\nSet-Cookie: x\udcff\u202e', 'filename="a\\"Set-Cookie_ x"'),
        ("资料/表.xlsx/", "filename*=utf-8''%E8%A1%A8.xlsx"),
    ],
)
def test_a_download_is_saved_under_a_plain_name(path, header):
    assert attachment(path) == {"Content-Disposition": f"attachment; {header}"}


@pytest.mark.parametrize("name", ["../x", "/etc/x", "a/../../x", "", "a\0/x"])
def test_no_name_leads_out_of_a_folder_that_is_put_into_a_container(name):
    with pytest.raises(SandboxError, match="not a name inside /after"):
        Container("never-made").replace_folder("/after", {"fine": b"", name: b""})


def test_a_deletion_in_a_layer_names_one_thing_in_its_own_folder():
    names = ["a/.wh...", "a/.wh..", "a/.wh.", ".wh..wh..opq", "../../.wh.b", "//c/.wh..wh..opq", "a/.wh.-rf"]
    layer = packed(*((name, tarfile.REGTYPE, "") for name in names))
    assert layers.split(layer, io.BytesIO()) == ["/b", "/c", "/a/-rf"]


@pytest.mark.full
def test_a_forged_layer_is_unpacked_into_its_container_or_not_at_all(box, outside):
    climb = "../" * 20 + str(outside).lstrip("/")
    forgeries = [
        [(f"{climb}/made", tarfile.REGTYPE, "")],
        [(f"{outside}/made", tarfile.REGTYPE, "")],
        [("door", tarfile.SYMTYPE, str(outside)), ("door/secret", tarfile.REGTYPE, "")],
        [("stairs", tarfile.SYMTYPE, climb), ("stairs/made", tarfile.REGTYPE, "")],
        [("twin", tarfile.LNKTYPE, f"{climb}/secret")],
    ]
    for members in forgeries:
        layers.split(packed(*members), additions := io.BytesIO())
        with suppress(SandboxError):
            box.unpack("/", io.BytesIO(additions.getvalue()))
    assert box.entry(f"{outside}/made").kind == "file"
    assert SECRET.encode() not in box.run(["cat", "/twin", "/door/secret", "/stairs/secret"]).output


@pytest.mark.full
@pytest.mark.own_installation
def test_links_and_odd_names_stay_in_the_sandbox_from_the_editor_to_a_restored_archive(
    play, client, annotator, outside
):
    episode, climb = play(), "../" * 20 + str(outside).lstrip("/")
    url = episode.get_absolute_url()
    client.force_login(annotator)
    sh(episode, f"{FIX}; ln -s {outside} door; ln -s {climb} stairs; ln -s {outside}/secret key")
    for path in ("door/secret", "stairs/secret", "key", f"{climb}/secret", f"{outside}/secret"):
        for route in ("file/", "download/", "documents/open/"):
            assert client.get(url + route, {"path": path}).status_code == 404
    assert live.container_of(episode.sandbox).entry("/testbed/stairs/secret") is None

    sent = client.post(f"{url}upload/", {"path": f"{climb}/secret", "file": io.BytesIO(b"inside")})
    assert sent.status_code == 200 and client.get(f"{url}download/", {"path": "key"}).content == b"inside"
    assert client.post(f"{url}revert/", {"path": f"{climb}/secret"}).status_code == 400
    assert client.post(f"{url}revert/", {"path": "stairs/secret"}).status_code == 200
    sh(episode, "test ! -e key; touch door/made $'..\\\\x\\n\\xff' -- -rf; ln door/made twin")

    grade = headless.hand_in(episode)
    with restored(episode, grade.submission.snapshot) as box:
        assert box.run(["stat", "-c", "%h", f"{outside}/made"]).output == b"2\n"
    assert grade.reward == 1
    stored = (path for path in settings.MEDIA_ROOT.rglob("*") if not path.is_dir())
    assert all(re.fullmatch(r"[\w.-]+", path.name) and not path.is_symlink() for path in stored)


@pytest.mark.full
def test_a_rule_gets_only_the_regular_files_of_the_workspace_and_the_systems(
    play, helper_image, tmp_path, outside
):
    items = [rule("everything")]
    episode = play(
        make_general_task(tmp_path, IMAGE, items=items, check_code=EVERYTHING, workspace={"a": "a"})
    )
    planting = f"ln -s {outside} door; ln -s {outside}/secret key; ln -P key twin; ln -s .. up; mkfifo pipe"
    sh(episode, f"set -e; {planting}; ln a b; touch '..\\c' $'\\xff' ...; echo yes > answer.md")
    assert Container(episode.sandbox.systems_container).run(["sh", "-ec", planting], cwd="/work/system").ok
    grade = headless.hand_in(episode)
    assert grade.verdicts.get().detail == ascii(["...", "..\\c", "a", "answer.md", "b", "\udcff"])
    assert {name.split("/")[0] for name in frozen.databases_of(grade.submission.snapshot)} == {"ledger"}


@pytest.mark.full
def test_a_workspace_that_has_become_a_link_holds_nothing(play, helper_image, tmp_path, outside):
    episode = play(make_general_task(tmp_path, IMAGE, items=[rule("everything")], check_code=EVERYTHING))
    cwd = episode.sandbox.cwd
    sh(episode, f"cd /; rm -r {cwd}; ln -s {outside} {cwd}; mkdir -p {outside}; echo yes > {cwd}/answer.md")
    assert frozen.workspace_of(headless.hand_in(episode).submission.snapshot, silent) == {}


@pytest.mark.full
def test_an_exported_patch_names_nothing_outside_the_working_folder(play):
    episode = play()
    sh(episode, "echo text > /planted")
    lying = "#!/bin/sh\nprintf '../planted\\0'"
    live.container_of(episode.sandbox).run(["sh", "-c", "cat > /usr/bin/sort"], stdin=lying.encode())
    headless.hand_in(episode)
    headless.end(episode)
    episode.refresh_from_db()
    with pytest.raises(Failure, match=r"\.\./planted is not one of the working folder's files"):
        patch_of(episode)


@pytest.mark.full
def test_the_editor_knows_a_file_by_one_name(play, client, annotator):
    episode = play()
    client.force_login(annotator)
    url = f"{episode.get_absolute_url()}file/"
    for path in ("./tests/../calc.py", "//testbed//calc.py", "../testbed/calc.py"):
        assert client.get(url, {"path": path}).json()["path"] == "calc.py"
    assert client.get(url, {"path": "//etc/./passwd"}).json()["path"] == "/etc/passwd"
    client.post(url, {"path": "docs/../new", "text": "", "digest": None}, content_type="application/json")
    assert episode.events.last().data["arguments"]["path"] == "new"
