"""The body limits that `serve` and nginx must both enforce, checked over HTTP on loopback."""

import http.client
from contextlib import closing

import requests

CAMPAIGN = "/admin/campaigns/default/"
SESSION = """
from django.test import Client
client = Client()
client.force_login(User.objects.get(username="{name}"), "django.contrib.auth.backends.ModelBackend")
print(json.dumps(client.cookies["sessionid"].value))
"""


def create_session(installation, name, role):
    installation.token(name, role)
    return installation.python(SESSION.format(name=name))


def announce_body(installation, path, session_key):
    """Send the headers of a 200 MB POST but no body, and return the status. A server that waits times out."""
    with closing(http.client.HTTPConnection("127.0.0.1", installation.port, timeout=30)) as connection:
        headers = {"Content-Length": str(200 * 10**6), "Cookie": f"sessionid={session_key}"}
        connection.request("POST", path, headers=headers)
        return connection.getresponse().status


def check_body_limits(installation):
    manager_key = create_session(installation, "uploader", "manager")
    reviewer_key = create_session(installation, "onlooker", "reviewer")
    for path, session_key in [
        ("/sign-in/", ""),
        ("/nowhere/", ""),
        (f"{CAMPAIGN}imports/captions/", ""),
        (f"{CAMPAIGN}transfers/1/files/", "x" * 32),
        (f"{CAMPAIGN}transfers/1/files/", reviewer_key),
        ("/admin/campaigns/other/imports/", manager_key),
        (f"{CAMPAIGN}settings/", manager_key),
        (f"{CAMPAIGN}people/accounts/", manager_key),
    ]:
        assert announce_body(installation, path, session_key) in (403, 413), path

    session, url = requests.Session(), f"{installation.url}{CAMPAIGN}imports/"
    assert "/sign-in/" in session.get(url).url
    session.cookies["sessionid"] = manager_key
    session.headers["X-CSRFToken"] = session.get(url).cookies["csrftoken"]
    files_url = installation.url + session.post(url).json()["files"]
    assert session.post(files_url, {"path": "a.mp4"}, files={"file": bytes(5 * 2**20)}).status_code == 201
