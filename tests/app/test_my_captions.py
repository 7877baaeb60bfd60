from annotation.models import Caption
from tests.support.lab import GOOD


def amend(person, caption, **changes):
    body = GOOD._replace(**changes)._asdict() | {"version": caption.version}
    return person.api(f"campaigns/default/captions/{caption.pk}/amend", body).status_code


def test_a_worker_sees_corrections_and_reasons(worker, reviewer):
    reviewer.decide("correct", worker.write(), **GOOD._replace(place="庭")._asdict())
    reviewer.decide("reject", worker.write(), reason="別の動画の説明です")
    worker.write(GOOD._replace(place="廊下"))
    page = worker.page("my-captions", feedback=1)
    assert "<del>台所</del><ins>庭</ins>" in page
    assert "別の動画の説明です" in page
    assert "廊下" not in page
    assert "廊下" in worker.page("my-captions")


def test_an_amendment_is_the_workers_own_text_and_no_correction(lab, worker, reviewer):
    caption = worker.write()
    assert amend(worker, caption, place="庭で") == 422
    assert amend(lab.person("other"), caption, place="庭") == 404
    assert [amend(worker, caption, place="庭") for _ in range(2)] == [204, 204]
    assert (Caption.objects.get().place, caption.revisions.count()) == ("庭", 2)
    assert "<del>" not in worker.page("my-captions")
    assert reviewer.decide("approve", caption).status_code == 409


def test_a_reviewed_caption_cannot_be_amended(worker, reviewer):
    reviewer.decide("approve", worker.write())
    assert amend(worker, Caption.objects.get(), place="庭") == 409
    assert "data-amend" not in worker.page("my-captions")
