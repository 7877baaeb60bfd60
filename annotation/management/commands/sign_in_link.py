from argparse import ArgumentParser
from typing import Any

from annotation.management import base
from annotation.services import accounts, addresses


class Command(base.Command):
    help = (
        "Print a one-time sign-in link for someone who is locked out. "
        "An account that was made in the browser, or reset by a manager, loses its password and sessions."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", nargs="?", help="the user (default: the owner)")

    def handle(self, *, name: str | None, **options: Any) -> None:
        self.stdout.write(addresses.sign_in_link(accounts.find_user(name) if name else accounts.owner()))
