"""Approving the low-risk remainder on the strength of a random sample."""

import random
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import COUNTED, Audit, Basis, Caption, Decision, Membership, Status
from annotation.services import bulk_review
from annotation.services.errors import Conflict
from annotation.services.locking import changing
from annotation.services.review import reviewable
from annotation.services.review_queue import on_kept_clips
from pipeline.audit import draw_sample, upper_bound
from pipeline.refusal import Refusal
from pipeline.risk import LOW_RISK

# Approving the remainder on a higher bound than this needs a confirmation.
MAX_UNCONFIRMED_BOUND = 0.05


@dataclass(frozen=True)
class Outcome:
    read: int
    unread: int
    errors: int
    # Withheld until the whole sample is read: stopping when the figure looks good would make it untrue.
    bound: float | None

    @property
    def rate(self) -> float:
        return self.errors / self.read

    @property
    def needs_confirmation(self) -> bool:
        return self.bound is not None and self.bound > MAX_UNCONFIRMED_BOUND


def low_risk(reviewer: Membership) -> QuerySet[Caption]:
    campaign = reviewer.campaign
    pending = Caption.objects.filter(campaign=campaign, status=Status.PENDING, corrected=False)
    assessed = pending.filter(risk__lt=LOW_RISK, assessed_under=campaign.rules_version)
    return on_kept_clips(reviewer, reviewable(reviewer, assessed))


def open_audit(reviewer: Membership) -> Audit | None:
    return Audit.objects.filter(campaign=reviewer.campaign, closed_at=None).defer("remainder").first()


def start(reviewer: Membership, sample_size: int) -> Audit:
    population = list(low_risk(reviewer).values_list("pk", flat=True))
    if not population:
        raise Conflict(_("No low-risk captions are waiting."))
    sample = draw_sample(population, sample_size, random.SystemRandom())
    remainder = sorted(set(population) - set(sample))
    with changing(reviewer.campaign):
        if open_audit(reviewer):
            raise Conflict(_("An audit is already open."))
        audit = Audit.objects.create(
            campaign=reviewer.campaign,
            reviewer=reviewer,
            population=len(population),
            sample_size=len(sample),
            remainder=remainder,
        )
        audit.sample.add(*sample)
    return audit


def unread_sample(audit: Audit) -> QuerySet[Caption]:
    return audit.sample.exclude(basis=Basis.READ).filter(status__in=COUNTED)


def outcome(audit: Audit) -> Outcome:
    """An error is a sampled caption that was corrected or rejected."""
    unread = unread_sample(audit).count()
    errors = audit.sample.filter(Q(corrected=True) | Q(status__in=[Status.REJECTED, Status.SURPLUS])).count()
    return Outcome(
        audit.sample_size - unread, unread, errors, None if unread else upper_bound(errors, audit.sample_size)
    )


def list_remainder_ids(reviewer: Membership, audit: Audit) -> list[int]:
    """Return the unsampled captions that the audit still covers: low-risk, and unchanged since the draw."""
    unchanged = low_risk(reviewer).filter(changed_at__lte=audit.created_at)
    return sorted(set(audit.remainder).intersection(unchanged.values_list("pk", flat=True)))


def approve_remainder(
    reviewer: Membership, audit: Audit, previewed_count: int | None, *, is_confirmed: bool
) -> Decision:
    """Close the audit and approve `list_remainder_ids`. `is_confirmed` accepts a high bound."""
    caption_ids = list_remainder_ids(reviewer, audit)
    with changing(reviewer.campaign):
        result = close(reviewer, audit)
        if result.unread:
            raise Conflict(_("Read the whole sample first."))
        if result.needs_confirmation and not is_confirmed:
            raise Refusal(
                _("The error rate may be high. Confirm that you accept it, or close without approving.")
            )
        preview = bulk_review.Preview(audit.created_at, previewed_count)
        approval = bulk_review.confirm_preview(
            reviewer, Decision.Kind.APPROVE, caption_ids, preview, basis=Basis.AUDIT
        )
        Audit.objects.filter(pk=audit.pk).update(approval=approval)
    return approval


def close(reviewer: Membership, audit: Audit) -> Outcome:
    with changing(reviewer.campaign):
        result = outcome(audit)
        still_open = Audit.objects.filter(pk=audit.pk, closed_at=None)
        if not still_open.update(
            closed_at=timezone.now(), errors=result.errors, bound=result.bound, remainder=[]
        ):
            raise Conflict(_("This audit is already closed."))
    return result
