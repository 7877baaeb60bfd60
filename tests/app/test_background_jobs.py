from datetime import timedelta

import pytest
from django.utils import timezone

from annotation import tasks
from annotation.models import Caption, Clip, Job
from annotation.services import campaigns, checkups, jobs, locking, slots
from annotation.services.invariants import breaches
from pipeline.refusal import Refusal
from tests.app.forms import read_form
from tests.support.lab import Lab, run_jobs


def offset_job(**offsets):
    Job.objects.update(**{name: timezone.now() + timedelta(minutes=each) for name, each in offsets.items()})


@pytest.mark.parametrize(
    ("attempt_count", "offsets"),
    [
        (0, {"due_at": 180}),
        (0, {"due_at": 5}),
        (3, {"due_at": 180}),
        (1, {"due_at": 180, "leased_until": 180}),
    ],
)
def test_a_job_dated_by_a_fast_clock_runs_and_doctor_names_it(worker, attempt_count, offsets):
    worker.write()
    Job.objects.update(attempts=attempt_count)
    offset_job(**offsets)
    with pytest.raises(Refusal, match="ahead of this clock"):
        checkups.background_jobs()
    for job in jobs.due():  # as the embedded thread does
        jobs.run(job.pk)
    assert Caption.objects.get().sentence == "台所で赤い服の女性が野菜を切っている"


def test_the_sweep_sends_such_a_job_without_a_delay(worker, monkeypatch):
    worker.write()
    offset_job(due_at=180)
    etas = []
    monkeypatch.setattr(tasks.run_job, "apply_async", lambda arguments, eta, queue: etas.append(eta))
    tasks.send(jobs.due().get(), is_due=True)
    assert etas == [None]


@pytest.mark.parametrize("offsets", [{"due_at": 9}, {"due_at": -1, "leased_until": 0.4}])
def test_a_retry_delay_and_a_live_lease_are_still_respected(worker, offsets):
    worker.write()
    Job.objects.update(attempts=3)
    offset_job(**offsets)
    assert not jobs.due().exists()
    assert checkups.background_jobs() == "waiting or running: 1"


def test_a_new_target_for_many_clips_is_applied_in_short_transactions(db, monkeypatch):
    lab = Lab(clips=25)
    manager, worker = lab.person("manager", "manager"), lab.person("worker")
    for module in (campaigns, locking):
        monkeypatch.setattr(module, "ROWS_PER_TURN", 10)
    batch_sizes, recount = [], slots.recount

    def record_batch_size(campaign, clip_ids, lane):
        batch_sizes.append(len(clip_ids))
        recount(campaign, clip_ids, lane)

    monkeypatch.setattr(slots, "recount", record_batch_size)
    form = read_form(manager.page("admin:settings"), "rate")
    assert "Applying the new number" in manager.post("admin:settings", form | {"captions_per_clip": 1}).text
    assert batch_sizes == []
    caption = worker.write()
    assert not breaches()

    run_jobs()
    assert batch_sizes == [10, 10, 5]
    assert Clip.objects.get(pk=caption.clip_id).open_slots == 0
    lab.check_slots()
    assert "Applying the new number" not in manager.page("admin:settings")

    campaigns.open_campaign("default", 3)  # a command finishes the job itself
    lab.check_slots()
