"""The wheel and the git URL, each in a new virtual environment outside the checkout.

The environment borrows the test's own dependencies, unless DOKODARE_TEST_FULL_INSTALL=1 has pip install them.
"""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
import requests

from tests.exporters.releases import files_of
from tests.support.installation import ROOT, Installation
from tests.support.processes import program

IS_FULL = os.environ.get("DOKODARE_TEST_FULL_INSTALL") == "1"
SHORT_CUTS = [] if IS_FULL else ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile"]


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


class Installed(Installation):
    def start(self, *arguments, **options):
        command = [self.home.parent / "venv/bin/dokodare", *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.home.parent} | options
        return subprocess.Popen(command, env=self.environment, encoding="utf-8", **options)


def wheel(folder):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """Of the files as they are now, committed or not."""
    git = program("git", "git")
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "data", "tests", "__pycache__"))
    for command in "init", "add .", "-c user.name=Test -c user.email=test@localhost commit -m Test":
        run(git, *command.split(), cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_command_imports_serves_and_exports(source, generated_clips, tmp_path):
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", venv, *([] if IS_FULL else ["--without-pip"]))
    if not IS_FULL:
        (next(venv.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(venv / "bin/python", "-m", "pip", "install", *SHORT_CUTS, source(tmp_path / "source"), cwd=tmp_path)

    installed = Installed(tmp_path / "home", PYTHONPATH="")
    table = tmp_path / "captions.csv"
    table.write_text("clip,place,person,action\nwalking/secret-000,台所,男性,歩いている\n", encoding="utf-8")
    installed.run("import_clips", generated_clips)
    installed.run("import_captions", table, "--approved")
    assert installed.python("import annotation; print(json.dumps(annotation.__file__))").startswith(str(venv))
    installed.serve()
    try:
        assert "パスワード" in requests.get(f"{installed.url}/sign-in/").text
        assert requests.get(f"{installed.url}/static/js/work.js").ok
        assert "/submit" in requests.get(f"{installed.url}/api/v1/schema/").text
    finally:
        installed.stop()

    installed.run("export_dataset", tmp_path / "release", "--with-videos")
    Installation(installed.home).run("export_dataset", tmp_path / "from-checkout", "--with-videos")
    assert files_of(tmp_path / "release") == files_of(tmp_path / "from-checkout")
    assert "台所で男性が歩いている" in (tmp_path / "release/train.jsonl").read_text(encoding="utf-8")
