from django.db import connection
from django.test.utils import CaptureQueriesContext


def test_nobody_writes_until_they_agree_to_the_current_text(lab, manager, worker):
    held = worker.claim()
    manager.post("admin:consent", {"text": "公開に同意します。"})
    refused = worker.submit(held[0])
    assert (refused.status_code, refused.json()["obstacle"]) == (403, "consent")
    assert "公開に同意します。" in worker.client.get(lab.url("work"), follow=True).text
    worker.post("consent", {"version": 1})
    assert worker.submit(held[0]).status_code == 201

    manager.post("admin:consent", {"text": "商用利用にも同意します。"})
    assert "have just changed" in worker.post("consent", {"version": 1}).text
    assert worker.api("campaigns/default/claim").status_code == 403
    record = manager.page("admin:person", worker.member.pk)
    assert "Agreed to version 1" in record
    assert "Agreed to version 2" not in record

    manager.post("admin:consent", {"text": ""})
    assert worker.claim()


def test_consent_costs_a_claim_no_query(manager, worker):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            worker.claim()
        return len(captured)

    worker.claim()
    without = queries()
    manager.post("admin:consent", {"text": "同意します。"})
    worker.post("consent", {"version": 1})
    assert queries() == without
