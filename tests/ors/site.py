"""A running console with a toy task of each family, and a solution to each."""

import base64
import json

from tests.ors.protocol import Caller
from tests.support import folders, rows, toys
from tests.support.answers import BRIEF, scores
from tests.support.console import Console
from tests.support.judge import verdict

CODE, TERMINAL, GENERAL, MUSIC, FAULTY = "toy-code", "toy-terminal", folders.ID, "gK-9001", "toy-unscored"
CLIENT_SECRET = base64.b64encode(b'{"openai_api_key": {"value": "sk-of-the-client"}}').decode()
FEE = {"account": "fees", "amount": 5, "dry_run": False}
ANSWER = "The balance is 99."
# The terminal task is left unsolved, and the rubric half met, so that no way passes by always paying.
SCRIPTS = {
    CODE: toys.FIX,
    TERMINAL: "sed -i 's/a - b/a * b/' calc.py",
    GENERAL: f"mcp_call ledger post_entry '{json.dumps(FEE)}' && echo '{ANSWER}' >answer.md",
}
CHECK = "cd /app; python3 -c 'import calc; print(int(calc.add(1, 2) == 3))' >/logs/verifier/reward.txt"


def judged(prompt):
    return verdict(prompt.item_id, "100.50" in prompt.evidence) if prompt.anchor else scores(7)


class Site(Console):
    def __init__(self, folder, judge, helper_image, **environment):
        super().__init__(folder / "home", MIMO_LOG_LEVEL="debug", **judge.environment, **environment)
        self.judge, judge.respond = judge, judged
        tasks = [
            toys.code_row(),
            rows.terminal_row(TERMINAL, files={"test.sh": CHECK}),
            rows.terminal_row(FAULTY, files={"test.sh": "true"}),
            rows.music_row(MUSIC, BRIEF, tag="", nvoice_want=1, meter="4/4"),
        ]
        plain = rows.write_dataset(
            folder / "plain", tasks, dict.fromkeys(rows.mapping_for(tasks), toys.IMAGE)
        )
        general = folders.write_general_dataset(folder / "general", helper_image)
        *_, self.token, self.operator_link, self.person_link = self.migrated().commands(
            ["import_tasks", plain],
            ["import_tasks", general],
            ["token", "ada", "--model", "small-model"],
            ["sign_in_link", "ada", "--url", self.url],
            ["sign_in_link", "pat", "--url", self.url],
        )

    def caller(self):
        caller = Caller(self.url, self.token)
        caller.headers["X-Secrets"] = CLIENT_SECRET
        return caller

    def grade_of(self, submission):
        """All that a grade says, with its items."""
        (key, *grade), *_ = self.query(
            "SELECT id, reward, status, summary, exit_code, counts, warnings, grader_version_id "
            "FROM grading_grade WHERE submission_id = ? ORDER BY id DESC",
            submission.replace("-", ""),
        )
        items = "SELECT item_id, score, weight, detail FROM grading_verdict WHERE grade_id = ? ORDER BY id"
        return *grade, self.query(items, key)
