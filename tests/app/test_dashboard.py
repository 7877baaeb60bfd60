import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from statistics import mean, median

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.models import Campaign, Caption, Clip, Job, Summary
from annotation.services.clips import NewClip, add_clips
from tests.support.lab import GOOD, Lab, run_jobs

PHRASES = [
    GOOD,
    ("部屋", "男性", "本を読んでいる"),
    ("公園", "人", "走っている"),
    ("台所", "女性", "料理している"),
]


def counted(manager):
    """The dashboard, once its job has counted what there is now."""
    Summary.objects.all().delete()
    assert "data-refresh" in manager.page("admin:dashboard")
    run_jobs()
    return manager.get("admin:dashboard")


def test_the_figures_equal_an_independent_count(db):
    lab, dice = Lab(clips=12, captions_per_clip=3), random.Random(1)
    Lab(slug="other").person("stranger").write()
    manager, workers = lab.person("manager", "manager"), [lab.person(name) for name in ("あ", "い", "う")]
    lab.imported([(0, PHRASES[n], f"guest{n}") for n in range(4)], approved=True)
    now = timezone.now()
    for worker in workers * 7:
        caption = worker.write(dice.choice(PHRASES))
        age = timedelta(hours=dice.randrange(12 * 24), minutes=30)
        Caption.objects.filter(pk=caption.pk).update(created_at=now - age, seconds=dice.uniform(5, 60))
        kind, details = dice.choice(
            [
                ("approve", {}),
                ("reject", {"reason": "違う"}),
                ("correct", {"place": "庭", "person": "女の子", "action": "歩いている"}),
                (None, {}),
            ]
        )
        assert not kind or manager.decide(kind, caption, **details).status_code < 300

    response = counted(manager)
    figures, captions = response.context["figures"], lab.captions()
    kept = [each for each in captions if each.status in ("pending", "approved")]
    written, approved = Counter(), Counter()
    for clip in lab.clips:
        written[clip.label] += min(3, sum(each.clip == clip for each in kept))
        approved[clip.label] += min(3, sum(each.clip == clip and each.status == "approved" for each in kept))
    assert {
        (each["name"], each["target"], each["written"], each["approved"]) for each in figures["labels"]
    } == {(label, 18, written[label], approved[label]) for label in ("walking", "reading")}
    assert f"{written.total()} <small>/ 36</small>" in response.text
    assert figures["backlog"]["captions"] == sum(each.status == "pending" for each in captions) > 0

    own = [each for each in captions if not each.batch_id]
    in_tokyo = Counter((each.created_at + timedelta(hours=9)).date().isoformat() for each in own)
    assert {day: count for day, count in figures["days"] if count} == in_tokyo
    pace = sum(each in kept and each.created_at > now - timedelta(days=7) for each in own) / 7
    finish = now + timedelta(days=(36 - written.total()) / pace)
    assert abs(response.context["finish"] - finish) < timedelta(minutes=5)

    rows = {row.name: row for row in response.context["rows"]}
    assert rows.keys() == {"あ", "い", "う", "guest0", "guest1", "guest2", "guest3"}
    for name in "あいう":
        theirs = [each for each in captions if each.worker.name == name]
        reviewed = [each for each in theirs if each.status != "pending" or each.corrected]
        assert rows[name].captions == 7
        assert [text for text, _ in rows[name].cells] == [
            f"{median(each.seconds for each in theirs):.1f} s",
            f"{mean(each.corrected for each in reviewed):.1%}",
            f"{mean(each.status == 'rejected' for each in reviewed):.1%}",
            f"{mean(each.place == '部屋' or each.person == '人' for each in theirs):.1%}",
            f"{mean(1 - each.disagreement for each in theirs if each.disagreement is not None):.1%}",
        ]


