"""Editing the guidelines and examples, above their earlier versions."""

from functools import partial

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation.models import Membership, Role
from annotation.services import guidelines
from annotation.services.guidelines import Example
from annotation.views.edits import Edit
from annotation.views.pages import campaign_page, show
from annotation.views.terms import changed_lines

MOST_EXAMPLES = 30
VERSIONS_SHOWN = 10


class ProseField(forms.CharField):
    widget = forms.Textarea({"rows": 8})

    def to_python(self, value: str | None) -> str:
        """Browsers send CRLF, which would make an untouched text a new version."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class GuidelinesForm(forms.Form):
    text = ProseField(
        label=_("Further guidelines"),
        required=False,
        max_length=10_000,
        help_text=_("Workers see this below the four standard guidelines."),
    )


class ExampleForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("Kind of example"), choices={"good": _("○ Good"), "bad": _("✕ Bad")}, initial="good"
    )
    sentence = forms.CharField(
        label=_("Example"), required=False, max_length=200, widget=forms.TextInput({"lang": "ja"})
    )
    why = forms.CharField(label=_("Explanation"), required=False, max_length=200)


ExampleForms = forms.formset_factory(ExampleForm, extra=2, max_num=MOST_EXAMPLES, validate_max=True)


@campaign_page(Role.MANAGER, "GET", "POST")
def edit(request: HttpRequest, manager: Membership) -> HttpResponse:
    campaign, posted = manager.campaign, request.POST or None
    labels = {"text": GuidelinesForm.base_fields["text"].label, "examples": _("Examples")}
    edit = Edit(
        request, campaign, lambda: {"text": campaign.guidelines, "examples": campaign.examples}, labels
    )
    form, example_forms = _build_forms(posted, edit)
    if posted and form.is_valid() and example_forms.is_valid():
        examples = [
            Example(is_good=each["kind"] == "good", sentence=each["sentence"], why=each["why"])
            for each in example_forms.cleaned_data
            if each.get("sentence")
        ]
        values = {"text": form.cleaned_data["text"], "examples": examples}
        if edit.save(values, partial(guidelines.revise, manager)):
            messages.success(request, _("The guidelines are saved."))
            return redirect("admin:guidelines", campaign.slug)
        form, example_forms = _build_forms(None, edit)

    past = list(campaign.past_guidelines.order_by("-version")[:VERSIONS_SHOWN])
    changes = [(old, changed_lines(old, past[at - 1] if at else campaign)) for at, old in enumerate(past)]
    return show(
        request,
        manager,
        "admin/guidelines.html",
        form=form,
        edit=edit,
        examples=example_forms,
        changes=changes,
    )


def _build_forms(posted: QueryDict | None, edit: Edit) -> tuple[GuidelinesForm, forms.BaseFormSet]:
    examples = [each | {"kind": "good" if each["is_good"] else "bad"} for each in edit.initial["examples"]]
    return GuidelinesForm(posted, initial=edit.initial), ExampleForms(
        posted, initial=None if posted else examples
    )
