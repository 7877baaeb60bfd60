import re

from django.utils.html import strip_tags

from annotation.models import LogEntry
from annotation.services import log
from tests.app.visitors import act, token_for
from tests.support.lab import Lab


def rows(manager, **query):
    body = manager.page("admin:log", **query).split("<tbody>")[1]
    return [" ".join(strip_tags(row).split()[2:]) for row in re.findall("<tr>(.*?)</tr>", body, re.DOTALL)]


def test_the_log_says_who_did_what_to_whom(lab, manager, worker):
    act(manager, worker.member, "role", role="reviewer")
    manager.post("admin:settings", {"state": "paused"})
    token = token_for(manager, worker.member)
    log.record(None, lab.campaign, "release-made", count=12)
    assert rows(manager)[:4] == [
        "A command Made a release Count: 12",
        "manager Issued a token worker",
        "manager Changed settings Status: Paused",
        "manager Gave a role worker Role: Reviewer",
    ]
    assert rows(manager, event="token-issued") == ["manager Issued a token worker"]
    assert token not in str(list(LogEntry.objects.values()))


def test_a_manager_sees_their_own_campaigns_log_only(manager):
    Lab(slug="other").person("outsider")
    log.record(None, None, "backup-made")
    assert not [row for row in rows(manager) if "outsider" in row or "backup" in row]
    assert len(rows(manager, event="role-given")) == 1
