import gzip
import hashlib
import io
import tarfile
from datetime import timedelta

import pytest

from apps.episodes import headless, lifecycle
from apps.jobs.models import Job
from apps.jobs.progress import silent
from apps.sandboxes import bases, cleanup, layers, names
from apps.sandboxes.engine import containers, images
from apps.sandboxes.engine.containers import Container
from apps.sandboxes.freeze import image_of
from apps.sandboxes.models import BaseImage
from apps.sandboxes.scratch import scratch
from apps.sandboxes.shell import script
from tests.support.answers import grade_again
from tests.support.toys import FIX, IMAGE, code_task, sh

pytestmark = pytest.mark.own_installation

NOW = {"keep": timedelta(0), "grace": timedelta(0)}
MISCHIEF = r"""
rm run.sh /usr/bin/less; rm -r docs; echo file > docs
rm -r /opt/folder; mkdir /opt/folder; echo new > /opt/folder/other
rm generated.txt; mkdir generated.txt; chmod 4711 windows.txt; chown 12:34 tests
ln -s /etc/passwd link; ln calc.py hard; mkfifo pipe; echo 中 > 文件; echo odd > $'new\nline\xff'
touch -r /app/calc.py /tmp/then; sed -i s/add/sub/ /app/calc.py; touch -r /tmp/then /app/calc.py
git add -A; git -c user.name=a -c user.email=a@localhost commit -qm work; git gc -q
"""
SURVEY = r"""
find /testbed /opt /app /usr/bin /tmp /etc/profile.d -printf '%p %y %m %U:%G %l' \
    \( -type f -printf ' %s %n %Ts\n' -o -printf '\n' \) | sort
find /testbed /opt /app -type f -exec sha256sum {} + | sort
"""


def survey(snapshot):
    with scratch(image_of(snapshot, silent), snapshot.sandbox.limits) as box:
        return box.run(["bash", "-c", SURVEY]).output.splitlines()


def test_a_submission_is_restored_exactly_once_the_engine_has_only_its_base(play):
    episode = play()
    sh(episode, f"set -e; {FIX}\n{MISCHIEF}")
    submission = headless.hand_in(episode).submission
    before = survey(submission.snapshot)
    headless.end(episode)

    cleanup.remove_unused_images(**NOW)
    assert images.labelled(names.ours()) == [] and containers.labelled(names.ours()) == {}
    assert images.find(bases.pin(submission.snapshot.base)).id == submission.base_digest

    assert survey(submission.snapshot) == before
    assert b"/testbed/link l 777 0:0 /etc/passwd" in before
    assert (grade_again(submission).reward, submission.grades.count()) == (1, 2)


def test_a_snapshot_is_kept_until_it_is_archived_and_a_failed_archive_is_taken_up_again(attempt):
    submission = attempt(code_task(), FIX).submission
    Job.objects.filter(kind="archive_snapshot").update(state=Job.State.FAILED)
    cleanup.remove_unused_images(**NOW)
    assert grade_again(submission).reward == 1
    cleanup.resume_archives()
    cleanup.resume_archives()
    assert Job.objects.filter(kind="archive_snapshot", state=Job.State.QUEUED).count() == 1


@pytest.mark.parametrize("lost", ["snapshot", "base"])
def test_what_the_engine_lost_is_a_fault_and_not_a_zero(play, engine, lost):
    episode = play()
    submission = headless.hand_in(episode).submission
    if lost == "base":
        headless.end(episode)
        BaseImage.objects.update(digest="sha256:" + "0" * 64)
    engine.remove_image(image_of(submission.snapshot, silent), noprune=True)
    grade = grade_again(submission)
    assert (grade.status, grade.reward) == ("fault", None)
    assert lost in grade.summary


def test_orphans_are_removed_and_other_containers_are_not(play, box):
    episode = play()
    orphan, foreign = Container(f"{box.name}-orphan"), Container(f"{box.name}-foreign")
    orphan.create(IMAGE, script("idle"), episode.sandbox.limits, names.labels("scratch"))
    theirs = {**names.labels("scratch"), names.INSTALLATION: "another"}
    foreign.create(IMAGE, script("idle"), episode.sandbox.limits, theirs)
    assert cleanup.remove_orphans() == [orphan.name]
    assert (foreign.status(), box.status(), sh(episode, "echo alive")) == ("stopped", "running", "alive\n")


@pytest.mark.parametrize("pulled", [True, False])
@pytest.mark.full
def test_an_unused_base_goes_only_if_the_console_pulled_it(play, box, pulled):
    reference = f"registry.invalid/{box.name}:1"
    box.commit(reference, {**names.labels("base"), names.INSTALLATION: "upstream"})
    episode = play(code_task(image=reference))
    BaseImage.objects.update(pulled=pulled)
    assert cleanup.remove_unused_images(**NOW) == []
    lifecycle.give_up(episode)
    headless.end(episode)
    assert cleanup.remove_unused_images() == []
    cleanup.remove_unused_images(**NOW)
    assert images.labelled(names.ours()) == []
    assert (images.find(reference) is None) == pulled


def test_layers_are_known_by_content_whether_or_not_the_engine_packs_them(tmp_path):
    export = io.BytesIO()
    with tarfile.open(fileobj=export, mode="w") as tar:
        for name, data in {
            "a/layer.tar": b"one",
            "blobs/x": gzip.compress(b"two"),
            "base": b"x" * 999,
        }.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    export.seek(0)
    found = {digest: file.read() for digest, file in layers.parts(export, 100, tmp_path)}
    assert found == {f"sha256:{hashlib.sha256(data).hexdigest()}": data for data in (b"one", b"two")}
