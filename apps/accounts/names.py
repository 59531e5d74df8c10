"""A name stands beside votes and episodes, so no two may be mistaken for each other."""

import unicodedata

from confusable_homoglyphs.confusables import confusables_data
from django.core.exceptions import ValidationError

from apps.accounts.models import EXAMPLE_NAME, User

JUDGE = "judge"
BLANK_LETTERS = dict.fromkeys([0x115F, 0x1160])  # Hangul fillers count as letters and show nothing


def require_free(name: str) -> None:
    looks = _looks(name)
    if "" in looks:
        raise ValidationError("A name needs at least one visible character.")
    if looks & _looks(JUDGE):
        raise ValidationError(f"The name “{JUDGE}” is kept for the judge in exports. Choose another.")
    if any(look.startswith(tuple(_looks(EXAMPLE_NAME))) for look in looks):
        raise ValidationError(f"Names that begin “{EXAMPLE_NAME}” are kept for the examples. Choose another.")
    if any(looks & _looks(taken) for taken in User.objects.values_list("username", flat=True)):
        raise ValidationError("That name is taken, or looks too like one that is. Choose another.")


def _looks(name: str) -> set[str]:
    """Case is folded both first and last: "Ian" is like "ian" and like "lan", which are not alike."""
    plain = unicodedata.normalize("NFKC", name).translate(BLANK_LETTERS)
    return {_skeleton(plain.casefold()), _skeleton(plain)}


def _skeleton(text: str) -> str:
    return "".join(map(_prototype, unicodedata.normalize("NFD", text))).casefold()


def _prototype(character: str) -> str:
    """Unicode's table links each look-alike to one prototype, which therefore has the most links."""
    alike = [character, *(each["c"] for each in confusables_data.get(character, []))]
    return min(alike, key=lambda each: (-len(confusables_data.get(each, [])), each))
