"""Stored answers to knowledge-work and music tasks, graded by the real graders with no container."""

from apps.grading import submissions
from apps.jobs import runner
from apps.tasks import folders
from tests.grading.rubrics import llm
from tests.support import rows
from tests.support.folders import make_general_task
from tests.support.judge import says

BRIEF = "Compose a tune in G major, 120 BPM moderato, 4/4, 10 bars, scored for solo violin in 1 voices."
TUNE = """\
X:1
M:4/4
L:1/4
Q:1/4=120
K:G
V:1 name="Violin"
G A B c | d2 B G | A B c A | B2 G2 | e d c B |
A B c d | e f g e | d2 B G | c A F A | G4 |]
"""


def rubric_task(folder, ids=("first", "second"), **fields):
    """Each id is a judged item of weight 1."""
    return make_general_task(folder, "image", items=[llm(id, weight=1) for id in ids], **fields)


def music_task(id="gK-9001", brief=BRIEF, **info):
    facts = {"tag": "", "nvoice_want": 1, "bpm": 120, "meter": "4/4", **info}
    return rows.make_task(rows.spec_of(rows.music_row(id, brief, **facts)))


def scores(points):
    """A reply of the music judge."""
    return says(f"The phrases answer each other. <score>{points}</score>")


def answered(task, answer, author=None, origin="import"):
    folder = folders.obtain(task) if folders.has_folder(task) else None
    name = author.username if author else "a-model"
    submission = submissions.store(task.revision, origin, author, name, answer=answer, folder=folder)
    grade_again(submission)
    return submission


def grade_again(submission):
    return runner.finish(submissions.request_grade(submission)).grade
