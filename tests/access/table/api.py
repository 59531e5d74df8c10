from tests.access.people import ALL_BUT_THE_KEY, LEADS, OPENED, REVIEWERS, Secret
from tests.access.row import Row

CODE = {"submission_id": "{code_episode.accepted_id}"}


def export(kind, *shows):
    return Row(
        "api:export", LEADS, send={"kind": kind, "format": "jsonl"}, discloses=ALL_BUT_THE_KEY, shows=shows
    )


ROWS = [
    export("episodes", Secret.NOTES),
    export("grades", Secret.ANSWER),
    export("verdicts", Secret.RUBRIC, Secret.ANCHOR),
    export("votes", Secret.VOTE),
    Row("api:import", LEADS),
    Row("api:import_report", LEADS, import_id="{answer_import.pk}"),
    Row("api:submissions", REVIEWERS),
    Row("api:submission", REVIEWERS, shows=[Secret.ANSWER, Secret.RUBRIC, Secret.ANCHOR, Secret.JUDGE]),
    Row("api:submission", REVIEWERS, **CODE, shows=[Secret.TESTS]),
    Row("api:submission", REVIEWERS, submission_id="{model_submission.pk}"),
    Row("api:reveal", REVIEWERS),
    Row("api:regrade", OPENED),
    Row("api:step", OPENED, **CODE, shows=[Secret.TESTS]),
    Row("api:step_output", OPENED, **CODE, shows=[Secret.TESTS]),
]
