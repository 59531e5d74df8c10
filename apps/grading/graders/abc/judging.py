"""What the judge is asked about a piece, and how its reply is read."""

import re

from ..judge import Question, Unusable
from ..quoting import quote
from .options import MusicOptions

SCORE = re.compile(r"<score>[\s*]*(\d{1,3}(?:\.\d{1,6})?)\s*(?:/\s*10)?[\s*]*</score>", re.IGNORECASE)


def question_for(brief: str, tune: str, options: MusicOptions) -> Question[float]:
    content = f"{quote(brief, 'brief')}\n\n{quote(tune, 'piece')}\n\nGive your reasons and the score tag."
    messages = [{"role": "system", "content": options.prompt}, {"role": "user", "content": content}]
    return Question(messages, read_score, options.model, options.max_tokens, options.reasoning_effort)


def read_score(reply: str) -> float:
    if not (scores := SCORE.findall(reply)):
        raise Unusable("the reply had no score tag")
    if (score := float(scores[-1])) > 10:
        raise Unusable("the score was not between 0 and 10")
    return score
