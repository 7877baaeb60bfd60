import pytest

from annotation.models import Assignment, Caption, Clip, PracticeQuestion
from annotation.services.records import read_records
from pipeline.practice import score
from pipeline.text.template import Phrases
from tests.app.visitors import act
from tests.support.lab import GOOD

MODEL = Phrases("白い壁の台所", "エプロンをつけた男性", "包丁で野菜を切っている")
PARAPHRASE = Phrases("キッチン", "エプロン姿の男の人", "野菜を包丁で刻んでいる")
UNRELATED = Phrases("広い公園", "小さな女の子", "ボールを蹴っている")


def set_up(lab, manager, clips=1, pass_mark=""):
    for clip in lab.clips[:clips]:
        manager.post("admin:model-answers", MODEL._asdict(), clip.pk)
    manager.post("admin:practice", {"size": 1, "pass_mark": pass_mark})


def practise(worker, phrases):
    asked = worker.post("practice", {})
    assert MODEL.action not in asked.text
    return worker.client.post(asked.request["PATH_INFO"], phrases._asdict(), follow=True).text


def test_practice_comes_first_and_shows_the_model_answer_at_once(lab, manager, worker):
    set_up(lab, manager)
    assert worker.api("campaigns/default/claim").json()["obstacle"] == "practice"
    assert worker.get("work").url == lab.url("practice")
    feedback = practise(worker, UNRELATED._replace(person="かわいい女の子"))
    assert MODEL.action in feedback
    assert "<mark>かわいい</mark>" in feedback
    assert worker.claim()


def test_a_practice_clip_is_never_paid_for_or_released(lab, manager, worker):
    set_up(lab, manager)
    practise(worker, PARAPHRASE)
    assert not Caption.objects.exists()
    while worker.claim():
        worker.write()
    released = read_records(lab.campaign, ["pending"]).clips
    assert {clip.name for clip in released} == {clip.name for clip in lab.clips[1:]}
    lab.check_slots()


def test_a_clip_returns_to_the_dataset_only_if_no_round_had_it(lab, manager, worker):
    set_up(lab, manager, clips=2)
    practise(worker, PARAPHRASE)
    seen = PracticeQuestion.objects.get().practice_clip_id
    for clip in lab.clips[:2]:
        manager.post("admin:model-answers", MODEL._asdict() | {"remove": 1}, clip.pk)
    assert list(Clip.objects.exclude(state="active").values_list("pk", flat=True)) == [seen]
    assert lab.person("late").claim()
    lab.check_slots()


def test_a_clip_that_a_worker_was_given_cannot_become_practice(lab, manager, worker):
    clip = Assignment.objects.get(pk=worker.claim()[0]).clip_id
    assert "nobody has worked on" in manager.post("admin:model-answers", MODEL._asdict(), clip).text
    assert Clip.objects.get(pk=clip).state == "active"


def test_a_second_try_has_a_new_clip_and_a_third_cannot_copy(lab, manager, worker):
    set_up(lab, manager, clips=2, pass_mark=50)
    practise(worker, UNRELATED)
    question = PracticeQuestion.objects.get()
    worker.post("practice-question", MODEL._asdict(), question.pk)
    assert "Not quite yet" in worker.page("practice")
    practise(worker, UNRELATED)
    assert len(set(PracticeQuestion.objects.values_list("practice_clip"))) == 2
    assert "your own words" in practise(worker, MODEL)
    assert worker.api("campaigns/default/claim").status_code == 403
    practise(worker, PARAPHRASE)
    assert worker.claim()
    assert "Rounds by score" in manager.page("admin:practice")


def test_an_answer_with_an_error_is_not_marked(lab, manager, worker):
    set_up(lab, manager)
    assert MODEL.action not in practise(worker, GOOD._replace(place="不明"))
    assert PracticeQuestion.objects.get().score is None


def test_those_at_work_are_excused_and_a_manager_can_excuse_others(lab, manager, worker):
    lab.imported([(2, GOOD, "worker")])
    set_up(lab, manager)
    assert worker.claim()
    new = lab.person("new")
    act(manager, new.member, "waive")
    assert new.claim()


def test_nobody_opens_another_workers_question(lab, manager, worker):
    set_up(lab, manager)
    practise(worker, PARAPHRASE)
    other = lab.person("other")
    assert other.get("practice-question", PracticeQuestion.objects.get().pk).status_code == 404
    assert other.client.get(f"/api/v1/clips/{lab.clips[0].pk}/video").status_code == 404


@pytest.mark.parametrize(
    ("answer", "least", "most"),
    [
        (MODEL, 100, 100),
        (PARAPHRASE, 75, 100),
        (Phrases("明るい部屋", "背の高いおじさん", "野菜を切っている"), 75, 95),
        (UNRELATED, 0, 10),
        (Phrases("部屋", "人", "立っている"), 20, 30),
    ],
)
def test_the_score_is_fair_to_paraphrase_and_not_to_any_japanese(answer, least, most):
    assert least <= score(answer, [MODEL]) <= most
