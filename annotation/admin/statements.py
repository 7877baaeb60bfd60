"""Work statements: the open period, the closed ones, and each as a spreadsheet."""

import csv
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import messages
from django.core.signing import BadSignature, Signer
from django.db.models import Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _

from annotation.admin.dashboard import WORKERS_PER_PAGE
from annotation.models import Campaign, Membership, Period, Role, StatementLine
from annotation.services import log, summaries
from annotation.services.errors import Conflict
from annotation.services.statements import (
    FIGURES,
    FiguresDifferError,
    close_period,
    compute_digest,
    compute_lines,
    get_conflicting_currency,
    save_period,
)
from annotation.views.pages import campaign_page, show
from annotation.views.paging import page_of
from annotation.views.pay import HEADINGS, cells, spans
from exporters.formats.spreadsheet import defuse

PREPARED_FIELDS = ("ends_at", "last_revision", "rate", "currency")


class ClosingForm(forms.Form):
    after = forms.IntegerField(required=False, widget=forms.HiddenInput)
    # The digest of the figures on the page.
    shown = forms.CharField(required=False, widget=forms.HiddenInput)
    last_day = forms.DateField(
        label=_("Last day of the period"),
        help_text=_("Leave it empty to end the period now."),
        required=False,
        widget=forms.DateInput({"type": "date"}),
    )


@campaign_page(Role.MANAGER, "GET", "POST")
def statements(request: HttpRequest, manager: Membership) -> HttpResponse:
    campaign = manager.campaign
    if "closing" in request.GET:
        try:
            return _confirm_closing(request, manager)
        except Conflict as conflict:
            messages.error(request, str(conflict))
            return redirect(request.path)
    form = ClosingForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return _request_closing(request, manager, **form.cleaned_data)
    closed = list(
        campaign.periods.annotate(paid=Sum("lines__paid"), amount=Sum("lines__amount")).order_by("pk")
    )
    latest = summaries.latest_dashboard(campaign)
    lines = _counted_lines(latest)
    form.initial = {
        "after": closed[-1].pk if closed else None,
        "shown": compute_digest(lines, campaign.rate, campaign.currency),
    }
    conflicting_currency = get_conflicting_currency(campaign, campaign.currency)
    return show(
        request,
        manager,
        "admin/statements.html",
        latest=latest,
        form=form,
        starts_at=closed[-1].ends_at if closed else campaign.created_at,
        closed=spans(campaign, closed)[::-1],
        conflicting_currency=conflicting_currency,
        **_table(request, campaign, lines, has_amount=not conflicting_currency),
    )


def _request_closing(
    request: HttpRequest, manager: Membership, last_day: date | None, after: int | None, shown: str
) -> HttpResponse:
    """Close the period if its lines are those that the page showed. Otherwise show them for confirmation."""
    try:
        return _redirect_to_closed(request, close_period(manager, last_day, after, shown))
    except FiguresDifferError as error:
        fields = {name: str(getattr(error.period, name)) for name in PREPARED_FIELDS}
    closing = {"period": fields, "after": after, "has_last_day": bool(last_day)}
    return redirect(f"{request.path}?closing={_get_signer(manager.campaign).sign_object(closing)}")


def _confirm_closing(request: HttpRequest, manager: Membership) -> HttpResponse:
    """The address fixes the period, so a POST closes exactly what a GET showed while others keep working."""
    campaign = manager.campaign
    try:
        closing = _get_signer(campaign).unsign_object(request.GET["closing"])
    except BadSignature:
        raise Http404 from None
    period = Period(campaign=campaign, **closing["period"])
    period.clean_fields(exclude=["campaign", "closed_by", "closed_at"])  # parses the strings
    lines = compute_lines(period, closing["after"])
    if request.method == "POST":
        save_period(manager, period, lines, closing["after"])
        return _redirect_to_closed(request, period)
    return show(
        request,
        manager,
        "admin/statement.html",
        period=period,
        starts_at=_start(campaign, period.ends_at),
        has_last_day=closing["has_last_day"],
        **_table(request, campaign, lines),
    )


