from annotation.models import Campaign
from tests.app.forms import read_form


def revise(manager, text, *examples, baseline=""):
    data = {"text": text, "baseline": baseline}
    data |= {
        "form-TOTAL_FORMS": len(examples) + 1,
        "form-INITIAL_FORMS": 0,
        f"form-{len(examples)}-kind": "good",
    }
    for number, example in enumerate(examples):
        data |= {
            f"form-{number}-{key}": value
            for key, value in zip(("kind", "sentence", "why"), example, strict=True)
        }
    return manager.post("admin:guidelines", data)


def test_a_worker_sees_what_changed_once(lab, manager, worker):
    revise(manager, "服の色を書きます。\r\n年齢は書きません。")
    assert "服の色を書きます。" in worker.page("work")
    revise(
        manager, "服の形を書きます。\r\n年齢は書きません。", ("bad", "部屋で人が何かしている", "<b>あいまい")
    )
    assert worker.api("campaigns/default/claim").json()["new_guidelines"]

    changes = worker.client.get(lab.url("work"), follow=True).text
    assert "<p>服の<del>色</del><ins>形</ins>を書きます。</p><p>年齢は書きません。</p>" in changes
    assert "<ins>✕ 部屋で人が何かしている &lt;b&gt;あいまい</ins>" in changes
    worker.post("guideline-changes", {"version": 3})
    assert "部屋で人が何かしている" in worker.page("work")
    assert "new_guidelines" not in worker.api("campaigns/default/claim").json()


def test_a_caption_records_the_version_that_its_worker_was_shown(lab, manager, worker):
    worker.page("work")
    revise(manager, "色を書きます。")
    assert worker.write().guidelines_version == 1
    worker.post("guideline-changes", {"version": 2})
    assert worker.write().guidelines_version == 2
    assert lab.person("script").write().guidelines_version == 2


def test_saving_without_a_change_makes_no_version(manager):
    for _ in range(2):
        page = revise(manager, "一行目\r\n二行目", ("good", "台所で女性が野菜を切っている", "")).text
    assert 'value="台所で女性が野菜を切っている"' in page
    assert Campaign.objects.values_list("guidelines", "guidelines_version").get() == ("一行目\n二行目", 2)


def test_the_second_of_two_editors_is_told_and_keeps_their_text(manager):
    baseline = read_form(manager.page("admin:guidelines"), "text")["baseline"]
    revise(manager, "先の変更", baseline=baseline)
    page = revise(manager, "あとの変更", baseline=baseline).text
    assert "while you were editing" in page
    assert "あとの変更</textarea>" in page
    assert Campaign.objects.get().guidelines == "先の変更"
    manager.post("admin:guidelines", read_form(page, "text"))
    assert Campaign.objects.values_list("guidelines", "guidelines_version").get() == ("あとの変更", 3)
