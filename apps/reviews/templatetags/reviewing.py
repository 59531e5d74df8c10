from django import template

register = template.Library()


@register.filter
def out_of_ten(score: float) -> str:
    return f"{round(10 * score, 2):g} of 10"
