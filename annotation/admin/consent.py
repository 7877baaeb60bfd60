"""The text that workers agree to, and how many have."""

from functools import partial

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation.admin.guidelines import ProseField
from annotation.models import Membership, Role
from annotation.services import consent
from annotation.views.edits import Edit
from annotation.views.pages import campaign_page, show


class ConsentForm(forms.Form):
    text = ProseField(
        label=_("What workers agree to"),
        required=False,
        max_length=20_000,
        help_text=_(
            "After any change, everyone is asked again before they write. Leave it empty to ask nobody."
        ),
    )


@campaign_page(Role.MANAGER, "GET", "POST")
def edit(request: HttpRequest, manager: Membership) -> HttpResponse:
    def read_values() -> dict[str, str]:
        current = consent.current_text(manager.campaign)
        return {"text": current.text if current else ""}

    edit = Edit(request, manager.campaign, read_values, {"text": ConsentForm.base_fields["text"].label})
    form = ConsentForm(request.POST if "text" in request.POST else None, initial=edit.initial)
    if form.is_valid():
        if edit.save(form.cleaned_data, partial(consent.set_text, manager)):
            messages.success(request, _("The settings are saved."))
            return redirect(request.path)
        form = ConsentForm(initial=edit.initial)
    versions = manager.campaign.consent_texts.annotate(agreed=Count("consents")).order_by("-version")
    return show(request, manager, "admin/people/consent.html", form=form, edit=edit, versions=versions)
