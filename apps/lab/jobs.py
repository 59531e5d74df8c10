"""The lab's background work. Importing a module declares its jobs."""

from apps.lab.stepping_in import shells  # noqa: F401
