import http.client
import re
import resource
import socket
import stat
from contextlib import ExitStack, suppress

import pytest
import requests
from django.urls import reverse

from annotation.body_limits import MAX_BYTES_BY_ROUTE
from tests.support.installation import ROOT
from tests.support.large_bodies import check_body_limits
from tests.support.processes import is_listening, wait_until


def test_serve_takes_a_large_body_only_from_a_manager_on_an_upload_route(installation):
    installation.serve()
    check_body_limits(installation)

    connection = http.client.HTTPConnection("127.0.0.1", installation.port, timeout=30)
    with suppress(ConnectionError):
        connection.request("POST", "/sign-in/", (bytes(2**20) for _ in range(5)))  # chunked
    assert connection.getresponse().status == 413


def test_the_application_enforces_the_limit_under_any_server(client):
    response = client.post("/sign-in/", bytes(4 * 2**20), content_type="application/octet-stream")
    assert response.status_code == 413


def test_nginx_lets_large_bodies_reach_every_upload_route():
    pattern = re.search(r"location ~ (\S+)", (ROOT / "deploy/nginx.conf").read_text())[1]
    for route in MAX_BYTES_BY_ROUTE:
        assert re.match(pattern, reverse(route, args=["台所", *[7] * (route == "admin:upload-file")]))


@pytest.mark.parametrize("hard_limit", [256, None], ids=["fixed limit", "macOS's soft limit"])
def test_serve_answers_with_more_connections_than_its_limit_of_open_files(installation, hard_limit):
    def limit_open_files():
        limits = (256, hard_limit or resource.getrlimit(resource.RLIMIT_NOFILE)[1])
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)

    installation.server = installation.start(
        "serve", "--port", installation.port, preexec_fn=limit_open_files
    )
    wait_until(lambda: is_listening(installation.port))
    with ExitStack() as connections:
        for _ in range(300):
            connections.enter_context(socket.create_connection(("127.0.0.1", installation.port)))
        assert requests.get(f"{installation.url}/sign-in/", timeout=60).status_code == 200


def test_an_existing_data_directory_becomes_private(installation):
    database = installation.home / "dokodare.sqlite3"
    installation.home.chmod(0o755)
    database.chmod(0o644)
    installation.run("sign_in_link")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (installation.home, database)] == [0o700, 0o600]

    installation.home.chmod(0o1777)  # like /tmp
    assert "Other users can read DOKODARE_HOME" in installation.refuse("sign_in_link")
    assert stat.S_IMODE(installation.home.stat().st_mode) == 0o1777


def test_a_command_prints_japanese_to_an_ascii_stream(new_installation):
    installation = new_installation(PYTHONIOENCODING="ascii")
    assert installation.run("shell", "-v0", "-c", "print('備')") == "\\u5099\n"
