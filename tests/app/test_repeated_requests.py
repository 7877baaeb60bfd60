"""Each state-changing route, sent twice and once more as if no response had arrived, has one effect."""

import copy
import re
from dataclasses import dataclass, field
from typing import Any

from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import QuerySet

from annotation import models
from annotation.models import Assignment, Campaign, Caption, Credential, Decision, Membership, Transfer, User
from annotation.services import accounts
from tests.app.test_access_matrix import API, EXPECTED, WORK, undone
from tests.app.transferring import table
from tests.app.visitors import PASSWORD, Visitor, act, stranger
from tests.support.furnished import ADMIN
from tests.support.html_forms import read_form
from tests.support.lab import GOOD, run_jobs
from tests.support.routes import fill

ASSIGNMENT = "/api/v1/assignments/<assignment_id>"
# POST routes that store nothing, which the test checks too.
READ_ONLY_ROUTES = {"/language/", f"{API}/check"}


@dataclass
class Case:
    """`sender` presses `button` on the page at `path`, or without one sends `data` as a script does.

    The expected effect is that the number of `rows` changes by `row_change`.
    """

    sender: Any
    button: str | None
    rows: QuerySet
    row_change: int = 1
    data: dict = field(default_factory=dict)
    path: str = ""


def list_account_cases(lab):
    """Each case's function prepares its state, which is rolled back afterwards."""

    def sign_in():
        accounts.set_password(lab.worker.user, PASSWORD)
        return Case(None, "Sign in", Session.objects, data={"username": "worker", "password": PASSWORD})

    new_password = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    with_password = User.objects.filter(password__startswith="md5")
    yield "/sign-in/", sign_in
    yield "/sign-in/link/<secret>", lambda: Case(None, "Sign in", Session.objects)
    yield "/sign-out/", lambda: Case(lab.worker, "Sign out", Session.objects, -1, path="/password/")
    yield "/password/", lambda: Case(lab.worker, "Save", with_password, data=new_password)
    sign_up = {"name": "joiner", "password": PASSWORD}
    yield "/join/<secret>", lambda: Case(None, "Make my account", User.objects, data=sign_up)
    yield "/crowd/<secret>", lambda: Case(None, "Start", models.Batch.objects)
    yield "/new-campaign/", lambda: Case(lab.owner, "Create", Campaign.objects, data={"name": "second"})
    yield "/language/", lambda: Case(lab.worker, "日本語", User.objects, 0, path="/password/")


def list_worker_cases(lab):
    worker, phrases = lab.worker, GOOD._asdict()

    def agree():
        return Case(lab.person("beginner"), "I agree", models.Consent.objects)

    def answer_question():
        path = worker.post("practice", {}).request["PATH_INFO"]
        answered = models.PracticeQuestion.objects.exclude(score=None)
        return Case(worker, "See the model answer", answered, data=phrases, path=path)

    def finish_batch():
        guest = Visitor(lab, lab.values["/crowd/<secret>"])
        guest.post("consent", {"version": 1})
        act(lab.owner, guest.member, "waive")
        Membership.objects.filter(pk=guest.member.pk).update(batch_left=2)
        guest.write()
        lab.owner.post("admin:settings", {"state": "paused"})
        finished = models.Batch.objects.exclude(finished_at=None)
        return Case(guest, "Finish my batch", finished, path=lab.url("work"))

    def amend():
        version = Caption.objects.get(pk=lab.values["caption_id"]).version
        return Case(worker, None, models.Revision.objects, data=phrases | {"version": version})

    read_changes = Membership.objects.filter(guidelines_seen=2)
    yield f"{WORK}/write/consent/", agree
    yield f"{WORK}/write/changes/", lambda: Case(worker, "I have read", read_changes)
    yield f"{WORK}/write/practice/", lambda: Case(worker, "Practise", models.PracticeRound.objects)
    yield f"{WORK}/write/practice/<question_id>/", answer_question
    yield f"{WORK}/write/batch/", finish_batch
    yield f"{API}/claim", lambda: Case(lab.manager, None, Assignment.objects, 2)
    yield f"{API}/check", lambda: Case(worker, None, Caption.objects, 0, phrases)
    yield f"{API}/captions/<caption_id>/amend", amend
    yield f"{ASSIGNMENT}/submit", lambda: Case(worker, None, Caption.objects, data=phrases)
    yield f"{ASSIGNMENT}/skip", lambda: Case(worker, None, Assignment.objects.filter(state="skipped"))
    yield f"{ASSIGNMENT}/report", lambda: Case(worker, None, models.Report.objects, data={"cause": "broken"})


