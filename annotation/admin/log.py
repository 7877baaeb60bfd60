"""Who changed roles, settings and data, and who exported."""

from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, LogEntry, Membership, Role
from annotation.services.people import account_of
from annotation.views.pages import campaign_page, show
from annotation.views.paging import page_of

ENTRIES_PER_PAGE = 50
EVENTS = {
    "campaign-made": _("Made the campaign"),
    "settings-changed": _("Changed settings"),
    "consent-changed": _("Changed the consent text"),
    "practice-changed": _("Changed a model answer"),
    "invitation-made": _("Made an invitation"),
    "crowd-link-made": _("Made a crowd link"),
    "link-closed": _("Closed a link"),
    "joined": _("Joined by invitation"),
    "account-made": _("Made an account"),
    "role-given": _("Gave a role"),
    "password-reset": _("Reset a password"),
    "token-issued": _("Issued a token"),
    "token-revoked": _("Revoked a token"),
    "practice-waived": _("Excused from practice"),
    "practice-required": _("Asked for more practice"),
    "suspended": _("Suspended a member"),
    "reinstated": _("Ended a suspension"),
    "access-revoked": _("Revoked the links and tokens that a manager had issued"),
    "workers-joined": _("Joined a crowd worker's batches"),
    "worker-separated": _("Separated a crowd worker's batches"),
    "erased": _("Erased a person"),
    "codes-checked": _("Checked completion codes"),
    "folder-allowed": _("Allowed a folder for imports"),
    "folder-withdrawn": _("Withdrew a folder from imports"),
    "clips-imported": _("Imported clips"),
    "captions-imported": _("Imported captions"),
    "release-made": _("Made a release"),
    "release-downloaded": _("Downloaded a release"),
    "period-closed": _("Closed a period"),
    "statement-downloaded": _("Downloaded a statement"),
    "backup-made": _("Made a backup"),
    "restored": _("Restored a backup"),
}
ACCESS_KINDS = {
    "invitations": _("Invitations"),
    "crowd_links": _("Crowd links"),
    "sign_in_links": _("Unused sign-in links"),
    "tokens": _("API tokens"),
}
DETAILS = {
    **ACCESS_KINDS,
    "role": _("Role"),
    "count": _("Count"),
    "version": _("Version"),
    "name": _("Campaign name"),
    "state": _("Status"),
    "captions_per_clip": _("captions per clip"),
    "time_zone": _("Time zone"),
    "rate": _("pay for one caption"),
    "currency": _("Currency"),
    "guidelines": _("Guidelines"),
    "examples": _("Examples"),
    "rule_settings": _("Rules"),
    "practice_size": _("Clips in a round"),
    "pass_mark": _("Pass mark"),
}
VALUES: dict[str, dict[str, Any]] = {"role": dict(Role.choices), "state": dict(Campaign.State.choices)}


class LogFilter(forms.Form):
    event = forms.ChoiceField(label=_("Event"), required=False, choices={"": _("All"), **EVENTS})


@campaign_page(Role.MANAGER)
def log(request: HttpRequest, manager: Membership) -> HttpResponse:
    own = Q(campaign=manager.campaign)
    entries = LogEntry.objects.filter(own | Q(campaign=None) if account_of(manager).is_owner else own)
    if (form := LogFilter(request.GET)).is_valid() and form.cleaned_data["event"]:
        entries = entries.filter(event=form.cleaned_data["event"])
    page = page_of(request, entries.select_related("actor").order_by("-pk"), ENTRIES_PER_PAGE)
    subjects = manager.campaign.members.in_bulk(
        [each.details["member"] for each in page if "member" in each.details]
    )
    rows = [
        (each, EVENTS.get(each.event, each.event), subjects.get(each.details.get("member")), _details(each))
        for each in page
    ]
    return show(request, manager, "admin/log.html", page=page, rows=rows, filter=form)


def _details(entry: LogEntry) -> list[tuple[Any, Any]]:
    return [
        (DETAILS.get(key, key), VALUES[key].get(value, value) if key in VALUES else value)
        for key, value in entry.details.items()
        if key != "member"
    ]
