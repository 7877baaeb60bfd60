"""Celery's side of background work. The Job row is the record; a message only says where to look."""

import logging

from celery import current_app, shared_task
from django.db import close_old_connections
from django.utils import timezone
from kombu.exceptions import OperationalError

from annotation.models import Job
from annotation.services import jobs

logger = logging.getLogger(__name__)


@shared_task
def run_job(job_id: int) -> None:
    jobs.run(job_id)


@shared_task
def sweep() -> None:
    """Replace the waiting messages by one for each job that is due.

    That brings back a job whose message or worker was lost, and no queue grows while its workers are away.
    """
    close_old_connections()
    with current_app.connection_for_write() as broker:
        for queue in jobs.QUEUES:
            broker.default_channel.queue_purge(queue)
    for job in jobs.due():
        send(job, is_due=True)


def send(job: Job, *, is_due: bool = False) -> None:
    eta = None if is_due or job.due_at <= timezone.now() else job.due_at
    try:
        run_job.apply_async([job.pk], eta=eta, queue=jobs.KINDS[job.kind].queue)
    except OperationalError as error:
        logger.warning("The job %s waits for the sweep, because Redis does not answer: %s", job, error)
