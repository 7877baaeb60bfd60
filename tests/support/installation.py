"""An installation in a scratch folder, used as people use it: through commands and HTTP."""

import json
import os
import subprocess
import sys
from pathlib import Path

import requests

from tests.support.processes import free_port, wait_until

ROOT = Path(__file__).resolve().parents[2]
SETTINGS_FROM_OUTSIDE = (
    "DATABASE_URL",
    "REDIS_URL",
    "DOKODARE_URL",
    "DOKODARE_HOME",
    "DJANGO_SETTINGS_MODULE",
)


class Installation:
    def __init__(self, home, **environment):
        self.home = Path(home)
        inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS_FROM_OUTSIDE}
        self.environment = inherited | {"DOKODARE_HOME": str(home)} | environment
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.server = None
        self.server_log = self.home.parent / f"{self.home.name}-server.log"

    def start(self, *arguments, **options):
        """Start a command and return its process."""
        command = [sys.executable, ROOT / "manage.py", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, env=self.environment, encoding="utf-8", **(pipes | options))

    def attempt(self, *arguments):
        """Run a command and return its CompletedProcess, which may be a failure but never a traceback."""
        process = self.start(*arguments)
        output, errors = process.communicate(timeout=600)
        assert "Traceback" not in errors, errors
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)

    def run(self, *arguments):
        """Run a command that must succeed, and return its standard output."""
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def refuse(self, *arguments):
        """Run a command that must fail, and return its standard error."""
        result = self.attempt(*arguments)
        assert result.returncode != 0, result.stdout
        return result.stderr

    def python(self, code):
        """Run code with the models imported, and return what it prints, read as JSON."""
        output = self.run("shell", "-v0", "-c", f"import json\nfrom annotation.models import *\n{code}")
        return json.loads(output) if output.strip() else None

    def token(self, name, role="worker", *options):
        return self.run("add_user", name, "--role", role, "--token", *options).splitlines()[-1]

    def sign_in_link(self, name):
        return self.run("sign_in_link", name).strip()

    def serve(self, *options):
        with self.server_log.open("w") as log:
            self.server = self.start("serve", "--port", self.port, *options, stdout=log, stderr=log)
        wait_until(self._is_ready, seconds=120)

    def _is_ready(self):
        assert self.server.poll() is None, self.server_log.read_text()
        try:
            return requests.get(f"{self.url}/healthz", timeout=5).ok
        except requests.RequestException:
            return False

    def stop(self):
        if self.server:
            self.server.kill()
            self.server.wait()
            self.server = None
