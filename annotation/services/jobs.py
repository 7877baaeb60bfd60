"""Background work: a row written with the change that needs it, and run by Celery or the embedded thread."""

import logging
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.models import Job
from annotation.services.locking import writing

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Kind:
    name: str
    # A function of the subject's id. It is safe to run twice, and returns whether more remains:
    # doing one short share at a time gives the queue's other jobs their turn.
    work: str
    # Requests that arrive within this time share one run.
    delay: timedelta = timedelta(0)
    # Long work has a queue of its own, so that a large import does not hold up sentences and statistics.
    queue: str = "default"


ASSESSMENT = Kind("assessment", "annotation.services.assessment.assess_some", timedelta(seconds=1))
STATISTICS = Kind("statistics", "annotation.services.summaries.refresh_statistics")
SPELLINGS = Kind("spellings", "annotation.services.summaries.refresh_spellings")
DASHBOARD = Kind("dashboard", "annotation.services.summaries.refresh_dashboard")
BULK_DECISION = Kind("bulk decision", "annotation.services.bulk_review.continue_decision")
IMPORTED_SLOTS = Kind("imported slots", "annotation.services.caption_import.fill_slots")
CAMPAIGN_SLOTS = Kind("campaign slots", "annotation.services.campaigns.recount_campaign_slots")
TRANSFER = Kind("transfer", "annotation.services.transfers.run", queue="video")
KINDS = {
    kind.name: kind
    for kind in (
        ASSESSMENT,
        STATISTICS,
        SPELLINGS,
        DASHBOARD,
        BULK_DECISION,
        IMPORTED_SLOTS,
        CAMPAIGN_SLOTS,
        TRANSFER,
    )
}
QUEUES = sorted({kind.queue for kind in KINDS.values()})

# A running job renews its lease, so this is how long the job of a killed process waits.
LEASE = settings.DOKODARE_JOB_LEASE
LONGEST_WAIT_AFTER_FAILURE = 600
# How far the clocks of two machines may differ before a job's times count as wrong.
MAX_CLOCK_SKEW = timedelta(seconds=30)

# Wakes the embedded thread of each queue.
arrived = {queue: threading.Event() for queue in QUEUES}


def request(kind: Kind, subject: int) -> None:
    """Ask for a run. Call it inside the `changing` block that makes the run necessary."""
    if not find(kind, subject).update(wanted=True):
        job = Job.objects.create(kind=kind.name, subject=subject, due_at=timezone.now() + kind.delay)
        announce(job)


def find(kind: Kind, subject: int) -> QuerySet[Job]:
    return Job.objects.filter(kind=kind.name, subject=subject)


def due() -> QuerySet[Job]:
    now = timezone.now()
    is_free = Q(leased_until=None) | Q(leased_until__lt=now) | _build_future_lease_filter(now)
    return Job.objects.filter(is_free, Q(due_at__lte=now) | _build_future_due_filter(now)).order_by("due_at")


def find_future_dated() -> QuerySet[Job]:
    """Jobs with a time that only a clock ahead of this one can have written. `due` ignores such times."""
    now = timezone.now()
    return Job.objects.filter(_build_future_lease_filter(now) | _build_future_due_filter(now))


def _build_future_lease_filter(now: datetime) -> Q:
    return Q(leased_until__gt=now + LEASE + MAX_CLOCK_SKEW)


def _build_future_due_filter(now: datetime) -> Q:
    latest = now + max(kind.delay for kind in KINDS.values()) + MAX_CLOCK_SKEW
    latest_retry = latest + timedelta(seconds=LONGEST_WAIT_AFTER_FAILURE)
    # The first attempt sets a retry delay of 1 second, so it needs no allowance either.
    return Q(due_at__gt=latest, attempts__lte=1) | Q(due_at__gt=latest_retry)


def run(job_id: int) -> None:
    """Run the job once, if it is due and nobody else has it."""
    with writing():
        job = due().select_for_update().filter(pk=job_id).first()
        if job is None:
            return
        kind = KINDS[job.kind]
        row = Job.objects.filter(pk=job_id)
        # If this process dies, the job waits as it does after any other failure.
        now = timezone.now()
        wait = timedelta(seconds=min(2 ** min(job.attempts, 16), LONGEST_WAIT_AFTER_FAILURE))
        row.update(leased_until=now + LEASE, due_at=now + wait, wanted=False, attempts=F("attempts") + 1)
    try:
        with _renewing_lease(job):
            more = import_string(kind.work)(job.subject)
    except Exception:
        logger.exception("The job %s failed, and will be tried again", job)
        _run_again(job, wait, attempts=job.attempts + 1, error=traceback.format_exc())
    else:
        with writing():
            if more or not row.filter(wanted=False).delete()[0]:
                _run_again(job, timedelta(0) if more else kind.delay)


@contextmanager
def _renewing_lease(job: Job) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            try:
                with writing():
                    Job.objects.filter(pk=job.pk).update(leased_until=timezone.now() + LEASE)
            except Exception:
                logger.exception("Could not renew the lease of the job %s", job)
            finally:
                connection.close()

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        finished.set()
        renewer.join()


def _run_again(job: Job, wait: timedelta, attempts: int = 0, error: str = "") -> None:
    job.due_at = timezone.now() + wait
    with writing():
        row = Job.objects.filter(pk=job.pk)
        row.update(due_at=job.due_at, leased_until=None, attempts=attempts, last_error=error)
        announce(job)


def announce(job: Job) -> None:
    """Tell whatever runs the job's queue, once the transaction has committed."""

    def send() -> None:
        if settings.CELERY_BROKER_URL:
            import_string("annotation.tasks.send")(job)
        else:
            arrived[KINDS[job.kind].queue].set()

    # The change is committed whatever the broker does, and the sweep finds a job that never reached it.
    transaction.on_commit(send, robust=True)
