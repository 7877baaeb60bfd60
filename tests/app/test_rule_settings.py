from pipeline.checks import RULES
from tests.support.lab import GOOD, Lab, run_jobs

LEVELS = {f"{rule.id}-level": rule.level for rule in RULES.values()}


def test_levels_and_words_apply_to_new_captions_and_to_existing_ones(lab, worker, manager):
    worker.write()
    worker.write(GOOD._replace(place="きれいな庭"))
    run_jobs()
    assert [caption.rules.split() for caption in lab.captions()] == [[], ["opinion"]]

    changes = {"opinion-level": "error", "opinion-words": "赤い、 青い", "opinion-allowed": "きれい"}
    page = manager.post("admin:rules", LEVELS | changes).text
    assert "Captions still to be checked again: 2" in page
    assert "赤い、青い" in page
    assert worker.submit(worker.claim()[0]).status_code == 422
    run_jobs()
    assert [caption.rules.split() for caption in lab.captions()] == [["opinion"], ["opinion"]]
    assert "checked again:" not in manager.page("admin:rules")
    assert (
        worker.submit(worker.claim()[0], ("きれいな庭", "人", "歩いている"), seen_warnings=[]).status_code
        == 201
    )


def test_settings_stay_in_their_campaign_and_an_empty_phrase_is_always_an_error(worker, manager):
    manager.post("admin:rules", dict.fromkeys(LEVELS, "off"))
    assert worker.submit(worker.claim()[0], GOOD._replace(place="")).status_code == 422
    assert worker.submit(worker.claim()[0], GOOD._replace(action="読書")).status_code == 201
    elsewhere = Lab(slug="other").person("elsewhere")
    assert elsewhere.submit(elsewhere.claim()[0], GOOD._replace(action="読書")).status_code == 422
