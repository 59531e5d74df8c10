from django import template

from apps.tasks.markdown import render

register = template.Library()
register.filter("markdown", render)
