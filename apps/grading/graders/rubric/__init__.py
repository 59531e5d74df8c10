"""Knowledge-work tasks: a weighted rubric of rules, which are code, and of questions for a judge."""

from .grader import grade

__all__ = ["grade"]
