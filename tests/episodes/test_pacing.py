from apps.episodes.terminals import pacing
from apps.episodes.terminals.pacing import RATE, Pace


def test_a_flood_rests_only_while_another_terminal_is_typed_in(monkeypatch):
    monkeypatch.setattr(pacing, "TYPING_SECONDS", 3600)
    pace = Pace()
    pace.note_key(1)
    assert (pace.rest(1, RATE), pace.rest(2, RATE), pace.rest(2, 80)) == (0, 1, 0)
    for terminal in (2, 3, 1, 1, 1):
        pace.note_key(terminal)
    assert pace.rest(1, RATE // 2) == 0.5
    monkeypatch.setattr(pacing, "TYPING_SECONDS", 0)
    assert pace.rest(1, RATE) == 0
