from typing import Any

from django import template
from django.conf import settings
from django.utils.html import format_html

from mimo_site.bodies import limits, refusals

register = template.Library()


@register.simple_tag(takes_context=True)
def upload_limits(context: Any) -> str:
    """A form's attributes, by which the page refuses too much before sending, and keeps what was typed."""
    limit = limits.of_path(context.request.path_info)
    return format_html(
        'data-most-bytes="{}" data-too-large="{}" data-most-files="{}" data-too-many="{}"',
        limit.stated,
        limit.refusal,
        settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        refusals.too_many_files(),
    )
