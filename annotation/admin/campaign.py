"""Creating a campaign, and its settings."""

from functools import cache, partial
from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from annotation import access
from annotation.models import Campaign, Membership, Role
from annotation.services import campaigns, jobs
from annotation.views.edits import Edit, encode_baseline
from annotation.views.pages import campaign_page, show
from annotation.widgets import Select

PER_CLIP_ADVICE = _("Each comes from a different worker. The paper has five.")


@cache
def _time_zones() -> list[tuple[str, str]]:
    return [(name, name) for name in sorted(available_timezones()) if "/" in name or name == "UTC"]


class NewCampaignForm(forms.ModelForm):
    slug = forms.SlugField(
        label=_("Short name"),
        required=False,
        max_length=50,
        allow_unicode=True,
        help_text=_("For addresses and commands. Leave it empty to make it from the name."),
    )

    class Meta:
        model = Campaign
        fields = ["name", "slug", "captions_per_clip"]
        labels = {"name": _("Campaign name")}
        help_texts = {"captions_per_clip": PER_CLIP_ADVICE}

    def clean_slug(self) -> str:
        from_name = slugify(self.cleaned_data.get("name", ""), allow_unicode=True)[:50]
        slug = self.cleaned_data["slug"] or from_name or "campaign"
        if Campaign.objects.filter(slug=slug).exists():
            raise forms.ValidationError(_("Another campaign is called %(slug)s.") % {"slug": slug})
        return slug


class SettingsForm(forms.ModelForm):
    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=_time_zones, widget=Select, help_text=_("Days begin and end by it.")
    )
    currency = forms.RegexField(
        "^[A-Za-z]{3}$", strip=True, label=_("Currency"), help_text=_("Three letters, such as JPY.")
    )

    class Meta:
        model = Campaign
        fields = ["name", "captions_per_clip", "time_zone", "rate", "currency"]
        labels = {"name": _("Campaign name")}
        help_texts = {
            "captions_per_clip": PER_CLIP_ADVICE,
            "rate": _("A closed period keeps the rate that it had."),
        }

    def clean_currency(self) -> str:
        return self.cleaned_data["currency"].upper()


@require_http_methods(["GET", "HEAD", "POST"])
def new_campaign(request: HttpRequest) -> HttpResponse:
    owner = access.owner(request)
    form = NewCampaignForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        campaigns.create(owner, form.instance)
        messages.success(request, _("The campaign is made. Next, add its clips."))
        return redirect("admin:imports", form.instance.slug)
    return render(request, "admin/new_campaign.html", {"form": form})


@campaign_page(Role.MANAGER, "GET", "POST")
def settings(request: HttpRequest, manager: Membership) -> HttpResponse:
    campaign = manager.campaign
    if request.POST.get("state") in Campaign.State.values:
        _change_state(request, manager)
        return redirect(request.path)

    labels = {name: field.label for name, field in SettingsForm.base_fields.items()}
    edit = Edit(request, campaign, lambda: forms.model_to_dict(campaign, labels), labels)
    form = SettingsForm(request.POST or None, initial=edit.initial)
    if form.is_valid():
        if edit.save(form.cleaned_data, partial(campaigns.configure, campaign, manager.user)):
            messages.success(request, _("The settings are saved."))
            return redirect(request.path)
        form = SettingsForm(initial=edit.initial)
    return show(
        request,
        manager,
        "admin/settings.html",
        form=form,
        edit=edit,
        state_baseline=encode_baseline({"state": campaign.state}),
        is_recounting=jobs.find(jobs.CAMPAIGN_SLOTS, campaign.pk).exists(),
    )


def _change_state(request: HttpRequest, manager: Membership) -> None:
    campaign = manager.campaign
    edit = Edit(request, campaign, lambda: {"state": campaign.state}, {"state": _("Status")})
    edit.save({"state": request.POST["state"]}, partial(campaigns.configure, campaign, manager.user))
