"""This task has only items for the judge, as most of the dataset's have."""
