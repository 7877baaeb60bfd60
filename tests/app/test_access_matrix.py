"""Every route, by every method, as every kind of visitor."""

from contextlib import contextmanager

from django.db import connection, reset_queries, transaction
from django.test.utils import CaptureQueriesContext

from annotation.models import Credential, Invitation, Membership, User
from tests.app.visitors import act, stranger
from tests.support.furnished import ADMIN
from tests.support.lab import Lab
from tests.support.routes import fill, routes

METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")

OWNER = {"owner"}
MANAGERS = OWNER | {"manager"}
REVIEWERS = MANAGERS | {"reviewer"}
# The ids in the addresses are the worker's. A colleague is a worker with no part in them.
THE_WORKER = {"worker"}
MEMBERS = REVIEWERS | THE_WORKER | {"colleague", "crowd worker"}
SUSPENDED = {"suspended worker", "suspended manager"}
SIGNED_IN = MEMBERS | SUSPENDED | {"other manager"}
ANYONE = SIGNED_IN | {"stranger"}

WORK, API = "/campaigns/<slug>", "/api/v1/campaigns/<slug>"
# Who may use which routes, and by which methods.
POLICY = [
    (ANYONE, "GET", "", "/healthz /api/v1/schema/"),
    (ANYONE, "GET POST", "", "/language/ /sign-in/"),
    (ANYONE, "GET POST", "", "/sign-in/link/<secret> /join/<secret> /crowd/<secret>"),
    (SIGNED_IN, "GET", "", "/"),
    (SIGNED_IN, "GET POST", "", "/password/ /sign-out/"),
    (MEMBERS | SUSPENDED, "GET", WORK, "/mine/ /pay/"),
    (MEMBERS, "GET", WORK, "/write/"),
    (MEMBERS, "GET POST", WORK, "/write/consent/ /write/changes/ /write/practice/"),
    (MEMBERS, "POST", API, "/claim /check"),
    ({"crowd worker"}, "GET POST", WORK, "/write/batch/"),
    (THE_WORKER, "GET POST", WORK, "/write/practice/<question_id>/"),
    (THE_WORKER, "POST", "/api/v1/assignments/<assignment_id>", "/submit /skip /report"),
    (THE_WORKER, "POST", API, "/captions/<caption_id>/amend"),
    (THE_WORKER | REVIEWERS, "GET", "/api/v1/clips/<clip_number>", "/video /filmstrip"),
    (REVIEWERS | {"other manager"}, "GET", "", "/admin/"),
    (REVIEWERS, "GET", API, "/captions"),
    (REVIEWERS, "POST", API, "/clips/<clip_number>/decisions /decisions/<decision_id>/undo"),
    (REVIEWERS, "GET", ADMIN, "/review/ /review/clips/<clip_number>/ /captions/ /clips/"),
    (REVIEWERS, "GET", ADMIN, "/replace/spellings/ /statistics/"),
    (REVIEWERS, "GET POST", ADMIN, "/captions/decide/ /replace/ /audit/ /history/"),
    (REVIEWERS, "POST", ADMIN, "/review/next/"),
    (MANAGERS, "GET", ADMIN, "/dashboard/ /people/ /crowd/batches/ /log/ /transfers/<transfer_id>/download/"),
    (MANAGERS, "GET", f"{ADMIN}/statements", "/download/ /<period_id>/ /<period_id>/download/"),
    (MANAGERS, "GET POST", ADMIN, "/rules/ /statements/ /releases/ /settings/ /guidelines/"),
    (MANAGERS, "GET POST", ADMIN, "/crowd/ /crowd/codes/ /practice/ /practice/clips/<clip_number>/"),
    (MANAGERS, "GET POST", f"{ADMIN}/imports", "/ /folder/ /captions/ /captions/<transfer_id>/"),
    (MANAGERS, "GET POST", f"{ADMIN}/people", "/<member_id>/ /<member_id>/erase/"),
    (MANAGERS, "GET POST", f"{ADMIN}/people", "/invitations/ /accounts/ /consent/"),
    (MANAGERS, "POST", ADMIN, "/transfers/<transfer_id>/ /transfers/<transfer_id>/files/"),
    (OWNER, "POST", ADMIN, "/imports/folder/allow/"),
    (OWNER, "GET POST", "", "/new-campaign/"),
    (OWNER, "GET", "", "/metrics"),
]
EXPECTED = {
    start + end: (people, methods.split()) for people, methods, start, ends in POLICY for end in ends.split()
}


