"""Telling a fault that the submission caused from one of the task's, so that no 0 is dodged unseen."""

from collections.abc import Callable
from dataclasses import replace

from apps.grading.graders.outcome import Outcome, Suspicion, Trial
from apps.jobs.errors import Failure
from apps.jobs.outages import outage_behind

OWN_FAULT = Suspicion(
    "fault-from-submission",
    "The untouched task is graded without a fault, so the submitted changes probably caused this one.",
)


def traced(fault: Outcome, trial: Trial, grade: Callable[[Trial], Outcome]) -> Outcome:
    """Grades the untouched task too. Its reward is never the submission's."""
    if not trial.was_copied:
        return fault
    trial.say("Trying the untouched task")
    try:
        control = grade(replace(trial, submitted=trial.original, steps=[], say=lambda label: None))
    except Failure:
        return fault
    if control.status != "graded":
        return fault
    if trial.refusal:  # no test has run, and the engine may only have stumbled
        try:
            if (again := grade(trial)).status != "fault":
                return again
        except Failure as failure:
            if outage_behind(failure):
                return fault
    return trial.refusal or replace(fault, warnings=[*fault.warnings, OWN_FAULT])
