"""Counts the steps of SQLite's own machine, so that a plan which reads the whole campaign fails here."""

from django.db import connection
from django.utils import timezone

from annotation.models import Assignment, Caption, Lane
from annotation.services import slots
from annotation.services.bulk_sql import insert_rows
from tests.support.lab import GOOD, Lab


def steps_of_a_submit(finished):
    lab = Lab(clips=finished + 5, slug=f"after-{finished}")
    worker, now = lab.person("worker"), timezone.now()
    done = [(clip.pk,) for clip in lab.clips[:finished]]
    insert_rows(Assignment, ["clip"], done, worker=worker.member, slot=0, state="submitted", leased_at=now)
    written = {"campaign": lab.campaign, "worker": worker.member, "created_at": now, "changed_at": now}
    insert_rows(Caption, ["clip"], done, **written, **GOOD._asdict())
    slots.recount(lab.campaign, [clip for (clip,) in done], Lane.FRESH)
    worker.write()

    assignment, steps = worker.claim()[0], []
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    assert worker.submit(assignment).status_code == 201
    connection.connection.set_progress_handler(None, 1)
    return len(steps)


def test_a_submit_does_no_more_work_in_a_fuller_campaign(db):
    at_first = steps_of_a_submit(finished=30)
    assert steps_of_a_submit(finished=900) < 1.2 * at_first