def _get_signer(campaign: Campaign) -> Signer:
    return Signer(salt=f"closing {campaign.pk}")


def _redirect_to_closed(request: HttpRequest, period: Period) -> HttpResponse:
    messages.success(request, _("The period is closed."))
    return redirect("admin:statement", period.campaign.slug, period.pk)


@campaign_page(Role.MANAGER)
def statement(request: HttpRequest, manager: Membership, period_id: int) -> HttpResponse:
    period = get_object_or_404(manager.campaign.periods.select_related("closed_by"), pk=period_id)
    table = _table(request, manager.campaign, list(period.lines.all()))
    starts_at = _start(manager.campaign, period.ends_at)
    return show(request, manager, "admin/statement.html", period=period, starts_at=starts_at, **table)


@campaign_page(Role.MANAGER)
def spreadsheet(request: HttpRequest, manager: Membership, period_id: int | None = None) -> HttpResponse:
    """Of a closed period or, without one, of the open period as its page shows it."""
    campaign, zone = manager.campaign, ZoneInfo(manager.campaign.time_zone)
    if period_id is None:
        latest = summaries.latest_dashboard(campaign)
        if not latest.counted_at or get_conflicting_currency(campaign, campaign.currency):
            return redirect("admin:statements", campaign.slug)
        period = Period(ends_at=latest.counted_at, rate=campaign.rate, currency=campaign.currency)
        lines = _counted_lines(latest)
    else:
        period = get_object_or_404(campaign.periods, pk=period_id)
        lines = list(period.lines.all())
    span = [
        f"{moment.astimezone(zone):%Y-%m-%d %H:%M}"
        for moment in (_start(campaign, period.ends_at), period.ends_at)
    ]
    last_day = (period.ends_at - timedelta(microseconds=1)).astimezone(zone).date()
    name = f"{campaign.slug}-statement-{last_day}{'' if period.pk else '-open'}.csv"
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    response.write("\ufeff")  # without it, Japanese Excel reads the file as CP932
    writer = csv.writer(response)
    writer.writerow([_("Worker"), _("Pseudonym"), *HEADINGS, _("Currency"), _("Rate"), _("From"), _("Until")])
    for worker, line in _by_name(campaign, lines):
        figures = [getattr(line, figure) for figure in FIGURES]
        writer.writerow(
            [defuse(worker.name), worker.pseudonym, *figures, defuse(period.currency), period.rate, *span]
        )
    log.record(manager.user, campaign, "statement-downloaded", count=len(lines))
    return response


def _counted_lines(latest: summaries.Latest) -> list[StatementLine]:
    return [
        StatementLine(worker_id=line["worker_id"], **{name: Decimal(line[name]) for name in FIGURES})
        for line in (latest.figures["statement"] if latest.figures else ())
    ]


def _start(campaign: Campaign, ends_at: datetime) -> datetime:
    earlier = campaign.periods.filter(ends_at__lt=ends_at).order_by("ends_at").last()
    return earlier.ends_at if earlier else campaign.created_at


def _by_name(campaign: Campaign, lines: Sequence[StatementLine]) -> list[tuple[Membership, StatementLine]]:
    members = campaign.members.only("campaign", "name", "pseudonym").in_bulk()
    return sorted(((members[line.worker_id], line) for line in lines), key=lambda pair: pair[0].name)


def _table(
    request: HttpRequest, campaign: Campaign, lines: Sequence[StatementLine], *, has_amount: bool = True
) -> dict[str, Any]:
    total = StatementLine(**{name: sum(getattr(line, name) for line in lines) for name in FIGURES})
    page = page_of(request, _by_name(campaign, lines), WORKERS_PER_PAGE)
    return {
        "page": page,
        "headings": HEADINGS,
        "rows": [(worker.name, cells(line, has_amount)) for worker, line in page],
        "total": total,
        "totals": cells(total, has_amount),
    }
