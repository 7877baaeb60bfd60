"""schemathesis sends the served API what its schema allows, and what it does not."""

import subprocess
import sys
from pathlib import Path

import requests

from tests.support.furnished import furnish_installation

OWN_LEASE = """
from annotation.services import queue
print(queue.claim(Membership.objects.get(name="manager"))[0].pk)
"""


def test_schemathesis_finds_no_server_error(any_installation, generated_clips, tmp_path):
    installation = any_installation
    values, _ = furnish_installation(installation, generated_clips, tmp_path)
    header = f"Token {installation.token('manager', 'manager')}"
    values["assignment_id"] = installation.python(OWN_LEASE)
    installation.serve()
    schema = f"{installation.url}/api/v1/schema/"
    operations = requests.get(schema, {"format": "json"}, headers={"Authorization": header}).json()["paths"]

    # With ids that exist, which take a request past the access checks. Then with any.
    names = ("slug", "assignment_id", "clip_number", "caption_id", "decision_id")
    known = "".join(f'"path.{name}" = {values[name]!r}\n' for name in names)
    for parameters, examples in ((known, 30), ("", 8)):
        (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{parameters}")
        options = f"--checks not_a_server_error --phases coverage,fuzzing --max-examples {examples} --seed 1"
        command = [Path(sys.executable).with_name("schemathesis"), "run", schema, *options.split()]
        result = subprocess.run(
            [*command, "--header", f"Authorization: {header}"], cwd=tmp_path, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout
        assert f"Tested: {len(operations)}\n" in result.stdout
    # Django logs a traceback for a request with too many fields too, which it refuses with 400.
    logged = [line for line in installation.server_log.read_text().splitlines() if "Traceback" in line]
    assert not [line for line in logged if '"logger": "django.security.' not in line]
