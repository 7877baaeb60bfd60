"""The `dokodare` command, which `manage.py` also is."""

import io
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error does
    execute_from_command_line()
