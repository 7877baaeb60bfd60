from argparse import ArgumentParser, Namespace
from typing import Any

from annotation.management import base
from baselines.commands import score


class Command(base.Command):
    help = score.__doc__
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        score.add_arguments(parser)

    def handle(self, **options: Any) -> None:
        score.execute(Namespace(**options))
