"""Editing how a task or a family is graded: drafts, their diffs, and promotion."""
