import pytest

from tests.app.visitors import crowd_link, invite, stranger

FIELDS = """
    action role token review_again close most_uses days note names text version codes size pass_mark place
    person remove state name rate q kind event page platform return_url password PROLIFIC_PID form-TOTAL_FORMS
"""
ROUTES = "settings guidelines people invitations accounts consent crowd batches codes practice log"


@pytest.mark.parametrize("odd", ["a\0b", "9" * 30, '"><script>x</script>', "revoke"])
def test_no_page_breaks_or_runs_what_it_is_sent(lab, manager, worker, odd):
    data = dict.fromkeys(FIELDS.split(), odd)
    paths = [lab.url(f"admin:{route}") for route in ROUTES.split()]
    paths += [lab.url(route) for route in ("consent", "guideline-changes", "practice")]
    paths += [lab.url("admin:person", worker.member.pk), lab.url("admin:model-answers", lab.clips[0].pk)]
    visits = [(manager.client, path) for path in paths]
    visits += [(stranger(), link) for link in (invite(manager), crowd_link(manager), "/join/a%00~b")]
    for client, path in visits:
        for response in (client.get(path, data), client.post(path, data, follow=True)):
            assert response.status_code < 500
            assert "<script>x" not in response.text
