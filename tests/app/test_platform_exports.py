"""Matching the rows of Prolific's and CrowdWorks' result files to batches."""

import pytest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.models import Batch
from tests.app.crowd_platforms import (
    PROLIFIC,
    build_crowdworks_export,
    build_prolific_export,
    fill_placeholders,
    get_verdicts,
)
from tests.app.visitors import Visitor, crowd_link, stranger


@pytest.fixture
def study(manager):
    return crowd_link(manager, **PROLIFIC, batch_size=1, batches_per_person=3)


def test_a_prolific_link_has_prolifics_parameters_and_no_other_link_does(manager, study):
    assert study.endswith(
        "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    )
    assert "?" not in crowd_link(manager)


@pytest.mark.parametrize("has_session_ids", [True, False])
@pytest.mark.parametrize("is_new_browser", [True, False])
def test_a_participants_second_batch_is_valid_once(lab, manager, study, has_session_ids, is_new_browser):
    first, second = (fill_placeholders(study, "5f1e", each * has_session_ids) for each in ("a1", "b2"))
    visitor = Visitor(lab, first)
    visitor.write()
    assert get_verdicts(manager, build_prolific_export(("a1", "5f1e"))) == ["Valid"]
    if is_new_browser:
        visitor = Visitor(lab, second)
    else:
        visitor.client.post(second)
    visitor.write()
    assert get_verdicts(manager, build_prolific_export(("a1", "5f1e"))) == ["Accepted before"]
    export = build_prolific_export(("b2", "5f1e"), ("a1", "5f1e"), ("c3", "5f1e"), ("d4", "0ddd"))
    without_batch = "Unknown" if has_session_ids else "Reused"
    assert get_verdicts(manager, export) == ["Valid", "Accepted before", without_batch, "Unknown"]
    assert get_verdicts(manager, export) == ["Accepted before"] * 2 + [without_batch, "Unknown"]


def test_a_second_study_is_matched_by_its_completion_code_where_ids_are_missing(lab, manager, study):
    other = crowd_link(manager, platform="prolific", return_url="http://127.0.0.1:9/?cc=STUDY2", batch_size=1)
    for link in (study, other):
        Visitor(lab, fill_placeholders(link, "5f1e")).write()
    export = "Participant id,Completion code\n5f1e,STUDY2"
    assert [get_verdicts(manager, export) for _ in range(2)] == [["Valid"], ["Accepted before"]]
    assert [batch.accepted_at is None for batch in Batch.objects.order_by("pk")] == [True, False]
    assert get_verdicts(manager, "5f1e\n5f1e\n5f1e").count("Valid") == 1


def test_a_restarted_submission_is_valid_under_its_new_id(lab, manager, study):
    visitor = Visitor(lab, fill_placeholders(study, "5f1e", "a1"))
    visitor.client.get(fill_placeholders(study, "5f1e", "b2"))
    visitor.write()
    assert get_verdicts(manager, build_prolific_export(("a1", "5f1e"), ("b2", "5f1e"))) == [
        "Unknown",
        "Valid",
    ]


def test_a_new_submission_past_the_limit_is_not_sent_to_the_completion_url(lab, manager):
    link = crowd_link(manager, **PROLIFIC, batch_size=1)
    visitor = Visitor(lab, fill_placeholders(link, "5f1e", "a1"))
    visitor.write()
    assert "STUDY1" in visitor.client.get(fill_placeholders(link, "5f1e", "a1"), follow=True).text
    assert "as many batches" in visitor.client.get(fill_placeholders(link, "5f1e", "b2"), follow=True).text


def test_a_link_without_parameters_asks_for_the_id(lab, manager, study):
    bare_link = study.partition("?")[0]
    assert "Your Prolific ID" in stranger().get(bare_link).text
    assert "Your Prolific ID" in stranger().get(study).text
    assert "Your Prolific ID" not in stranger().get(fill_placeholders(study, "5f1e")).text
    assert "not a Prolific ID" in Visitor(lab, bare_link, platform_id="わからない").arrival.text
    Visitor(lab, bare_link, platform_id=" ５F1E ").write()
    assert get_verdicts(manager, build_prolific_export(("a1", "5f1e"))) == ["Valid"]
    assert get_verdicts(manager, Visitor(lab, bare_link).do_batch()) == ["Valid"]


@pytest.fixture
def code(lab, manager):
    return Visitor(lab, crowd_link(manager, batch_size=1)).do_batch()


def test_a_crowdworks_file_is_accepted_before_once_its_rows_are_approved(manager, code):
    assert get_verdicts(manager, build_crowdworks_export((1, "青木", 70, code))) == ["Valid"]
    later = build_crowdworks_export(
        (2, "馬場", 71, code), (1, "あおき", 70, code), approved_at="2027/1/8 9:30"
    )
    assert get_verdicts(manager, later) == ["Reused", "Accepted before"]
    assert get_verdicts(manager, later.splitlines()[2]) == ["Accepted before"]
    assert get_verdicts(manager, build_crowdworks_export((3, "青木", 70, code))) == ["Reused"]


def test_a_row_that_the_previous_version_accepted_is_recognised(manager, code):
    stored = salted_hmac("submission", "1 青木 https://crowdworks.jp/public/employees/70", algorithm="sha256")
    Batch.objects.update(accepted_at=timezone.now(), accepted_from=stored.hexdigest())
    export = build_crowdworks_export(
        (2, "馬場", 71, code), (1, "青木", 70, code), approved_at="2027-01-08 09:30"
    )
    assert get_verdicts(manager, export) == ["Reused", "Accepted before"]
