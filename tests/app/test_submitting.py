import pytest

from annotation.models import Caption
from pipeline.text.template import Phrases
from tests.support.lab import GOOD, Lab, let_leases_lapse, run_jobs


def test_a_caption_is_stored_normalised_and_its_revision_as_typed(worker):
    typed = Phrases(" 台所　", "Ｔシャツの 男性", "ﾊﾟﾝを切っている。")
    caption = worker.write(typed)
    assert caption.phrases == ("台所", "Tシャツの男性", "パンを切っている")
    assert caption.revisions.get().phrases == typed
    run_jobs()
    assert Caption.objects.get().sentence == "台所でTシャツの男性がパンを切っている"


def test_a_repeat_gets_200_and_other_text_409(worker):
    assignment = worker.claim()[0]
    first, repeat = worker.submit(assignment), worker.submit(assignment)
    assert (first.status_code, repeat.status_code) == (201, 200)
    assert repeat.json() == first.json()
    assert worker.submit(assignment, GOOD._replace(place="庭")).status_code == 409
    assert Caption.objects.get().phrases == GOOD


def test_a_repeat_is_recognised_after_a_correction(worker, reviewer):
    assignment = worker.claim()[0]
    reviewer.decide("correct", worker.write(), **GOOD._replace(place="庭")._asdict())
    assert worker.submit(assignment).status_code == 200
    assert Caption.objects.get().place == "庭"


@pytest.mark.parametrize(
    ("slot", "phrase"),
    [
        ("place", ""),
        ("place", "部屋で"),
        ("place", "走っている"),
        ("person", "男性が"),
        ("person", "不明"),
        ("action", "読書"),
        ("action", "わからない"),
        ("action", "歩いて" * 5000 + "いる"),
    ],
    ids=lambda value: value[:8],
)
def test_an_error_gets_422_and_keeps_the_lease(worker, slot, phrase):
    held = worker.claim()
    reply = worker.submit(held[0], GOOD._replace(**{slot: phrase}))
    assert reply.status_code == 422
    assert [(each["slot"], each["level"]) for each in reply.json()["findings"]] == [(slot, "error")]
    assert not Caption.objects.exists()
    assert worker.claim() == held


def test_a_non_answer_is_offered_the_fallbacks_in_japanese_by_default(worker):
    worker.client.defaults.pop("HTTP_ACCEPT_LANGUAGE")
    (finding,) = worker.submit(worker.claim()[0], GOOD._replace(place="不明")).json()["findings"]
    assert all(word in finding["message"] for word in ("部屋", "屋内", "屋外", "ください"))


def test_a_warning_passes_unless_the_page_has_yet_to_show_it(worker):
    opinion = GOOD._replace(person="かわいい女性")
    first, second = worker.claim()
    assert worker.submit(first, opinion).status_code == 201
    (finding,) = worker.submit(second, opinion, seen_warnings=[]).json()["findings"]
    assert (finding["level"], finding["found"]) == ("warning", "かわいい")
    assert worker.submit(second, opinion, seen_warnings=[f"person:{finding['rule']}"]).status_code == 201


@pytest.mark.parametrize("body", [[], {"place": ["台所"]}, {"place": "台\0所"}, {"place": None}])
def test_a_malformed_body_gets_400(worker, body):
    path = f"/api/v1/assignments/{worker.claim()[0]}/submit"
    assert worker.client.post(path, body, content_type="application/json").status_code == 400


@pytest.mark.parametrize(("other_skips", "status"), [(True, "pending"), (False, "surplus")])
def test_a_late_caption_takes_a_free_slot_or_is_surplus(db, other_skips, status):
    lab = Lab(clips=1, captions_per_clip=1)
    slow, other = lab.person("slow"), lab.person("other")
    (late,) = slow.claim()
    let_leases_lapse()
    (taken,) = other.claim()
    if other_skips:
        other.api(f"assignments/{taken}/skip")
    assert [slow.submit(late).status_code for _ in range(2)] == [201, 200]
    assert Caption.objects.get().status == status
    lab.check_slots()


def test_a_second_answer_after_an_import_is_surplus(db):
    lab = Lab(clips=1)
    worker = lab.person("worker")
    (held,) = worker.claim()
    lab.imported([(0, ("部屋", "人", "座っている"), "worker")])
    assert worker.submit(held).status_code == 201
    assert [caption.status for caption in lab.captions()] == ["pending", "surplus"]
    lab.check_slots()
