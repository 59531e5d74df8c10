import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.grading.graders.abc.reading import ANSWER_LIMIT, read
from apps.grading.graders.abc.reading.listing import notes_as_json


class Command(BaseCommand):
    help = "Print the notes of an ABC tune as JSON: onset, duration and MIDI pitch. Problems go to stderr."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a tune, or a whole answer, in UTF-8")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with file.open(encoding="utf-8-sig") as opened:
                score = read(opened.read(ANSWER_LIMIT + 1))
        except OSError as error:
            raise CommandError(f"{file} cannot be read: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise CommandError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
        fatal = None
        for problem in score.problems:
            line, column = score.place(problem.at)
            message = f"{file}:{line}:{column}: {problem.message}"
            if problem.fatal:
                fatal = message
            else:
                self.stderr.write(message)
        if fatal:
            raise CommandError(fatal)
        self.stdout.write(json.dumps(notes_as_json(score), ensure_ascii=False))
