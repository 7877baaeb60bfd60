"""What each worker has earned, period by period.

Approved and surplus captions are paid for, except imported ones and crowd workers', whom their platform pays.
A statement is the difference between how the captions stood at one closing and at the next, so all statements
together add up to the captions.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from django.db.models import Case, Count, Expression, F, Max, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Campaign, Caption, Membership, Period, Revision, StatementLine, Status
from annotation.services import log
from annotation.services.errors import Conflict
from annotation.services.locking import changing
from annotation.services.tallies import every_caption
from pipeline.refusal import Refusal

PAYABLE = (Status.APPROVED, Status.SURPLUS)
FIGURES = ("submitted", "approved", "surplus", "rejected", "pending", "paid", "taken_back", "amount")
NOT_YET_SUBMITTED = ""


class FiguresDifferError(Conflict):
    """The unsaved `period` has other figures than those that the manager saw."""

    def __init__(self, period: Period) -> None:
        super().__init__(f"The figures of the {period} differ from those shown.")
        self.period = period


def open_lines(campaign: Campaign, worker: Membership | None = None) -> list[StatementLine]:
    """What closing a period now would give, for one worker or for all. Call it inside `snapshot`."""
    captions = Caption.with_hidden.filter(worker=worker) if worker else every_caption(campaign)
    return _lines(captions, list(campaign.periods.order_by("pk")), F("status"), campaign.rate)


def close_period(manager: Membership, last_day: date | None, after: int | None, shown: str = "") -> Period:
    """End the period with `last_day`, or now. `after` is the newest period that the manager has seen.

    `shown` is the `compute_digest` of the figures that they saw. If the period's differ, nothing is closed.
    """
    period = _prepare_period(manager, last_day, after)
    lines = compute_lines(period, after)
    if shown and shown != compute_digest(lines, period.rate, period.currency):
        raise FiguresDifferError(period)
    save_period(manager, period, lines, after)
    return period


def _prepare_period(manager: Membership, last_day: date | None, after: int | None) -> Period:
    """Return an unsaved period, whose `ends_at` and `last_revision` fix its lines whatever happens later."""
    campaign = manager.campaign
    # Under the campaign's lock, none of its captions or revisions is waiting to be committed.
    with changing(campaign):
        return Period(
            campaign=campaign,
            ends_at=_end(campaign, last_day, timezone.now(), _closed_periods(campaign, after)),
            last_revision=Revision.objects.aggregate(last=Max("pk", default=0))["last"],
            rate=_rate(campaign),
            currency=campaign.currency,
        )


def compute_lines(period: Period, after: int | None) -> list[StatementLine]:
    """Return the lines of a period from `_prepare_period`."""
    closed = _closed_periods(period.campaign, after)
    return _lines(every_caption(period.campaign), closed, _status_at(period), period.rate)


def compute_digest(lines: Sequence[StatementLine], rate: Decimal, currency: str) -> str:
    """Return a value that changes with any figure of a statement."""
    rows = sorted((line.worker_id, *(f"{getattr(line, name):.2f}" for name in FIGURES)) for line in lines)
    return hashlib.sha256(repr((rows, f"{rate:.2f}", currency)).encode()).hexdigest()


def save_period(
    manager: Membership, period: Period, lines: Sequence[StatementLine], after: int | None
) -> None:
    """Save a period from `_prepare_period`, with its lines from `compute_lines`."""
    campaign = manager.campaign
    with changing(campaign):
        _closed_periods(campaign, after)
        if (period.rate, period.currency) != (campaign.rate, campaign.currency):
            raise Conflict(_("The rate or currency has changed since you opened this page. Look again."))
        period.closed_by, period.closed_at = manager, timezone.now()
        period.save()
        for line in lines:
            line.period = period
        StatementLine.objects.bulk_create(lines)
        log.record(manager.user, campaign, "period-closed", count=sum(line.paid for line in lines))


def _closed_periods(campaign: Campaign, after: int | None) -> list[Period]:
    closed = list(campaign.periods.order_by("pk"))
    if after != (closed[-1].pk if closed else None):
        raise Conflict(_("A period has been closed since you opened this page. Look again."))
    return closed


def _end(campaign: Campaign, last_day: date | None, now: datetime, closed: Sequence[Period]) -> datetime:
    if last_day is None:
        return now
    zone = ZoneInfo(campaign.time_zone)
    if last_day >= now.astimezone(zone).date():
        raise Refusal(_("That day is not over yet. Choose an earlier one, or none to end the period now."))
    ends_at = datetime.combine(last_day + timedelta(days=1), time.min, zone)
    if ends_at <= (closed[-1].ends_at if closed else campaign.created_at):
        raise Refusal(_("The period had not begun on that day. Choose a later one."))
    return ends_at


def _rate(campaign: Campaign) -> Decimal:
    if not campaign.rate:
        raise Refusal(_("Set the pay for one caption first. A closed period keeps its rate for good."))
    validate_currency(campaign, campaign.currency)
    return campaign.rate


def get_conflicting_currency(campaign: Campaign, currency: str) -> str | None:
    """Return the closed periods' currency, in which any take-back is denominated, if it is not `currency`."""
    return campaign.periods.exclude(currency=currency).values_list("currency", flat=True).first()