def list_review_cases(lab):
    reviewer, decisions = lab.reviewer, Decision.objects

    def approve():
        seen = Caption.objects.filter(pk=lab.values["caption_id"]).values("id", "version")
        return Case(reviewer, None, decisions, data={"kind": "approve", "captions": list(seen)})

    def undo():
        decision = reviewer.decide("approve", Caption.objects.get(pk=lab.values["caption_id"])).json()
        return Case(
            reviewer, None, decisions, path=f"/api/v1/campaigns/default/decisions/{decision['id']}/undo"
        )

    def draw_sample():
        lab.owner.post("admin:audit", read_form(lab.owner.page("admin:audit"), "Close without")[1])
        return Case(reviewer, "Draw", models.Audit.objects, data={"sample_size": 1})

    replace_path = lab.url("admin:replace", slot="person", find="女性", replace="男性")
    closed_audits = models.Audit.objects.exclude(closed_at=None)
    yield f"{API}/clips/<clip_number>/decisions", approve
    yield f"{API}/decisions/<decision_id>/undo", undo
    yield f"{ADMIN}/captions/decide/", lambda: Case(reviewer, "Approve", decisions)
    yield f"{ADMIN}/replace/", lambda: Case(reviewer, "Replace in", decisions, path=replace_path)
    yield f"{ADMIN}/history/", lambda: Case(reviewer, "Undo", decisions)
    yield f"{ADMIN}/audit/", draw_sample
    yield f"{ADMIN}/audit/", lambda: Case(lab.owner, "Close without", closed_audits)
    yield f"{ADMIN}/review/next/", lambda: Case(reviewer, None, models.ReviewLease.objects, 2)


def list_manager_cases(lab):
    log, transfers = models.LogEntry.objects, Transfer.objects
    captions_file = table("more.csv", "clip,place,person,action\nsecret-001,屋外,人,歩いている\n")

    def press(button, rows, row_change=1, **data):
        return lambda: Case(lab.owner, button, rows, row_change, data)

    def upload_file():
        path = lab.manager.post("admin:imports", {}).json()["files"]
        data = {"path": "a.mp4", "file": SimpleUploadedFile("video", b"bytes")}
        return Case(lab.manager, None, models.Upload.objects, data=data, path=path)

    def remove_transfer():
        return Case(lab.manager, "Delete", transfers, -1, path=lab.url("admin:releases"))

    def withdraw_directory():
        return Case(
            lab.owner, "Withdraw", models.AllowedFolder.objects, -1, path=lab.url("admin:import-folder")
        )

    def import_again():
        options = {"captions": table("bad.csv", "clip,place,person,action\nunknown,屋外,人,歩いている\n")}
        lab.manager.post("admin:import-captions", options)
        run_jobs()
        path = lab.url("admin:import-again", transfers.latest("pk").pk)
        return Case(lab.manager, "Import", transfers.filter(state="failed"), -1, {"create_clips": "on"}, path)

    codes = lab.guest.code
    yield f"{ADMIN}/settings/", press("Save", log, rate=12)
    yield f"{ADMIN}/settings/", press("Pause", log)
    yield f"{ADMIN}/rules/", press("Save", log, **{"banned-word-words": "禁句"})
    yield f"{ADMIN}/guidelines/", press("Save", models.PastGuidelines.objects, text="色を書く。")
    yield f"{ADMIN}/practice/", press("Save", log, pass_mark=50)
    yield f"{ADMIN}/practice/clips/<clip_number>/", press("Add this answer", log, **GOOD._asdict())
    yield f"{ADMIN}/statements/", press("Close the period", models.Period.objects)
    yield f"{ADMIN}/releases/", press("Make a release", transfers)
    yield f"{ADMIN}/crowd/", press("Make a link", models.CrowdLink.objects, platform="crowdworks")
    yield f"{ADMIN}/crowd/codes/", press("Check codes", log.filter(event="codes-checked"), codes=codes)
    yield f"{ADMIN}/people/consent/", press("Save", models.ConsentText.objects, text="公開します。")
    yield f"{ADMIN}/people/invitations/", press("Make a link", models.Invitation.objects)
    yield f"{ADMIN}/people/accounts/", press("Make the accounts", User.objects, 2, names="ichiro\njiro")
    yield f"{ADMIN}/people/<member_id>/", press("Reset the password", Credential.objects.filter(kind="link"))
    yield f"{ADMIN}/people/<member_id>/", press("Issue a token", Credential.objects.filter(kind="token"))
    yield f"{ADMIN}/people/<member_id>/", press("Suspend", log.filter(event="suspended"))
    yield f"{ADMIN}/people/<member_id>/erase/", press("Erase", log.filter(event="erased"))
    yield f"{ADMIN}/imports/", press("Upload and import", transfers)
    yield f"{ADMIN}/imports/folder/", press("Import", transfers)
    yield f"{ADMIN}/imports/folder/allow/", withdraw_directory
    yield f"{ADMIN}/imports/captions/", press("Import", transfers, captions=captions_file)
    yield f"{ADMIN}/imports/captions/<transfer_id>/", import_again
    yield f"{ADMIN}/transfers/<transfer_id>/", remove_transfer
    yield f"{ADMIN}/transfers/<transfer_id>/files/", upload_file


