from collections import Counter

import pytest

from annotation.models import Decision
from annotation.services import bulk_review
from tests.support.lab import GOOD, run_jobs


@pytest.fixture(autouse=True)
def small_slices(monkeypatch):
    monkeypatch.setattr(bulk_review, "CAPTIONS_PER_SLICE", 2)


def preview(person, route, **query):
    """The page's text, and what its form would send."""
    response = person.get(route, **query)
    form = response.context.get("confirmation") or response.context["form"]
    return response.text, {"seen_at": form["seen_at"].value()}


def statuses(lab):
    return Counter((caption.worker.name, caption.status, caption.basis) for caption in lab.captions())


def test_everything_that_a_filter_matches_is_rejected_and_comes_back_with_one_undo(lab, worker, reviewer):
    for _ in range(3):
        worker.write()
    lab.person("other").write()
    before = statuses(lab)
    text, form = preview(reviewer, "admin:captions-decide", worker="worker", verdict="reject")
    assert "Reject 3 captions" in text
    history = reviewer.post(
        "admin:captions-decide", form | {"reason": "雑です"}, worker="worker", verdict="reject"
    )
    assert '<progress value="2" max="3"' in history.text
    run_jobs()
    assert statuses(lab) == {("worker", "rejected", "bulk"): 3, ("other", "pending", ""): 1}
    lab.check_slots()
    reviewer.post("admin:history", {"decision": Decision.objects.get().pk})
    run_jobs()
    assert statuses(lab) == before
    lab.check_slots()


def test_approving_all_leaves_out_what_was_not_previewed_rejected_or_ones_own(lab, worker, reviewer):
    reviewer.decide("reject", worker.write(), reason="違う")
    worker.write()
    reviewer.write()
    _, form = preview(reviewer, "admin:captions-decide", verdict="approve")
    worker.write()
    reviewer.post("admin:captions-decide", form, verdict="approve")
    assert [caption.status for caption in lab.captions()] == ["rejected", "approved", "pending", "pending"]


def test_find_and_replace_previews_changes_one_slot_and_is_undone_after_approval(lab, reviewer):
    shirts = [
        ("ティーシャツ売り場", f"{colour}ティーシャツの男性", "立っている")
        for colour in ("白い", "黒い", "白い")
    ]
    lab.imported([(0, phrases, f"w{n}") for n, phrases in enumerate([*shirts, GOOD])])
    query = {"slot": "person", "find": "ティーシャツ", "replace": "Ｔシャツ"}
    text, form = preview(reviewer, "admin:replace", **query)
    assert "Replace in 3 captions" in text
    assert "<ins>T" in text
    assert [caption.phrases for caption in lab.captions()] == [*shirts, GOOD]

    reviewer.post("admin:replace", form, **query)
    run_jobs()
    assert lab.captions()[1].sentence == "ティーシャツ売り場で黒いTシャツの男性が立っている"
    reviewer.decide("approve", *lab.captions())
    reviewer.post("admin:history", {"decision": Decision.objects.get(kind="replace").pk})
    run_jobs()
    assert [(each.phrases, each.status) for each in lab.captions()] == [
        *((phrases, "pending") for phrases in shirts),
        (GOOD, "approved"),
    ]


@pytest.mark.parametrize(
    ("find", "replace", "places"),
    [
        ("ソファ", "ソファー", ["ソファーの上", "ソファーの上"]),
        ("上", "上で", ["ソファの上", "ソファーの上"]),
    ],
)
def test_a_replacement_spoils_nothing(lab, reviewer, find, replace, places):
    lab.imported([(0, GOOD._replace(place=place), "") for place in ("ソファの上", "ソファーの上")])
    query = {"slot": "place", "find": find, "replace": replace}
    reviewer.post("admin:replace", preview(reviewer, "admin:replace", **query)[1], **query)
    assert [caption.place for caption in lab.captions()] == places


def test_spelling_variants_lead_to_a_replacement(lab, reviewer):
    lab.imported([(0, GOOD._replace(person=person), "") for person in ("子供", "子供", "小さい子ども")])
    assert "Computing" in reviewer.page("admin:spellings")
    run_jobs()
    page = reviewer.page("admin:spellings")
    assert lab.url("admin:replace", slot="person", find="子ども", replace="子供").split("?")[
        1
    ] in page.replace("&amp;", "&")
    assert "Computing" not in page
