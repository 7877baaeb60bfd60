import json
import logging
from ipaddress import ip_network

import pytest
import requests

from dokodare import network
from dokodare.logs import JsonLines


@pytest.mark.parametrize(
    ("client_address", "secure", "status"),
    [
        ("192.168.0.9", False, 200),
        ("::ffff:10.0.0.9", False, 200),
        ("133.5.0.9", False, 200),
        ("133.6.0.9", False, 403),
        ("2400:4000::9", False, 403),
        ("133.6.0.9", True, 200),
    ],
)
def test_plain_http_is_only_for_private_and_listed_networks(client, settings, client_address, secure, status):
    settings.DOKODARE_LOCAL_NETWORKS = [ip_network("133.5.0.0/16")]
    assert client.get("/sign-in/", REMOTE_ADDR=client_address, secure=secure).status_code == status


def test_behind_an_https_proxy_cookies_are_secure_and_the_log_has_no_link(new_installation):
    installation = new_installation(DOKODARE_URL="https://captions.example.org")
    installation.serve()
    page, host = f"{installation.url}/sign-in/", {"Host": "captions.example.org"}
    plain = requests.get(page, headers=host, allow_redirects=False)
    assert plain.headers["Location"] == "https://captions.example.org/sign-in/"

    proxied = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "133.6.0.9"}
    reply = requests.get(page, headers=host | proxied, allow_redirects=False)
    assert reply.status_code == 200
    assert "Secure" in reply.headers["Set-Cookie"] and "max-age" in reply.headers["Strict-Transport-Security"]
    assert (
        requests.get(page, headers={"Host": "other.example.org"} | proxied, allow_redirects=False).status_code
        == 400
    )
    log = installation.server_log.read_text()
    assert "run the sign_in_link command" in log and "/sign-in/link/" not in log


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Error handling /sign-in/link/" + "a1" * 20, "Error handling /sign-in/link/[hidden]"),
        ("Serving /join/0a1b2c:" + "xY_-z" * 8 + "abc", "Serving /join/0a1b2c:[hidden]"),
        ("Cannot reach redis://:hunter@redis/0", "Cannot reach redis://[hidden]@redis/0"),
        ("GET /crowd/?PROLIFIC_PID=5f HTTP/1.1", "GET /crowd/?[hidden] HTTP/1.1"),
        ("in close_if_unusable_or_obsolete", "in close_if_unusable_or_obsolete"),
    ],
)
def test_a_librarys_message_loses_its_secrets(message, shown):
    assert json.loads(JsonLines().format(logging.makeLogRecord({"msg": message})))["message"] == shown


@pytest.mark.parametrize(
    ("published", "client_address", "status"),
    [
        ("0.0.0.0:8000", "172.18.0.1", 403),  # rootless Docker
        ("8000", "192.168.65.1", 403),  # Docker Desktop
        ("192.168.0.2:80", "::ffff:10.0.2.2", 403),
        ("0.0.0.0:8000", "10.200.0.1", 403),  # the default route of a custom network
        ("0.0.0.0:8000", "172.30.0.1", 200),  # listed
        ("0.0.0.0:8000", "192.168.0.9", 200),  # the runtime kept the client's address
        ("0.0.0.0:8000", "127.0.0.1", 200),  # the health check
        ("127.0.0.1:8000", "172.18.0.1", 200),
        ("", "172.18.0.1", 200),  # no container
    ],
)
def test_a_containers_gateway_is_local_only_on_a_loopback_port(
    client, settings, monkeypatch, tmp_path, published, client_address, status
):
    (tmp_path / "route").write_text("Iface Destination Gateway Flags\neth0 00000000 0100C80A 0003\n")
    monkeypatch.setattr(network, "ROUTE_TABLE", tmp_path / "route")
    monkeypatch.setattr(network, "CONTAINER_MARKERS", [tmp_path / "absent"])
    monkeypatch.setattr(network, "_get_gateway_networks", network._get_gateway_networks.__wrapped__)
    settings.DOKODARE_PUBLISH = published
    settings.DOKODARE_LOCAL_NETWORKS = [ip_network("172.30.0.1")]
    assert client.get("/sign-in/", REMOTE_ADDR=client_address).status_code == status
