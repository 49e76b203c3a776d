from django import template

register = template.Library()


@register.filter
def per_cent(share: float) -> str:
    return f"{100 * share:.1f}"
