from typing import Any

from django.db import models


class Immutable(models.Model):
    """A record that is inserted once. A change is a new row."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} is never changed; insert a new one.")
        super().save(*args, **kwargs)
