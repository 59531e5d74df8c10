"""From the factors to a reward."""

JUDGE_SHARE = 0.25
NOT_MUSIC, MUSIC = 2, 4  # the judge's scores between which the penalty lifts


def penalty_of(judge: float) -> float:
    return min(max((judge - NOT_MUSIC) / (MUSIC - NOT_MUSIC), 0.0), 1.0)


def reward_of(gate: bool, substance: float, content: float | None, judge: float) -> float:
    """Where no content check applies, none is failed."""
    quality = (1 - JUDGE_SHARE) * (1 if content is None else content) + JUDGE_SHARE * judge / 10
    return round(gate * substance * quality * penalty_of(judge), 4)
