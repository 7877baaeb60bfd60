"""Choosing captions. The review queue, the caption list, bulk decisions and the API share this."""

from functools import cached_property
from typing import Any

from django import forms
from django.db.models import Max, Q, QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotation.language import current_language
from annotation.models import Campaign, Caption, Clip, Status
from annotation.services.search import build_search_condition, holds
from annotation.widgets import Select
from pipeline.checks import RULES
from pipeline.refusal import Refusal

ANY_FINDING = "any"


class CaptionFilter(forms.Form):
    """Only these fields reach the query, each as a value and never as a lookup."""

    q = forms.CharField(
        label=_("Text or clip name"), required=False, max_length=300, widget=forms.SearchInput
    )
    worker = forms.ChoiceField(label=_("Worker"), required=False, widget=Select)
    label = forms.ChoiceField(label=_("Label"), required=False, widget=Select)
    rule = forms.ChoiceField(label=_("Finding"), required=False, widget=Select)
    status = forms.ChoiceField(label=_("Status"), required=False, choices=[("", _("All")), *Status.choices])

    def __init__(self, campaign: Campaign, query: QueryDict) -> None:
        super().__init__(query, label_suffix="")
        self.campaign = campaign
        everything = ("", _("All"))
        # Functions, so that a request which neither shows nor uses a field does not pay for its choices.
        choices: dict[str, Any] = {
            "worker": lambda: [everything, *((name, name) for name in self._workers())],
            "label": lambda: [everything, *self._list_labels()],
            "rule": lambda: [everything, (ANY_FINDING, _("Any finding")), *rule_titles().items()],
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]

    def _workers(self) -> QuerySet[Any]:
        return self.campaign.members.order_by("name").values_list("name", flat=True)

    def _list_labels(self) -> list[tuple[str, str]]:
        """Return each label with its name in the page's language."""
        labelled = Clip.with_hidden.filter(campaign=self.campaign, label__gt="")
        labels = labelled.order_by("label").values_list("label")
        if current_language() != "ja":
            return [(label, label) for (label,) in labels.distinct()]
        return [(label, japanese or label) for label, japanese in labels.annotate(Max("label_ja"))]

    @property
    def chosen(self) -> dict[str, str]:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise Refusal(f"{self.fields[name].label}: {errors[0]}")
        return {name: value for name, value in self.cleaned_data.items() if value}

    def captions(self) -> QuerySet[Caption]:
        return self._filter_by_metadata().filter(self._text_condition)

    def include_corrected(self) -> QuerySet[Caption]:
        """Return `captions`, and the corrected captions that fail only the conditions on their text."""
        captions = self._filter_by_metadata()
        return captions.filter(self._text_condition | Q(corrected=True)) if self._text_condition else captions

    def _filter_by_metadata(self) -> QuerySet[Caption]:
        chosen = self.chosen
        captions = Caption.objects.filter(campaign=self.campaign)
        if "status" in chosen:
            captions = captions.filter(status=chosen["status"])
        if "worker" in chosen:
            captions = captions.filter(worker=self.campaign.members.get(name=chosen["worker"]))
        if "label" in chosen:
            labelled = Clip.with_hidden.filter(campaign=self.campaign, label=chosen["label"])
            captions = captions.filter(clip__in=labelled)
        return captions

    @cached_property
    def _text_condition(self) -> Q:
        chosen = self.chosen
        condition = build_search_condition(self.campaign, chosen["q"]) if "q" in chosen else Q()
        if rule := chosen.get("rule"):
            condition &= holds("rules", " " if rule == ANY_FINDING else f" {rule} ")
        return condition


def rule_titles() -> dict[str, str]:
    return {rule.id: rule.title.in_language(current_language()) for rule in RULES.values()}