def validate_currency(campaign: Campaign, currency: str) -> None:
    if closed_currency := get_conflicting_currency(campaign, currency):
        message = _("Earlier statements are in %(currency)s. Set the campaign's currency back to it.")
        raise Refusal(message % {"currency": closed_currency})


def _status_at(period: Period) -> Expression:
    revisions = Revision.objects.filter(caption=OuterRef("pk"), pk__lte=period.last_revision)
    latest = Subquery(revisions.order_by("-version").values("status")[:1])
    return Coalesce(Case(When(created_at__lt=period.ends_at, then=latest)), Value(NOT_YET_SUBMITTED))


def _lines(
    captions: QuerySet[Caption], closed: Sequence[Period], status: Expression | F, rate: Decimal
) -> list[StatementLine]:
    earlier = _status_at(closed[-1]) if closed else Value(NOT_YET_SUBMITTED)
    crowd_workers = Membership.objects.exclude(batch_left=None)
    written = (
        captions.filter(batch=None).exclude(worker__in=crowd_workers).annotate(before=earlier, after=status)
    )
    lines: dict[int, StatementLine] = {}
    for worker, before, after, count in written.values_list("worker", "before", "after").annotate(
        Count("pk")
    ):
        if after == Status.PENDING or after != before:
            _enter(lines.setdefault(worker, StatementLine(worker_id=worker)), before, after, count)
    for line in lines.values():
        line.amount = line.paid * rate
    if any(line.taken_back for line in lines.values()):
        # Only a caption with a revision since the last closing can have stopped being payable.
        revised = Revision.objects.filter(pk__gt=closed[-1].last_revision).values("caption")
        unpaid = written.filter(pk__in=revised, before__in=PAYABLE).exclude(after__in=PAYABLE)
        for worker, amount in _paid_for(unpaid, closed).items():
            lines[worker].amount -= amount
    return list(lines.values())


def _enter(line: StatementLine, before: str, after: str, count: int) -> None:
    line.submitted += count * (before == NOT_YET_SUBMITTED)
    for verdict in Status.APPROVED, Status.SURPLUS, Status.REJECTED:
        setattr(line, verdict, getattr(line, verdict) + count * ((after == verdict) - (before == verdict)))
    line.pending += count * (after == Status.PENDING)
    line.paid += count * (after in PAYABLE and before not in PAYABLE)
    line.taken_back += count * (before in PAYABLE and after not in PAYABLE)


def _paid_for(captions: QuerySet[Caption], closed: Sequence[Period]) -> dict[int, Decimal]:
    """By worker. A caption was paid for at the rate of the period since which it has always been payable."""
    history = defaultdict(list)
    revisions = Revision.objects.filter(caption__in=captions.values("pk")).order_by("-version")
    rows = revisions.values_list("caption", "caption__worker", "caption__created_at", "pk", "status")
    for caption, worker, created_at, revision, status in rows:
        history[caption, worker, created_at].append((revision, status))
    amounts: dict[int, Decimal] = defaultdict(Decimal)
    for (_caption, worker, created_at), newest_first in history.items():
        rate = Decimal(0)
        for period in reversed(closed):
            statuses = (status for revision, status in newest_first if revision <= period.last_revision)
            if created_at >= period.ends_at or next(statuses, NOT_YET_SUBMITTED) not in PAYABLE:
                break
            rate = period.rate
        amounts[worker] += rate
    return amounts
