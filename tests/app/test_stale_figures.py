import time

import pytest

from annotation.models import Campaign, Clip, Job, Summary
from annotation.services.clips import NewClip, add_clips
from tests.support.lab import GOOD, Lab, run_jobs

OUTDATED = "Newer changes will be counted shortly"


def count_dashboard(manager, rest_seconds):
    manager.page("admin:dashboard")
    run_jobs()
    summary = Summary.objects.get()
    summary.figures["rests_until"] = time.time() + rest_seconds
    summary.save()


def test_the_home_page_and_the_dashboard_count_alike(db):
    lab = Lab(clips=3, captions_per_clip=1)
    manager = lab.person("manager", "manager")
    lab.imported([(0, GOOD, "a"), (0, GOOD, "b"), (2, GOOD, "c")])
    Clip.objects.filter(pk=lab.clips[2].pk).update(state="removed")
    count_dashboard(manager, 600)
    for page in manager.client.get("/").text, manager.page("admin:dashboard"):
        assert "<dd>1 <small>/ 2</small></dd>" in page
    assert "To review</dt><dd>2</dd>" in manager.client.get("/").text
    assert manager.get("admin:dashboard").context["figures"]["backlog"]["captions"] == 2


@pytest.mark.parametrize("change", ["submit", "decision", "new clip"])
def test_figures_are_marked_as_soon_as_they_fall_behind(lab, manager, worker, change):
    caption = worker.write()
    count_dashboard(manager, 600)
    assert OUTDATED not in manager.page("admin:dashboard")
    {
        "submit": worker.write,
        "decision": lambda: manager.decide("approve", caption),
        "new clip": lambda: add_clips(lab.campaign, [NewClip("new", sha256="0" * 64)]),
    }[change]()
    assert OUTDATED in manager.page("admin:dashboard")
    assert not Job.objects.filter(kind="dashboard").exists()


def test_a_quick_count_is_repeated_at_once_after_a_change(manager, worker):
    count_dashboard(manager, 3)
    worker.write()
    assert "Counting again" in manager.page("admin:dashboard")
    run_jobs()
    assert manager.get("admin:dashboard").context["figures"]["written"] == 1


def test_figures_in_another_currency_are_not_shown(manager):
    count_dashboard(manager, 600)
    Campaign.objects.update(currency="USD")
    assert manager.get("admin:dashboard").context["latest"].figures is None
