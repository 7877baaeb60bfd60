from argparse import ArgumentParser, Namespace
from typing import Any

from annotation.management import base
from annotation.services.clip_files import video_on_disk
from baselines.commands import run


class Command(base.Command):
    help = run.__doc__
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        run.add_arguments(parser)

    def handle(self, **options: Any) -> None:
        run.execute(Namespace(**options), stored=video_on_disk)
