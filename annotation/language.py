from django.conf import settings
from django.utils.translation import get_language


def current_language() -> str:
    """For text that does not come from the message catalogue. Django has none while translation is off."""
    return get_language() or settings.LANGUAGE_CODE
