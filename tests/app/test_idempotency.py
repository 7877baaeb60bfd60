"""What is replayed to whom, and what the stored responses reveal."""

import copy
import re
from datetime import timedelta

import pytest
from django.core import serializers
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from annotation.models import Assignment, Caption, Credential, Decision, EncryptedRecord, Invitation
from annotation.services import accounts
from tests.app.visitors import links_in, stranger
from tests.support.html_forms import read_form
from tests.support.lab import GOOD


def make_accounts(manager):
    path = manager.lab.url("admin:accounts")
    data = read_form(manager.client.get(path).text, "Make the accounts")[1] | {"names": "ichiro"}
    return path, data, manager.client.post(path, data)["Location"]


def test_a_result_survives_a_reload_and_a_language_switch_but_is_not_readable_in_the_database(manager):
    _, _, result_url = make_accounts(manager)
    (link,) = links_in(manager.client.get(result_url), "sign-in")
    action, data = read_form(manager.client.get(result_url).text, "日本語")
    page = manager.client.post(action, data, follow=True)
    assert '<html lang="ja">' in page.text
    assert links_in(page, "sign-in") == [link]

    stored = serializers.serialize("json", EncryptedRecord.objects.all())
    assert EncryptedRecord.objects.count() == 2
    for secret in ("ichiro", link.rpartition("/")[2], result_url.rpartition("=")[2]):
        assert secret not in stored


def test_a_result_is_shown_only_to_its_user_and_only_for_a_day(lab, manager):
    path, data, result_url = make_accounts(manager)
    colleague = lab.person("colleague", "manager")
    assert not links_in(colleague.client.get(result_url), "sign-in")
    for client in (colleague.client, stranger()):
        assert client.post(path, data).status_code == 403

    EncryptedRecord.objects.update(expires_at=F("expires_at") - timedelta(days=1))
    page = manager.client.get(result_url)
    assert not links_in(page, "sign-in")
    assert "A result is shown for 24 hours" in page.text
    manager.client.post(lab.url("admin:invitations"), read_form(manager.page("admin:invitations"), "Make")[1])
    assert EncryptedRecord.objects.count() == 1


def test_a_form_from_a_new_page_or_with_other_input_is_a_new_request(lab, manager):
    path = lab.url("admin:invitations")
    for _ in range(2):
        data = read_form(manager.page("admin:invitations"), "Make a link")[1]
        manager.client.post(path, data)
    manager.client.post(path, data | {"days": 1})
    assert Invitation.objects.count() == 3


def test_a_sign_in_is_not_replayed_to_another_browser_or_after_a_sign_out(worker):
    path = "/sign-in/link/" + accounts.issue(worker.user, Credential.Kind.LINK)
    browser, other_browser = stranger(enforce_csrf_checks=True), stranger(enforce_csrf_checks=True)
    data = read_form(browser.get(path).text, "Sign in")[1]
    other_browser.get(path)
    assert browser.post(path, data).status_code == 302
    browser.post(*read_form(browser.get("/password/").text, "Sign out"))
    for client in (browser, other_browser):
        assert client.post(path, data).status_code == 403
        assert client.get("/password/").status_code == 302


@pytest.mark.parametrize(
    ("failing_function", "retry_status"),
    [("annotation.api.review.validated", 201), ("annotation.api.review.Response", 409)],
)
def test_a_retry_after_a_crash_runs_only_if_nothing_was_committed(
    worker, reviewer, monkeypatch, failing_function, retry_status
):
    caption = worker.write()
    reviewer.client.raise_request_exception = False
    reviewer.client.defaults["HTTP_IDEMPOTENCY_KEY"] = "key-1"
    with monkeypatch.context() as patch:
        patch.setattr(failing_function, None)
        assert reviewer.decide("approve", caption).status_code == 500
    retry = reviewer.decide("approve", caption)
    assert retry.status_code == retry_status
    assert ("Check what was saved" in retry.text) == (retry_status == 409)
    assert Decision.objects.count() == 1


def test_two_users_may_send_the_same_idempotency_key(lab):
    for name in ("first", "second"):
        token = accounts.issue(lab.person(name).user, Credential.Kind.TOKEN)
        headers = {"Authorization": f"Token {token}", "Idempotency-Key": "1"}
        reply = stranger().post("/api/v1/campaigns/default/claim", headers=headers).json()
        assert Assignment.objects.get(pk=reply["assignments"][0]["id"]).worker.name == name


def test_a_page_of_another_user_cannot_act_as_the_one_now_signed_in(lab, worker):
    page_user = re.search(r'data-user="(\d+)"', worker.page("work"))[1]
    worker.client.cookies = copy.deepcopy(lab.person("second").client.cookies)
    response = worker.client.post("/api/v1/campaigns/default/claim", headers={"Dokodare-User": page_user})
    assert (response.status_code, response.json()["trouble"]) == (401, "other-user")
    assert "Somebody else has signed in" in response.json()["detail"]
    assert not Assignment.objects.filter(worker__name="second").exists()


def test_a_late_repeat_is_not_the_answer_to_a_rejection(lab, worker, reviewer):
    rejected, *_ = (worker.write() for _ in lab.clips)
    reviewer.decide("reject", rejected, reason="違う")
    (lease,) = worker.api("campaigns/default/claim").json()["assignments"]
    assert worker.submit(lease["id"], previous_captions=0).status_code == 200
    assert worker.submit(lease["id"], GOOD._replace(place="居間"), previous_captions=0).status_code == 409
    assert Caption.objects.filter(clip=rejected.clip).count() == 1
    assert worker.submit(lease["id"], previous_captions=lease["previous_captions"]).status_code == 201


def test_the_middleware_adds_no_query_to_a_submit(lab, settings):
    query_counts = []
    for middleware in (
        settings.MIDDLEWARE,
        [name for name in settings.MIDDLEWARE if "Idempotency" not in name],
    ):
        settings.MIDDLEWARE = middleware
        worker = lab.person(f"worker{len(middleware)}")
        worker.client.defaults["HTTP_DOKODARE_USER"] = str(worker.user.pk)
        worker.write()
        assignment_id = worker.claim()[0]
        with CaptureQueriesContext(connection) as queries:
            assert worker.submit(assignment_id).status_code == 201
        query_counts.append(len(queries))
    assert query_counts[0] == query_counts[1]
