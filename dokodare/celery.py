import logging
from typing import Any

from celery import Celery, beat, signals

logger = logging.getLogger(__name__)

app = Celery("dokodare")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["annotation"])
app.set_default()  # or threads other than this one would send to an unconfigured app


@signals.setup_logging.connect
def keep_djangos_logging(**arguments: Any) -> None:
    """Celery leaves the loggers alone when this signal has a receiver."""


class InPlaceScheduler(beat.Scheduler):
    """Beat runs the sweep itself. As a message it would wait behind long jobs, and pile up without workers.

    It keeps no schedule file either, which a kill could leave damaged.
    """

    def tick(self, *arguments: Any, **options: Any) -> float:
        """Run every entry, and return the seconds to sleep.

        The inherited method compares wall-clock times, so it stalls for as long as the clock is set back.
        """
        for entry in self.schedule.values():
            try:
                self.app.tasks[entry.task]()
            except Exception:
                logger.exception("The periodic task %s failed", entry.task)
        return min(entry.schedule.seconds for entry in self.schedule.values())
