from datetime import datetime
from typing import Any

from django import template
from django.conf import settings
from django.utils import timezone
from rich.filesize import decimal

register = template.Library()

UNITS = (("d", 86400), ("h", 3600), ("min", 60))


@register.filter
def age(moment: datetime) -> str:
    """In the largest unit of which there are two."""
    seconds = max(0, int((timezone.now() - moment).total_seconds()))
    unit, length = next(((unit, length) for unit, length in UNITS if seconds >= 2 * length), ("s", 1))
    return f"{seconds // length} {unit}"


register.filter("size", decimal)


@register.inclusion_tag("operations/room.html")
def room(free: int | None, total: int | None) -> dict[str, Any]:
    if free is None or not total:
        return {}
    is_low = free < max(settings.MIMO_SPARE_DISK_MB * 2**20, total // 20)
    return {"free": free, "total": total, "used": total - free, "is_low": is_low}
