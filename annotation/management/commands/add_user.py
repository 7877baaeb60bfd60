from argparse import ArgumentParser
from typing import Any

from annotation.management import base
from annotation.models import Credential, Role
from annotation.services import accounts, addresses
from annotation.services.campaigns import open_campaign


class Command(base.Command):
    help = (
        "Add a user to a campaign, or change their role, and print a one-time sign-in link. "
        "An account that was made in the browser, or reset by a manager, loses its password and sessions."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--token", action="store_true", help="also print an API token, as the last line")
        base.add_campaign_argument(parser)

    def handle(self, *, name: str, role: str, token: bool, campaign: str, **options: Any) -> None:
        accounts.check_name(name)
        user = accounts.add_user(open_campaign(campaign), name, Role(role))
        self.stdout.write(
            f"{user} is a {role} in the campaign {campaign}, and can sign in once with this link:"
        )
        self.stdout.write(addresses.sign_in_link(user))
        if token:
            self.stdout.write(f"API token:\n{accounts.issue(user, Credential.Kind.TOKEN)}")
