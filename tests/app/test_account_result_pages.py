"""Pages that hand out an account or a link survive a repeated request, a reload and a language switch."""

import re
from copy import deepcopy

import pytest

from annotation.models import Batch, Credential, CrowdLink, Invitation, LogEntry
from tests.app.crowd_platforms import PROLIFIC, fill_placeholders
from tests.app.visitors import PASSWORD, Visitor, act, claim_with, crowd_link, invite, links_in, stranger


def submit_twice(client, url, **fields):
    """Submit the form at `url`, discard the response and its cookies, and submit it again."""
    token = re.findall('name="csrfmiddlewaretoken" value="([^"]+)"', client.get(url).text)[-1]
    cookies = deepcopy(client.cookies)
    client.post(url, fields | {"csrfmiddlewaretoken": token})
    client.cookies = cookies
    return client.post(url, fields | {"csrfmiddlewaretoken": token}, follow=True)


def reload_and_switch_language(client, response):
    url = response.redirect_chain[-1][0]
    switched = client.post("/language/", {"language": "ja", "next": url}, follow=True)
    assert '<html lang="ja">' in switched.text
    return [response, switched, client.get(url)]


def test_made_accounts_keep_their_links(lab, manager):
    made = submit_twice(manager.client, lab.url("admin:accounts"), names="aoki\nbaba", role="worker")
    links = links_in(made, "sign-in")
    assert [links_in(each, "sign-in") for each in reload_and_switch_language(manager.client, made)] == [
        links
    ] * 3
    url = made.redirect_chain[-1][0]
    assert not links_in(lab.person("second", "manager").client.get(url), "sign-in")
    assert Visitor(lab, links[0]).member.name == "aoki"
    assert links_in(manager.client.get(url), "sign-in") == links[1:]
    assert Visitor(lab, links[1]).member.name == "baba"


def test_a_password_is_reset_once_and_its_link_keeps_working(lab, manager, worker):
    reset = submit_twice(manager.client, lab.url("admin:person", worker.member.pk), action="reset")
    (link,) = {links_in(each, "sign-in")[0] for each in reload_and_switch_language(manager.client, reset)}
    assert LogEntry.objects.filter(event="password-reset").count() == 1
    assert Visitor(lab, link).member == worker.member


def test_a_result_page_does_not_show_a_replaced_link(manager, worker):
    url = act(manager, worker.member, "reset").redirect_chain[-1][0]
    act(manager, worker.member, "reset")
    page = manager.client.get(url)
    assert not links_in(page, "sign-in")
    assert "used, replaced or revoked" in page.text


def test_one_token_is_issued(lab, manager, worker):
    issued = submit_twice(manager.client, lab.url("admin:person", worker.member.pk), action="token")
    pages = reload_and_switch_language(manager.client, issued)
    (token,) = {re.search('value="([0-9a-f]{40})"', each.text)[1] for each in pages}
    assert (claim_with(token).status_code, Credential.objects.count()) == (200, 1)


@pytest.mark.parametrize("kind", ["invitation", "crowd", "prolific"])
def test_joining_uses_the_link_once_and_signs_the_person_in(lab, manager, kind):
    if kind == "invitation":
        link = invite(manager)
    else:
        link = fill_placeholders(crowd_link(manager, **(PROLIFIC if kind == "prolific" else {})), "5f1e")
    client = stranger(enforce_csrf_checks=True)
    response = submit_twice(client, link, name="山田 花子", password=PASSWORD)
    assert response.redirect_chain[-1][0] == lab.url("work")
    assert client.get(link, follow=True).redirect_chain[-1][0] == lab.url("work")
    assert (Invitation if kind == "invitation" else CrowdLink).objects.get().uses == 1
    assert Batch.objects.count() == (kind != "invitation")


def test_checked_codes_stay_valid_on_their_result_page(lab, manager):
    code = Visitor(lab, crowd_link(manager)).do_batch()
    checked = submit_twice(manager.client, lab.url("admin:codes"), codes=code)
    for page in reload_and_switch_language(manager.client, checked):
        assert [row["verdict"] for row in page.context["checked"]] == ["valid"]