def dump_database():
    return {model: list(model._base_manager.order_by("pk").values_list()) for model in apps.get_models()}


def prepare_request(client, route, path, case):
    """Return a function that sends the case's request, byte for byte the same each time."""
    if case.button:
        action, data = read_form(client.get(path, follow=True).text, case.button)
        path, data, options = action or path, data | case.data, {}
    else:
        data, options = case.data, {"content_type": "application/json"} if route.startswith("/api/") else {}
        token = read_form(client.get("/password/").text, "Sign out")[1]["csrfmiddlewaretoken"][0]
        options["headers"] = {"X-CSRFToken": token, "Idempotency-Key": "key-1"}

    def send_request():
        for value in data.values():
            if isinstance(value, SimpleUploadedFile):
                value.seek(0)
        return client.post(path, data, **options)

    return path, send_request


def check_case(lab, route, case):
    client = stranger(enforce_csrf_checks=True)
    if case.sender:
        client.cookies = copy.deepcopy(case.sender.client.cookies)
    path, send_request = prepare_request(client, route, case.path or fill(route, lab.values), case)
    assert re.fullmatch(re.sub(r"<\w+>", "[^/]+", route), path.partition("?")[0])
    initial_cookies, initial_count, initial_dump = (
        copy.deepcopy(client.cookies),
        case.rows.count(),
        dump_database(),
    )

    first = send_request()
    assert first.status_code in (200, 201, 204, 302)
    assert case.rows.count() - initial_count == case.row_change
    first_cookies, first_dump = client.cookies.output(), dump_database()
    assert (first_dump == initial_dump) == (route in READ_ONLY_ROUTES)

    second = send_request()
    client.cookies = initial_cookies  # as in a browser that received neither response
    third = send_request()
    assert dump_database() == first_dump
    for repeat in (second, third):
        assert (repeat.status_code, repeat.content) == (first.status_code, first.content)
        assert repeat.get("Location") == first.get("Location")
    assert route in READ_ONLY_ROUTES or client.cookies.output() == first_cookies
    if case.button and first.status_code == 302:
        page = client.get(third["Location"], follow=True)
        assert page.status_code == 200
        assert not re.findall('notice error" role="status">(.*)</p>', page.text)


def test_every_state_changing_route_has_one_effect_when_repeated(furnish, subtests):
    lab = furnish()
    groups = (list_account_cases, list_worker_cases, list_review_cases, list_manager_cases)
    cases = [case for list_cases in groups for case in list_cases(lab)]
    post_routes = {route for route, (_, methods) in EXPECTED.items() if "POST" in methods}
    assert {route for route, _ in cases} == post_routes, "Each POST route needs a stated expectation"
    for route, create_case in cases:
        with subtests.test(route), undone(lab.owner.client):
            check_case(lab, route, create_case())
