"""A campaign's rule settings, beside each rule's examples."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation.models import Membership, Role
from annotation.services import assessment, campaigns
from annotation.templatetags.captions import said
from annotation.views.edits import Edit
from annotation.views.pages import campaign_page, show
from pipeline.checks import RULES, Rule
from pipeline.text.normalise import normalise

LEVELS = {"error": _("Error"), "warning": _("Warning"), "off": _("Off")}


class WordsField(forms.CharField):
    """Words with commas, spaces or line breaks between them."""

    widget = forms.Textarea(attrs={"rows": 2, "lang": "ja"})

    def __init__(self, label: Any) -> None:
        super().__init__(label=label, required=False, max_length=20_000)

    def prepare_value(self, value: Any) -> Any:
        return "、".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        words = map(normalise, re.split(r"[\s,、，]+", super().clean(value)))
        return list(dict.fromkeys(word for word in words if word))


class RuleForm(forms.Form):
    level = forms.ChoiceField(label=_("Level"), choices=LEVELS)
    words = WordsField(_("Also find these words"))
    allowed = WordsField(_("Allow these words"))

    def __init__(self, rule: Rule, data: QueryDict | None, saved: dict[str, Any]) -> None:
        super().__init__(data, prefix=rule.id, initial={"level": rule.level} | saved, label_suffix="")
        self.rule = rule
        if rule.fixed:
            self.fields["level"].disabled = True
            del self.fields["words"], self.fields["allowed"]

    def setting(self) -> dict[str, Any]:
        """Only what differs from the default."""
        return {
            name: value for name, value in self.cleaned_data.items() if value and value != self.rule.level
        }


@campaign_page(Role.MANAGER, "GET", "POST")
def rules(request: HttpRequest, manager: Membership) -> HttpResponse:
    campaign = manager.campaign

    def save_rules(**settings: dict[str, Any]) -> None:
        changed_rules = {rule_id: setting for rule_id, setting in settings.items() if setting}
        campaigns.configure(campaign, manager.user, rule_settings=changed_rules)

    def build_forms(data: QueryDict | None) -> list[RuleForm]:
        return [RuleForm(rule, data, edit.initial[rule.id]) for rule in RULES.values()]

    labels = {rule.id: said(rule.title) for rule in RULES.values()}
    edit = Edit(
        request, campaign, lambda: {key: campaign.rule_settings.get(key, {}) for key in labels}, labels
    )
    rule_forms = build_forms(request.POST or None)
    if all(form.is_valid() for form in rule_forms):
        if edit.save({form.rule.id: form.setting() for form in rule_forms}, save_rules):
            messages.success(request, _("The rules are saved."))
            return redirect("admin:rules", campaign.slug)
        rule_forms = build_forms(None)
    waiting = assessment.waiting(campaign).count()
    return show(request, manager, "admin/rules.html", forms=rule_forms, edit=edit, waiting=waiting)
