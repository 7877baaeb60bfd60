"""What the pages that preview and confirm a bulk decision share."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import ngettext

from annotation.models import Decision
from annotation.services.bulk_review import Preview


class PreviewedForm(forms.Form):
    """Carries the time and the count of a preview to its confirmation."""

    seen_at = forms.DateTimeField(widget=forms.HiddenInput)
    count = forms.IntegerField(widget=forms.HiddenInput, min_value=0, required=False)

    @property
    def preview(self) -> Preview:
        """The submitted preview if the form is valid, and otherwise one that starts now."""
        if self.is_valid():
            return Preview(self.cleaned_data["seen_at"], self.cleaned_data["count"])
        return Preview(timezone.now())

    def record_preview(self, preview: Preview, count: int) -> None:
        """Set the hidden fields to what the page is about to show, even if the form is bound."""
        self.initial = {"seen_at": preview.seen_at.isoformat(), "count": count}
        self.data = dict(self.data.items()) | self.initial


def redirect_to_history(
    request: HttpRequest, decision: Decision, previewed_count: int | None
) -> HttpResponse:
    """Show `decision` in History, with a warning if it covers fewer captions than `previewed_count`."""
    if omitted_count := (previewed_count or decision.total) - decision.total:
        message = ngettext(
            "%(count)s caption changed after the preview, and was left out.",
            "%(count)s captions changed after the preview, and were left out.",
            omitted_count,
        )
        messages.warning(request, message % {"count": f"{omitted_count:,}"})
    return redirect("admin:history", decision.campaign.slug)
