from django.template.defaultfilters import pluralize


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"
