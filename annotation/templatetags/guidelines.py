from django import template

from annotation.language import current_language
from pipeline.guidelines import GUIDELINES

register = template.Library()


@register.simple_tag
def standard_guidelines() -> tuple[str, ...]:
    return GUIDELINES[current_language()]
