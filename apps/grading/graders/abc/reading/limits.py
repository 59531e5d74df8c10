"""How much is read. The longest brief asks for 576 bars in all, or about 4,000 notes."""

ANSWER_LIMIT = 300_000  # characters, and again for what macros add
VOICE_LIMIT = 64
BAR_LIMIT = 20_000  # in all voices, as played
NOTE_LIMIT = 200_000  # notes and marks in all voices, as played
LENGTH_LIMIT = 64  # whole notes in one note, rest or meter
DURATION_LIMIT = 10_000  # whole notes in one voice
PASS_LIMIT = 100  # times through one repeat
PART_LIMIT = 1_000  # parts in the order of a P: field
TUPLET_LIMIT = 64  # notes in one
OVERLAY_LIMIT = 8  # in one bar
MACRO_LIMIT = 32
NUMBER_LIMIT = 999_999
TICK_LIMIT = 10**10  # in a whole note
PROBLEM_LIMIT = 100
SAME_PROBLEM_LIMIT = 10


class Refusal(Exception):
    """There is no tune to grade."""

    def __init__(self, message: str, at: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.at = at


def number(digits: str) -> int:
    if len(digits) > len(str(NUMBER_LIMIT)):
        raise Refusal(f"A number here is past the limit of {NUMBER_LIMIT:,}. Write a smaller one.")
    return int(digits)


class Allowance:
    """Counts something that is about to be made, and refuses before there is too much of it."""

    def __init__(self, limit: int, things: str) -> None:
        self.left = self.limit = limit
        self.things = things

    def spend(self, count: int, at: int | None = None) -> None:
        self.left -= count
        if self.left < 0:
            raise Refusal(f"The tune is past the limit of {self.limit:,} {self.things}. Shorten it.", at)
