"""docs/reference/limits.md gives the figures that the code has."""

import re

from django.conf import settings

from apps.api.importing import reading, rows
from apps.api.trajectories.importing import limits as trajectories
from apps.episodes import answers, documents, lifecycle, tools
from apps.episodes.terminals import recording, session, tabs
from apps.episodes.views import documents as listed
from apps.grading.graders import outcome
from apps.lab.changing.editors import terminal
from apps.lab.explaining import forms as playground
from apps.lab.trying import scope
from apps.previews import limits as previews
from apps.reviews import queues, voting
from apps.reviews.agreement import votes_file
from apps.reviews.batches import id_lists
from apps.sandboxes import changes, files, fitness, frozen
from apps.sandboxes.systems import calls
from apps.tasks.folders import checks, disk
from apps.tasks.importing import fields, mapping, parquet
from mimo_site.bodies import limits as bodies
from tests.support.needs import ROOT

IN_MILLIONS = ("A task's folder", "A file of votes")
FIGURES = {
    "A request": [bodies.of_path("/").stated],
    "A request without a sign-in or a token": [bodies.SIGNED_OUT_BYTES],
    "A request to the API": [bodies.of_path("/create").stated],
    "An upload to a sandbox": [files.TRANSFER_LIMIT],
    "The files of one import": [bodies.of_path("/submissions/import/").stated],
    "A form": [settings.DATA_UPLOAD_MAX_NUMBER_FILES, settings.DATA_UPLOAD_MAX_NUMBER_FIELDS],
    "A socket's message": [bodies.MESSAGE_LIMIT],
    "A file in the editor, and `answer.md`": [documents.EDIT_LIMIT],
    "A download": [files.TRANSFER_LIMIT],
    "An answer without a sandbox": [answers.TEXT_LIMIT],
    "Notes": [lifecycle.NOTES_LIMIT],
    "A `bash` call": [tools.BASH_SECONDS, tools.COMMAND_LIMIT],
    "Its output": [tools.OUTPUT_LIMIT],
    "Calls to the systems": [calls.MOST_CALLS],
    "Open terminals": [tabs.MOST_TERMINALS],
    "Input that a terminal has not read": [session.INPUT_LIMIT],
    "A terminal's recording": [recording.FULL_BUDGET],
    "A thinned recording": [recording.THIN_BUDGET],
    "A recording in all, with input": [recording.TOTAL_LIMIT],
    "A submission": [settings.MIMO_SANDBOX_DISK_MB * 2**20],
    "Files and folders added, changed or deleted, anywhere in the sandbox": [fitness.MOST_PATHS],
    "A path": [fitness.PATH_BYTES],
    "A knowledge-work workspace, and the systems' folder": [frozen.SIZE_LIMIT, frozen.MOST_FILES],
    "The diff": [changes.MOST_FILES, changes.FILE_LIMIT, changes.TOTAL_LIMIT],
    "A grading step's output": [outcome.OUTPUT_LIMIT],
    "A previewed file": [previews.FILE_BYTES],
    "An Office file, unpacked": [previews.UNPACKED_BYTES, previews.PACKED_FILES],
    "Cells": [previews.CELLS],
    "Lines of text": [previews.LINES],
    "A PDF": [previews.PDF_PAGES],
    "A picture": [previews.PIXELS],
    "One part of a preview, such as a page": [previews.PART_BYTES],
    "Reading one file": [previews.SECONDS, previews.MEMORY_BYTES],
    "Documents listed and searched": [listed.MOST_ENTRIES],
    "A file of answers": [reading.FILE_LIMIT, reading.ROW_LIMIT],
    "A row's patch": [rows.PATCH_LIMIT],
    "A file of trajectories": [trajectories.FILE_BYTES, trajectories.TRAJECTORIES],
    "A trajectory": [trajectories.STEPS, trajectories.DEPTH],
    "A zip archive of them": [
        trajectories.ARCHIVE_BYTES,
        trajectories.UNPACKED_BYTES,
        trajectories.LISTING_BYTES,
    ],
    "An import of trajectories": [trajectories.FILES],
    "A parquet file": [parquet.MAX_ROWS, parquet.MAX_UNPACKED_BYTES],
    "An image mapping": [mapping.MAX_BYTES],
    "A brief": [fields.MAX_BRIEF_CHARACTERS],
    "A task's folder": [disk.MAX_FILES, disk.MAX_BYTES, checks.MAX_JSON_BYTES],
    "A file of task ids": [id_lists.MAX_BYTES],
    "A file of votes": [votes_file.SIZE_LIMIT],
    "A review queue": [queues.ITEM_LIMIT, queues.REVIEWER_LIMIT],
    "A vote's reason or quotation": [voting.TEXT_LIMIT],
    "A file for the playground": [playground.FILE_LIMIT],
    "A hidden test's file": [terminal.UPLOAD_LIMIT, terminal.TEXT_LIMIT],
    "A regrade run": [scope.LIMIT],
}


def test_the_page_of_limits_agrees_with_the_constants():
    page = (ROOT / "docs/reference/limits.md").read_text().partition("## What leaves")[0]
    stated = {}
    for subject, limit in re.findall(
        r"^\| (?!Of )(.*?) \| (.*?) \|", re.sub(r"\[(.*?)]\(.*?\)", r"\1", page), re.M
    ):
        megabyte = 10**6 if subject in IN_MILLIONS else 2**20
        figures = re.findall(r"(?<!UTF-)(\d[\d,]*)( MB)?", limit)
        stated[subject] = [
            int(digits.replace(",", "")) * (megabyte if unit else 1) for digits, unit in figures
        ]
    assert stated == FIGURES
