"""Programs that run in the grader's container, as `python3 -m inside.NAME`."""
