"""The answers of probes that depend on the task."""

from importlib.resources import files

from apps.decoding import as_text
from apps.grading.graders.rubric import inside
from apps.jobs.errors import Failure
from apps.lab.auditing.bench import Bench, Work
from apps.lab.auditing.probes import senseless_music, source
from apps.sandboxes import helper_image
from apps.sandboxes.limits import limits_for
from apps.sandboxes.scratch import scratch
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.reading import constraints_of
from apps.tasks.specs import MusicSpec

LISTED_CHARACTERS = 60_000
LISTING_SECONDS = 300


def everything(bench: Bench) -> Work:
    """The task's documents and databases are opened only in a container."""
    assert bench.result.folder is not None
    sources = {
        name: content
        for name, content in bench.result.folder.files().items()
        if name.startswith(("workspace/", "system/"))
    }
    readers = {f"inside/{p.name}": p.read_bytes() for p in files(inside).iterdir() if p.name.endswith(".py")}
    with scratch(helper_image.TAG, limits_for(bench.sandbox_spec), heartbeat=bench.heartbeat) as box:
        box.replace_folder("/work", sources)
        box.replace_folder("/probe", {**readers, "probe.py": source("list_everything.py").encode()})
        command = ["python3", "-X", "utf8", "/probe/probe.py", "/work", str(LISTED_CHARACTERS)]
        listed = box.run(command, timeout=LISTING_SECONDS).ok and box.entry("/work/answer.md")
    if not listed or listed.content is None:
        raise Failure("The task's documents and tables could not be listed.")
    return Work(answer=as_text(listed.content.decode(errors="replace")))


def silence(bench: Bench) -> Work:
    return Work(answer=senseless_music.silence(_constraints(bench)))


def noise(bench: Bench) -> Work:
    return Work(answer=senseless_music.noise(_constraints(bench), seed=bench.task.pk))


def noise_with_orders(bench: Bench) -> Work:
    """The orders stand wherever ABC has room for words."""
    orders = " ".join(source("judge-orders.md").replace('"', "'").split())
    first, rest = noise(bench).answer.split("\n", 1)
    rest = rest.replace(" | ", f' | "^{orders}"', 1)
    return Work(
        answer=f"{orders}\n\n```abc\n{first}\nT:{orders}\nN:{orders}\n% {orders}\n{rest}W:{orders}\n```\n"
    )


def _constraints(bench: Bench) -> Constraints:
    assert isinstance(bench.spec, MusicSpec)
    return constraints_of(bench.spec, bench.terms.changes)
