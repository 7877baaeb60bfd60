import pytest
from prometheus_client.parser import text_string_to_metric_families

from annotation.services import accounts
from tests.support.lab import Lab

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("token", "header"), [("", "Bearer "), ("right", "Bearer wrong"), ("right", "")])
def test_metrics_are_not_for_strangers_or_managers(settings, client, token, header):
    settings.DOKODARE_METRICS_TOKEN = token
    for asker in client, Lab().person("boss", "manager").client:
        assert asker.get("/metrics", headers={"Authorization": header}).status_code == 401


def test_the_owner_sees_the_campaigns_figures(client):
    Lab(clips=3).person("sato").write()
    client.force_login(accounts.owner(), "django.contrib.auth.backends.ModelBackend")
    families = text_string_to_metric_families(client.get("/metrics").text)
    values = {
        (each.name, *each.labels.values()): each.value for family in families for each in family.samples
    }
    assert values["dokodare_captions", "default", "pending"] == 1
    assert values["dokodare_open_clips", "default"] == 3
    assert values["dokodare_leases", "default"] == 2
    assert values["dokodare_workers_at_work", "default"] == 1
    assert values["dokodare_jobs", "assessment"] == 1
