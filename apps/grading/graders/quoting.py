"""Untrusted text in a judge's prompt."""

import hashlib


def quote(text: str, label: str) -> str:
    """Between two lines that hold the text's own hash, which the text therefore cannot contain."""
    mark = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
    return f"<<<BEGIN {mark} {label}>>>\n{text}\n<<<END {mark}>>>"
