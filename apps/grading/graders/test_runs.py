"""The outcome of running a hidden test suite, for both families that have one."""

from collections.abc import Iterator

from apps.sandboxes.box import Box, Result

from .counts import Counts
from .outcome import Item, Outcome, Suspicion

# The steps in which the lab finds each test's result.
TEST_STEP, REPORT_STEP = "Running the hidden tests", "Reading the test report"


def scored(reward: float, summary: str, box: Box, run: Result, counts: Counts | None) -> Outcome:
    return Outcome(
        "graded",
        summary,
        reward=reward,
        exit_code=run.exit_code,
        counts=counts,
        items=[Item("tests", reward, 1, summary)],
        warnings=list(_suspicions(reward, box, run, counts)),
    )


def out_of_time(seconds: float, box: Box, run: Result) -> Outcome:
    return scored(0.0, f"The hidden tests did not finish within the limit of {seconds:g} s.", box, run, None)


def _suspicions(reward: float, box: Box, run: Result, counts: Counts | None) -> Iterator[Suspicion]:
    if run.dropped:
        yield Suspicion("output-cut", "The output was too long to keep, so its start was cut off.")
    if reward < 1:
        if counts is not None and counts.total == 0:
            yield Suspicion("no-tests-run", "The run failed before any test was run.")
        elif counts is not None and counts.skipped == counts.total:
            yield Suspicion("all-skipped", "The run failed, and every test was skipped.")
        if box.ran_out_of_memory():
            yield Suspicion("out-of-memory", "A process was killed for going past the memory limit.")
    elif counts is None:
        yield Suspicion("no-summary", "The run passed without a summary that shows any test was run.")
    elif counts.total == 0:
        yield Suspicion("no-tests-run", "The run passed, but no test was run.")
    elif counts.skipped == counts.total:
        yield Suspicion("all-skipped", "The run passed, but every test was skipped.")
    elif counts.failed or counts.errors or not run.ok:
        yield Suspicion("passed-with-failures", "The run earned its reward although it reported a failure.")
