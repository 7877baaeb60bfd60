"""Runs jobs inside `serve`, where there is no broker."""

import logging
import threading

from django.db import close_old_connections

from annotation.services import jobs

logger = logging.getLogger(__name__)

# For jobs that wait out a delay, and those that another process wrote.
SECONDS_BETWEEN_LOOKS = 0.5


def start() -> None:
    for queue in jobs.QUEUES:
        threading.Thread(target=_run_forever, args=[queue], name=f"{queue} jobs", daemon=True).start()


def _run_forever(queue: str) -> None:
    kinds = [kind.name for kind in jobs.KINDS.values() if kind.queue == queue]
    while True:
        jobs.arrived[queue].wait(SECONDS_BETWEEN_LOOKS)
        jobs.arrived[queue].clear()
        try:
            close_old_connections()
            for job_id in list(jobs.due().filter(kind__in=kinds).values_list("pk", flat=True)):
                jobs.run(job_id)
        except Exception:
            logger.exception("Could not run jobs")
