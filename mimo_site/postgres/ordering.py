"""The order in which SQLite gives rows when none is asked for. Importing this does not load psycopg."""

from django.db.models import Model


def oldest_first(model: type[Model]) -> list[str]:
    meta = model._meta
    dated = not meta.auto_field and any(field.name == "created_at" for field in meta.fields)
    return ["created_at", meta.pk.attname] if dated else [meta.pk.attname]
