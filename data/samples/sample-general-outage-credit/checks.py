"""This task is a review, so the documents must be as they were. Its tools cannot write."""

ORIGINALS = {}


def check_sources_unchanged(workspace):
    return outcome([f"{name} has changed" for name in changed_files(workspace, ORIGINALS)])
