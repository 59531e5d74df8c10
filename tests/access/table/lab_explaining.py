from apps.lab.explaining import playground
from tests.access.people import Secret
from tests.access.table.lab import lab


def play(world):
    return playground.begin(world.music, world.lead, "answer", Secret.MODEL_ANSWER.value.encode()).pk


def grade_of(episode):
    return lambda world: getattr(world, episode).grade.pk


RUBRIC = [Secret.RUBRIC, Secret.ANCHOR, Secret.CHECK_CODE]
ROWS = [
    lab("task", shows=RUBRIC),
    lab("task", task_id="{code.pk}", shows=[Secret.TESTS]),
    lab("task", task_id="{terminal.pk}", shows=[Secret.TESTS]),
    lab("read_folder"),
    lab("hidden_file", send={"name": "check_code.py"}, shows=[Secret.CHECK_CODE]),
    lab("grade", pk="{grade.pk}", shows=[*RUBRIC, Secret.JUDGE, Secret.ANSWER]),
    lab("grade", pk=grade_of("code_episode"), shows=[Secret.TESTS]),
    lab("compare", send={"a": "{grade.pk}", "b": grade_of("music_episode")}, shows=[Secret.JUDGE]),
    lab("playground", send={"kind": "answer", "text": "An answer."}),
    lab("play", pk=play, shows=[Secret.MODEL_ANSWER]),
]