@pytest.mark.parametrize(("zone", "hours"), [("Asia/Tokyo", 24), ("UTC", 0)])
def test_days_follow_the_campaigns_time_zone(lab, manager, worker, zone, hours):
    Campaign.objects.update(time_zone=zone)
    evening = datetime.now(UTC).replace(hour=15, minute=0) - timedelta(days=3)
    Caption.objects.filter(pk=worker.write().pk).update(created_at=evening)
    day = (evening + timedelta(hours=hours)).date().isoformat()
    assert counted(manager).context["figures"]["days"][0] == [day, 1]


def test_outliers_come_first_with_their_reasons(db):
    lab = Lab(clips=24)
    careful = [(at, GOOD, name) for at in range(24) for name in ("a", "b", "c")]
    lab.imported(careful + [(at, ("部屋", "人", "踊っている"), "hasty") for at in range(20)])
    lab.imported([(0, ("屋外", "人", "寝ている"), "newcomer")])
    Caption.objects.update(seconds=30)
    Caption.objects.filter(worker__name__in=["hasty", "newcomer"]).update(seconds=4)
    response = counted(lab.person("manager", "manager"))
    first, *others = response.context["rows"]
    assert first.name == "hasty"
    assert "Very fast: 4.0 s, against the usual 30.0 s" in response.text
    assert "Often falls back: 100.0%, against the usual 0.0%" in response.text
    assert "Agrees little with others" in response.text
    assert not any(row.reasons for row in others)
    assert response.text.count("<circle") == 5


def test_stuck_clips_say_why(db):
    lab = Lab(clips=1)
    manager, workers = lab.person("manager", "manager"), [lab.person(name) for name in "abc"]

    def stuck():
        return {
            str(each.cause): [clip.name for clip in each.clips] for each in counted(manager).context["stuck"]
        }

    assert stuck() == {}
    for worker in workers:
        worker.write()
    add_clips(lab.campaign, [NewClip("hard", sha256="1"), NewClip("unseen")])
    for worker in workers:
        worker.api(f"assignments/{worker.claim()[0]}/skip")
    add_clips(lab.campaign, [NewClip("broken", sha256="2")])
    workers[0].claim()
    lease = Clip.objects.get(name="broken").assignments.get()
    workers[0].api(f"assignments/{lease.pk}/report", {"cause": "broken"})
    assert stuck() == {
        "Reported by a worker": ["broken"],
        "No video": ["unseen"],
        "Skipped by three or more": ["hard"],
        "Nobody left to take them": [lab.clips[0].name],
    }
    lab.person("newcomer").claim()
    assert "Nobody left to take them" not in stuck()


def test_an_open_dashboard_rests_between_counts(lab, manager, worker):
    counted(manager)
    summary = Summary.objects.get()
    worker.write()
    run_jobs()

    def look_with_rest_left(seconds):
        summary.figures["rests_until"] = timezone.now().timestamp() + seconds
        summary.save()
        return manager.page("admin:dashboard")

    assert summary.figures["rests_until"] >= summary.figures["counted_at"] + 3
    assert "data-refresh" not in look_with_rest_left(60)
    assert not Job.objects.exists()
    due = look_with_rest_left(-1)
    assert "Counted at" in due
    assert "data-refresh" in due
    run_jobs()
    assert manager.get("admin:dashboard").context["figures"]["written"] == 1


def test_an_empty_campaign_points_to_the_import(db):
    assert "Add clips" in counted(Lab(clips=0).person("manager", "manager")).text


def test_queries_do_not_grow_with_the_data(db):
    def queries(size):
        lab = Lab(clips=size, slug=f"of-{size}")
        manager = lab.person(f"manager{size}", "manager")
        for number in range(size):
            lab.person(f"worker{size}-{number}").write()
        add_clips(lab.campaign, [NewClip(f"unseen{number}") for number in range(size)])
        counted(manager)
        Summary.objects.update(figures=Summary.objects.get().figures | {"rests_until": 2**40})
        with CaptureQueriesContext(connection) as made:
            for route in "admin:dashboard", "admin:statements", "admin:browse":
                manager.page(route)
            manager.page("admin:browse", q="台所")
        return len(made)

    assert queries(2) == queries(7)