@contextmanager
def undone(client):
    cookies = client.cookies.copy()
    reset_queries()  # a full log would capture nothing
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.update(cookies)


def visitors(lab):
    """Each name with a client. The suspended are the same people, so that the ids are still theirs."""
    colleague = lab.person("colleague")
    act(lab.manager, colleague.member, "waive")
    # Not on to the worker's screen, which could hand them the very clip that is in the addresses.
    colleague.client.post(lab.url("consent"), {"version": 1})
    yield "stranger", stranger()
    yield "colleague", colleague.client
    yield "crowd worker", lab.guest.client
    yield "other manager", Lab(slug="other").person("rival", "manager").client
    lab.owner.client.get("/")  # which makes the owner a member of the new campaign
    for role in ("worker", "reviewer", "manager", "owner"):
        yield role, getattr(lab, role).client
    for role in ("worker", "manager"):
        act(lab.owner, getattr(lab, role).member, "suspend")
        yield f"suspended {role}", getattr(lab, role).client


def is_refusal(response):
    asks_to_sign_in = response.status_code == 302 and response.url.startswith("/sign-in/?next=")
    return asks_to_sign_in or response.status_code in (401, 403, 404, 405)


def test_every_route_has_a_stated_expectation():
    assert sorted(routes()) == sorted(EXPECTED)


def test_each_route_opens_to_exactly_the_stated_people_and_a_refusal_changes_nothing(furnish):
    lab, wrong = furnish(), []
    for name, client in visitors(lab):
        for route, (people, methods) in EXPECTED.items():
            for method in METHODS:
                with undone(client), CaptureQueriesContext(connection) as queries:
                    response = client.generic(method, fill(route, lab.values))
                    writes = any(each["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for each in queries)
                if name in people and method in methods:
                    is_right = not is_refusal(response)
                elif name in people:
                    is_right = not writes or method == "HEAD"
                else:
                    # The API tells anyone who is signed in what its schema says about a route.
                    describes = method == "OPTIONS" and route.startswith("/api/") and name in SIGNED_IN
                    is_right = (is_refusal(response) or describes) and not writes
                if not is_right or response.status_code >= 500:
                    wrong.append(f"{name}: {method} {route} gave {response.status_code}")
    assert not wrong, "\n".join(wrong)


def rights():
    """Whatever makes somebody a reviewer, a manager or the owner, or would let them in as one."""
    members = Membership.objects.filter(standing="active")
    return {
        *members.exclude(role="worker").values_list("user", "campaign", "role"),
        *User.objects.filter(is_superuser=True).values_list("pk"),
        *Invitation.objects.filter(role="manager").values_list("pk", "role"),
        *Credential.objects.filter(user__is_superuser=True).values_list("digest"),
        *members.filter(user__username__in=["worker", "manager"]).values_list("user", "standing"),
    }


def test_no_role_can_raise_its_own_rights(furnish):
    lab = furnish()
    wishes = {"role": "manager", "is_superuser": "on", "is_staff": "on", "standing": "active"}
    wishes |= {"most_uses": 1, "days": 1, "names": "accomplice", "name": "mine", "captions_per_clip": 5}
    targets = list(lab.campaign.members.values_list("pk", flat=True))
    for name, client in visitors(lab):
        before = rights()
        if name == "owner":
            continue
        posts = [(fill(route, lab.values), wishes) for route in EXPECTED]
        for action in ("role", "reinstate", "reset", "token"):
            posts += [(lab.url("admin:person", pk), wishes | {"action": action}) for pk in targets]
        for path, data in posts:
            with undone(client):
                client.post(path, data)
                assert rights() <= before, (name, path, data)
    with undone(lab.owner.client):
        lab.owner.post("admin:invitations", wishes)
        assert rights() > before, "the owner can, and this test would have seen it"


def test_nothing_that_a_worker_can_open_has_a_label_or_another_persons_text(furnish):
    lab = furnish(text="ひみつ")
    lab.manager.post("admin:consent", {"text": ""})
    lab.manager.post("admin:practice", {"size": 0})
    other = lab.person("colleague")
    other.write(("玄関", "青い帽子の男性", "靴を履いている"))
    seen = ""
    for route, (people, methods) in EXPECTED.items():
        for method in methods if "worker" in people else ():
            with undone(lab.worker.client):
                response = lab.worker.client.generic(method, fill(route, lab.values))
                seen += response.getvalue().decode(errors="replace") + str(response.headers)
    assert lab.phrases.action in seen
    for secret in ("secret-0", "ひみつ/", "青い帽子", "colleague"):
        assert secret not in seen
