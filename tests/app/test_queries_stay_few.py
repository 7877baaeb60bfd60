from django.db import connection, reset_queries
from django.test.utils import CaptureQueriesContext

from annotation.models import Clip
from annotation.services.clips import NewClip, add_clips
from tests.app.visitors import Visitor, crowd_link, invite, stranger
from tests.support.lab import run_jobs


def grow(lab, name):
    """More of everything that a page lists."""
    manager = lab.manager
    add_clips(lab.campaign, [NewClip(f"{name}/{n}", name, sha256=f"{name}{n}", seconds=5) for n in range(40)])
    lab.clips = list(Clip.objects.filter(label=name))
    lab.imported([(n, lab.phrases, f"{name}-{n}") for n in range(30)])
    for _ in range(26):
        lab.reviewer.decide("approve", lab.worker.write(lab.phrases))
    for _ in range(3):
        invite(manager)
        Visitor(lab, crowd_link(manager))
        manager.post("admin:statements", {"after": lab.campaign.periods.latest("pk").pk})
        manager.post("admin:import-folder", {"folder": lab.campaign.allowed_folders.get().path})


def count_queries(lab):
    visits = [(person.client if person else stranger(), path) for person, path in lab.visits()]
    for client, path in visits:
        client.get(path)
    run_jobs()
    counts = {}
    reset_queries()  # a full log would capture nothing
    for client, path in visits:
        with CaptureQueriesContext(connection) as queries:
            client.get(path)
        # Not those that ask a job for newer figures, which depends on the clock.
        counts[path] = sum(each["sql"].startswith("SELECT") and "_job" not in each["sql"] for each in queries)
    return counts


def test_no_page_asks_more_queries_of_a_larger_campaign(furnish):
    lab = furnish()
    grow(lab, "first")
    before = count_queries(lab)
    grow(lab, "second")
    # A list that no longer fits on one page is counted, which takes one more.
    assert {path: (before[path], n) for path, n in count_queries(lab).items() if n > before[path] + 1} == {}
    assert 5 < max(before.values()) <= 20
