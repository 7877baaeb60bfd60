"""Form widgets. A template learns a widget's type from its class name, so they keep Django's."""

from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString


class Select(forms.Select):
    """Django renders two templates for each option, which with 125 workers is a third of a page's time."""

    def use_required_attribute(self, initial: Any) -> bool:
        """To answer this, Django would query the choices a second time."""
        return False

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value)
        rows = ((key, " selected" if key in chosen else "", label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(self.attrs | attrs), options)
