"""Who walks the routes, and the most that each may ever be shown."""

from enum import Enum


class Secret(Enum):
    """Each value is planted in that material, and nowhere else."""

    BRIEF = "marked_brief"
    ANSWER = "marked_answer"  # the owner's
    CALL = "marked_call"
    NOTES = "marked_notes"  # and the comment of the owner's assessment
    MODEL_ANSWER = "marked_model_answer"
    TESTS = "marked_tests"  # the patch, files, names, command and output
    RUBRIC = "marked_rubric"  # ids and questions
    ANCHOR = "marked_anchor"
    CHECK_CODE = "marked_check_code"
    DATABASE = "marked_database"
    JUDGE = "marked_judge"  # its reasons
    VOTE = "marked_vote"  # another reviewer's reason
    KEY = "marked_key"  # the judge's


class Person(Enum):
    OUTSIDER = "an outsider"
    OTHER = "another annotator"
    DEMOTED = "an annotator who opened everything while a lead"
    OWNER = "the owner"
    REVIEWER = "a reviewer"
    BLIND_REVIEWER = "a reviewer who has agreed to review, and not voted"
    OPEN_REVIEWER = "a reviewer who has opened the submissions"
    LEAD = "a lead"
    OPEN_LEAD = "a lead who has opened everything"


ANYBODY = frozenset(Person)
SIGNED_IN = ANYBODY - {Person.OUTSIDER}
OWNER = frozenset({Person.OWNER})
OPEN_REVIEWER = frozenset({Person.OPEN_REVIEWER})
OPEN_LEAD = frozenset({Person.OPEN_LEAD})
LEADS = OPEN_LEAD | {Person.LEAD}
OPENED = OPEN_LEAD | OPEN_REVIEWER
EXPOSED = OPENED | {Person.BLIND_REVIEWER}
REVIEWERS = LEADS | EXPOSED | {Person.REVIEWER}
NOBODY = frozenset()

ALL_BUT_THE_KEY = set(Secret) - {Secret.KEY}
# A role alone shows nothing hidden: that takes a deliberate, logged act.
MAY_SEE = {
    **{person: {Secret.BRIEF} for person in SIGNED_IN},
    Person.OUTSIDER: set(),
    Person.OWNER: {Secret.BRIEF, Secret.ANSWER, Secret.CALL, Secret.NOTES},
    Person.BLIND_REVIEWER: {Secret.BRIEF, Secret.ANSWER, Secret.CALL, Secret.RUBRIC, Secret.ANCHOR},
    Person.OPEN_REVIEWER: ALL_BUT_THE_KEY - {Secret.NOTES, Secret.VOTE},
    Person.OPEN_LEAD: ALL_BUT_THE_KEY,
}
