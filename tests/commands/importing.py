"""Running the import commands in the test's own process, which is quick."""

import io

import pytest
from django.core.management import CommandError, call_command

from annotation.models import Clip


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.DOKODARE_HOME = tmp_path / "home"
    settings.DOKODARE_HOME.mkdir()
    settings.MEDIA_ROOT = settings.DOKODARE_HOME / "files"


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def refusal(*arguments):
    with pytest.raises(CommandError) as refused:
        run(*arguments)
    return str(refused.value)


def clips(*fields):
    return {
        name: tuple(rest) if len(rest) != 1 else rest[0]
        for name, *rest in Clip.objects.values_list("name", *fields)
    }


def written(path, text):
    path.write_bytes(text.encode())
    return path
