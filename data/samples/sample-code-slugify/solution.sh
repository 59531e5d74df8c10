#!/bin/sh
cat > inkwell/slugs.py <<'EOF'
import re
import unicodedata


def slugify(text):
    """The form of a heading that is used in a link."""
    kept = []
    for character in unicodedata.normalize("NFD", text.lower()):
        follows_latin = kept and unicodedata.name(kept[-1], "").startswith("LATIN")
        if not (follows_latin and unicodedata.combining(character)):
            kept.append(character)
    composed = unicodedata.normalize("NFC", "".join(kept))
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in composed)
    return re.sub(" +", "-", spaced.strip()) or "section"


def free_slug(text, taken):
    """The first slug for the heading that is not yet taken. It is taken afterwards."""
    slug = candidate = slugify(text)
    number = 0
    while candidate in taken:
        number += 1
        candidate = f"{slug}-{number}"
    taken.add(candidate)
    return candidate
EOF

# The parser gives out the ids, so the page and its contents cannot disagree.
sed -i -e 's/^from dataclasses import dataclass$/&\n\nfrom .slugs import free_slug/' \
    -e 's/^    level: int = 0$/&\n    anchor: str = ""/' \
    -e 's/^    blocks = \[\]$/&\n    taken = set()/' \
    -e 's/level=len(match\[1\])/&, anchor=free_slug(match[2], taken)/' inkwell/blocks.py
sed -i -e '/import slugify/d' -e 's/slugify(block.text)/block.anchor/' inkwell/page.py inkwell/toc.py
