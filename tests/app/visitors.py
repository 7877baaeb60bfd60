"""People who arrive by a link, and what a manager does on the People pages."""

import html
import re

from django.test import Client

from annotation.models import Membership
from tests.support.lab import GOOD, Person

PASSWORD = "correct horse 7"


def stranger(**options):
    return Client(headers={"Accept-Language": "en"}, **options)


def links_in(response, kind):
    """The paths of the links that a page offers to copy, the newest first."""
    return [
        html.unescape(path) for path in re.findall(f'value="http://testserver(/{kind}/[^"]+)"', response.text)
    ]


def invite(manager, role="worker", uses=5):
    response = manager.post("admin:invitations", {"role": role, "most_uses": uses, "days": 7})
    return links_in(response, "join")[0]


def crowd_link(manager, **fields):
    usual = {"platform": "crowdworks", "batch_size": 2, "batches_per_person": 1, "most_uses": 10, "days": 7}
    return links_in(manager.post("admin:crowd", usual | fields), "crowd")[0]


def act(manager, member, action, **fields):
    return manager.post("admin:person", {"action": action, **fields}, member.pk)


def token_for(manager, member):
    return re.search('value="([0-9a-f]{40})"', act(manager, member, "token").text)[1]


def claim_with(token, slug="default"):
    return stranger().post(f"/api/v1/campaigns/{slug}/claim", headers={"Authorization": f"Token {token}"})


class Visitor(Person):
    """Posts to a link in a new browser, and is then whoever that signed in."""

    def __init__(self, lab, link, query=None, **fields):
        self.lab, self.client = lab, stranger()
        self.arrival = self.client.post(link, fields, query_params=query, follow=True)
        self.user = self.client.session.get("_auth_user_id")

    @property
    def is_in(self):
        return self.client.post(f"/api/v1/campaigns/{self.lab.campaign.slug}/check").status_code == 200

    def do_batch(self):
        """Write until the queue gives no more, and return the code."""
        while held := self.claim():
            assert self.submit(held[0], GOOD).status_code == 201
        return self.code

    @property
    def code(self):
        return re.search("DK[0-9A-Z]{12}", self.page("batch"))[0]


def member_called(name, slug="default"):
    return Membership.objects.get(name=name, campaign__slug=slug)
