#!/bin/sh
# Run after the reference solution: numbers a repeated heading without looking whether the number is free.
cat >> inkwell/slugs.py <<'PY'


def free_slug(text, taken):
    slug = slugify(text)
    number = sum(earlier == slug for earlier, _ in taken)
    taken.add((slug, number))
    return f"{slug}-{number}" if number else slug
PY
