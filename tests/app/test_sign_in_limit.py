from datetime import timedelta

from axes.models import AccessAttempt
from django.db.models import F

from annotation.services import accounts
from tests.app.visitors import PASSWORD, stranger


def sign_in(name, password=PASSWORD, address="127.0.0.1"):
    return (
        stranger(REMOTE_ADDR=address).post("/sign-in/", {"username": name, "password": password}).status_code
    )


def test_guessing_locks_one_name_at_one_address_for_a_while(settings, worker, reviewer):
    for person in (worker, reviewer):
        accounts.set_password(person.user, PASSWORD)
    for attempt in range(settings.AXES_FAILURE_LIMIT):
        sign_in(("worker", "ｗｏｒｋｅｒ")[attempt % 2], "a guess")
    assert sign_in("worker") == 429
    assert sign_in("reviewer") == 302
    assert sign_in("worker", address="127.0.0.2") == 302
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=11))
    assert sign_in("worker") == 302


def test_pages_allow_no_script_but_our_own_and_no_cache(worker):
    for response in (worker.get("work"), stranger().get("/sign-in/"), worker.get("admin:people")):
        assert response["Content-Security-Policy"].startswith("default-src 'self';")
        assert "unsafe" not in response["Content-Security-Policy"]
        assert "no-store" in response["Cache-Control"]
