"""One stack of nginx, gunicorn, Celery, PostgreSQL and Redis, whose parts are taken away in turn."""

import json
import signal
import time
from pathlib import Path

import pytest
import redis
import requests

from tests.support.large_bodies import check_body_limits
from tests.support.processes import wait_until
from tests.support.stack import running_stack
from tests.support.team import Team, enrol

SWEEP_SECONDS = 1
METRICS_TOKEN = "for-the-scraper-0123456789"

STATISTICS = """
from annotation.services import jobs, summaries
Caption.objects.update(status="approved")
Campaign.objects.update(edition=Caption.objects.count())
summaries.latest(Campaign.objects.get(), jobs.STATISTICS)
"""


@pytest.fixture(scope="module")
def stack():
    variables = {"DOKODARE_METRICS_TOKEN": METRICS_TOKEN, "DOKODARE_TRUSTED_PROXY": "127.0.0.2"}
    with running_stack(variables, DOKODARE_JOB_LEASE_SECONDS=str(3 * SWEEP_SECONDS)) as running:
        running.team = Team(running.url, enrol(running, workers=3, clips=1000))
        yield running


def write(stack, captions=3):
    with stack.team.working():
        stack.team.wait_for_more(captions)
    assert not stack.team.failed_attempts


def jobs_left(stack):
    text = requests.get(f"{stack.url}/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"}).text
    counts = [float(line.split()[-1]) for line in text.splitlines() if line.startswith("dokodare_jobs{")]
    assert counts
    return sum(counts)


def wait_for_sentences(stack):
    wait_until(lambda: not jobs_left(stack), seconds=120)
    rows = stack.python(
        "print(json.dumps([[*each.phrases, each.sentence] for each in Caption.objects.all()]))"
    )
    assert len(rows) == len(stack.team.acknowledged)
    assert all(sentence == f"{place}で{person}が{action}" for place, person, action, sentence in rows)


def broker(stack):
    return redis.Redis("127.0.0.1", stack.redis_port, password=(stack.folder / "secrets/redis").read_text())


def test_every_health_check_passes(stack):
    for container in stack.containers.values():
        if container.health_check:
            container.wait_until_healthy()
    assert "ok     broker      Redis, beat and Celery workers: 2" in stack.attempt("doctor").stdout


def test_a_celery_worker_builds_sentences_and_statistics_while_the_video_queue_stands_still(stack):
    stack.containers["video-worker"].signal(signal.SIGSTOP)
    try:
        write(stack)
        stack.python(STATISTICS)
        wait_for_sentences(stack)
    finally:
        stack.containers["video-worker"].signal(signal.SIGCONT)
    figures = stack.python("print(json.dumps(Summary.objects.get(kind='statistics').figures))")
    assert figures["captions"] == figures["fallbacks"]["place"] == len(stack.team.acknowledged)
    assert figures["table"] == json.loads(stack.run("stats", "--json"))["table"]


def test_with_redis_down_people_go_on_and_jobs_catch_up(stack):
    wait_until(lambda: not jobs_left(stack))
    stack.containers["redis"].kill()
    write(stack)
    assert jobs_left(stack)
    assert "FAILED broker" in stack.attempt("doctor").stdout
    stack.containers["redis"].start()
    wait_for_sentences(stack)


def test_a_redis_that_never_answers_holds_no_submit(stack):
    wait_until(lambda: not jobs_left(stack))
    stack.containers["redis"].signal(signal.SIGSTOP)
    try:
        write(stack)  # ends only when every submit has been answered
    finally:
        stack.containers["redis"].signal(signal.SIGCONT)
    wait_for_sentences(stack)


def test_messages_do_not_pile_up_without_a_worker_and_an_emptied_redis_loses_no_job(stack):
    wait_until(lambda: not jobs_left(stack))
    stack.containers["worker"].kill()
    write(stack)
    time.sleep(5 * SWEEP_SECONDS)
    assert broker(stack).llen("default") <= jobs_left(stack) == 1
    stack.containers["beat"].signal(signal.SIGSTOP)
    broker(stack).flushall()
    stack.containers["worker"].start()
    stack.containers["beat"].signal(signal.SIGCONT)
    wait_for_sentences(stack)


def test_redis_wants_its_password(stack):
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", stack.redis_port).ping()


class FromTheProxy(requests.adapters.HTTPAdapter):
    def init_poolmanager(self, *arguments, **options):
        super().init_poolmanager(*arguments, source_address=("127.0.0.2", 0), **options)


def test_only_the_trusted_proxy_says_who_the_client_is(stack):
    proxy = requests.Session()
    proxy.mount("http://", FromTheProxy())
    for name, session in ("direct", requests.Session()), ("proxied", proxy):
        session.headers["X-Forwarded-For"] = "192.168.1.7"
        session.get(f"{stack.url}/sign-in/")
        form = {"username": name, "password": "wrong", "csrfmiddlewaretoken": session.cookies["csrftoken"]}
        assert session.post(f"{stack.url}/sign-in/", form).status_code == 200
    attempts = "print(json.dumps(dict(AccessAttempt.objects.values_list('username', 'ip_address'))))"
    assert stack.python(attempts) == {"direct": "127.0.0.1", "proxied": "192.168.1.7"}

    distant = {"X-Forwarded-For": "133.0.0.1"}
    assert proxy.get(f"{stack.url}/sign-in/", headers=distant).status_code == 403
    assert proxy.get(f"{stack.url}/sign-in/", headers=distant | {"X-Forwarded-Proto": "https"}).ok


def test_nginx_takes_large_bodies_only_where_managers_upload(stack):
    body = bytes(5 * 2**20)
    assert requests.post(f"{stack.url}/admin/campaigns/default/imports/", body).status_code == 403
    assert requests.post(f"{stack.url}/api/v1/campaigns/default/claim", body).status_code == 413
    check_body_limits(stack)
    chunked = requests.post(f"{stack.url}/admin/campaigns/default/imports/", iter([b"small"]))
    assert (chunked.status_code, "nginx" in chunked.text) == (403, True)


def test_logs_are_json_and_hold_no_secret_even_when_requests_fail(stack):
    link = stack.run("sign_in_link").strip()
    session = requests.Session()
    session.headers["Referer"] = link
    session.get(link)
    form = {"csrfmiddlewaretoken": session.cookies["csrftoken"]}
    write(stack)
    for names, status in (["postgres"], 500), (["web-1", "web-2"], 502):
        containers = [stack.containers[name] for name in names]
        for container in containers:
            container.kill()
        wait_until(lambda: not requests.get(f"{stack.url}/healthz").ok)
        try:
            assert session.post(link, form, allow_redirects=False).status_code == status
        finally:
            for container in containers:
                container.wait_until_healthy()

    logs = {name: log for name, log in stack.logs().items() if name not in ("migrate", "postgres", "redis")}
    lines = [json.loads(line) for log in logs.values() for line in log.splitlines()]
    assert any(line.get("route") == "/sign-in/link/<str:secret>" and line["status"] == 500 for line in lines)
    secrets = [(stack.folder / "secrets" / name).read_text() for name in ("postgres", "redis", "secret_key")]
    for secret in [Path(link).name, METRICS_TOKEN, *secrets, *stack.team.tokens]:
        assert not [name for name, log in stack.logs().items() if secret in log]
