"""Serves all of a task's systems from one process, in the systems' container."""
