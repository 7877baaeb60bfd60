from collections import Counter

import pytest
from scipy.stats import binomtest

from annotation.models import Audit, Caption, Clip
from pipeline.risk import LOW_RISK
from tests.app.review_pages import Card, PreviewPage, fetch_all_cards, fetch_summary
from tests.support.lab import GOOD, Lab, run_jobs


@pytest.fixture
def lab(db):
    lab = Lab(clips=10)
    rows = [(clip, GOOD, "") for clip in range(10) for _ in range(4)]
    lab.imported([*rows, (0, GOOD._replace(person="かわいい女性"), "")])
    run_jobs()
    return lab


def test_the_bound_waits_for_the_whole_sample_and_the_remainder_is_approved_unread(lab, reviewer):
    assert reviewer.get("admin:audit").context["low_risk"] == 40
    assert "random sample" in reviewer.post("admin:audit", {"sample_size": 10}).text
    audit = Audit.objects.get()
    wrong, corrected, *right = audit.sample.all()
    cards = reviewer.post("admin:review-next", {}, audit=1).json()["cards"]
    assert ["In the sample" in card["html"] for card in cards] == [True, True]

    reviewer.decide("reject", wrong, reason="違う")
    reviewer.decide("correct", corrected, **GOOD._replace(place="庭")._asdict())
    for caption in right:
        reviewer.decide("approve", caption)
    assert 'id="bound"' not in reviewer.page("admin:audit")
    assert "Read the whole sample" in reviewer.post("admin:audit", {"audit": audit.pk, "approve": 1}).text

    corrected.refresh_from_db()
    reviewer.decide("approve", corrected)
    exact = binomtest(2, 10, alternative="less").proportion_ci(0.95).high
    assert f'id="bound">{exact:.2%}' in reviewer.page("admin:audit")
    reviewer.post("admin:audit", {"audit": audit.pk, "approve": 1, "confirm": "on"})
    assert Counter((caption.status, caption.basis) for caption in lab.captions()) == {
        ("approved", "read"): 9,
        ("rejected", "read"): 1,
        ("approved", "audit"): 30,
        ("pending", ""): 1,
    }
    assert Audit.objects.get().bound == pytest.approx(exact)


def test_an_abandoned_audit_stays_on_record_and_approves_nothing(lab, reviewer):
    reviewer.post("admin:audit", {"sample_size": 5})
    assert "already open" in reviewer.post("admin:audit", {"sample_size": 5}).text
    assert "Not finished" in reviewer.post("admin:audit", {"audit": Audit.objects.get().pk}).text
    assert {caption.status for caption in lab.captions()} == {"pending"}


def read_sample(reviewer, sample_size):
    """Draw a sample, and press Enter on each of its cards."""
    reviewer.post("admin:audit", {"sample_size": sample_size})
    for card in fetch_all_cards(reviewer, audit=1):
        assert card.approve(reviewer).status_code == 201
    return Audit.objects.get()


def test_only_sampled_captions_are_selected_and_approved_as_read(lab, reviewer):
    audit = read_sample(reviewer, 10)
    assert {each for each in lab.captions() if each.status != "pending"} == set(audit.sample.all())
    caption = audit.sample.first()
    card = Card(reviewer.get("admin:review-card", caption.clip_id, audit=1).json())
    assert card.selectable_ids == {each.pk for each in audit.sample.filter(clip=caption.clip_id)}


def test_the_button_counts_and_approves_only_what_is_still_low_risk_and_unchanged(lab, reviewer):
    risky, rejected, removed, *_ = Caption.objects.filter(pk__in=read_sample(reviewer, 4).remainder).order_by(
        "clip"
    )[::4]
    Caption.objects.filter(pk=risky.pk).update(risk=0.9)
    reviewer.decide("reject", rejected, reason="違う")
    Clip.objects.filter(pk=removed.clip_id).update(state="removed")
    expected = Caption.objects.filter(status="pending", risk__lt=LOW_RISK).exclude(clip=removed.clip_id)
    expected_ids = {caption.pk for caption in expected}
    page = PreviewPage(reviewer, "admin:audit")
    assert page.count == len(expected_ids) < 34
    page.confirm(approve=1, confirm="on")
    assert {each.pk for each in lab.captions() if each.basis == "audit"} == expected_ids


@pytest.mark.parametrize(("sample_size", "needs_confirmation"), [(58, True), (59, False)])
def test_a_bound_above_five_percent_needs_a_confirmation(lab, reviewer, sample_size, needs_confirmation):
    lab.imported([(index, GOOD._replace(person="青い服の女性"), "") for index in range(10) for _ in range(3)])
    run_jobs()
    read_sample(reviewer, sample_size)
    page = PreviewPage(reviewer, "admin:audit")
    assert ("I accept that up to" in page.text) == needs_confirmation
    assert ("The error rate may be high" in page.confirm(approve=1).text) == needs_confirmation
    assert Caption.objects.filter(basis="audit").count() == (0 if needs_confirmation else 70 - sample_size)
    assert (Audit.objects.get().closed_at is None) == needs_confirmation


def test_a_closed_audit_does_not_become_the_ordinary_queue(lab, reviewer):
    reviewer.post("admin:audit", {"sample_size": 5})
    reviewer.post("admin:audit", {"audit": Audit.objects.get().pk})
    assert fetch_all_cards(reviewer, audit=1) == []
    assert fetch_summary(reviewer, audit=1)["is_closed_audit"]
    assert reviewer.get("admin:review", audit=1).url == lab.url("admin:audit")
