"""A worker's own statements, and how any statement's figures are shown."""

from collections.abc import Sequence
from datetime import datetime

from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Membership, Period, Role, StatementLine
from annotation.services.locking import snapshot
from annotation.services.statements import FIGURES, get_conflicting_currency, open_lines
from annotation.views.pages import campaign_page, show

# In the order of FIGURES.
HEADINGS = (
    _("Submitted"),
    _("Approved"),
    _("Surplus"),
    _("Rejected"),
    _("Still pending"),
    _("Payable"),
    _("Taken back"),
    _("Amount"),
)


def cells(line: StatementLine, has_amount: bool = True) -> list[str]:
    """Format the figures. `has_amount` is false where the amount would add up two currencies."""
    amount = floatformat(line.amount, "-2g") if has_amount else "–"
    return [*(f"{getattr(line, name):,}" for name in FIGURES[:-1]), amount]


def spans(campaign: Campaign, closed: Sequence[Period]) -> list[tuple[datetime, Period]]:
    """Each of all the closed periods, with its start."""
    return list(zip([campaign.created_at, *(period.ends_at for period in closed)], closed, strict=False))


@campaign_page(Role.WORKER)
def my_pay(request: HttpRequest, worker: Membership) -> HttpResponse:
    campaign = worker.campaign
    if worker.is_crowd_worker:
        return show(request, worker, "crowd/pay.html")
    with snapshot():
        conflicting_currency = get_conflicting_currency(campaign, campaign.currency)
        current = next(iter(open_lines(campaign, worker)), StatementLine())
        own = {line.period_id: line for line in worker.statement_lines.all()}
        closed = spans(campaign, list(campaign.periods.order_by("pk")))
    return show(
        request,
        worker,
        "work/pay.html",
        headings=HEADINGS,
        current=current,
        current_cells=cells(current, has_amount=not conflicting_currency),
        conflicting_currency=conflicting_currency,
        closed=[(start, period, cells(own[period.pk])) for start, period in closed[::-1] if period.pk in own],
        closed_amount=sum(line.amount for line in own.values()),
    )
