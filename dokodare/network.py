"""Plain HTTP is for this machine and private networks. Passwords never cross the internet in the clear."""

import sys
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, ip_address
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, HttpResponseForbidden

from annotation.middleware import View

REFUSAL = (
    "このサーバーは、HTTPS の設定がないため外部からは使えません。管理者に連絡してください。\n"
    "This server has no HTTPS, so it answers only private networks. Its owner can set DOKODARE_URL to an "
    "https address, or list the lab's own network in DOKODARE_LOCAL_NETWORKS. A container's gateway "
    "counts as private only if it is listed there.\n"
)
CONTAINER_MARKERS = (Path("/.dockerenv"), Path("/run/.containerenv"))
ROUTE_TABLE = Path("/proc/net/route")
# The gateway networks of Docker, rootless Docker, Podman, Docker Desktop, Podman machine.
RUNTIME_NETWORKS = ("172.16.0.0/12", "10.0.2.0/24", "10.88.0.0/15", "192.168.65.0/24", "192.168.127.0/24")


def is_local(client: str) -> bool:
    try:
        address = ip_address(client)
    except ValueError:
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    if any(address in network for network in settings.DOKODARE_LOCAL_NETWORKS):
        return True
    return not address.is_global and not _is_container_gateway(address)


def _is_container_gateway(address: IPv4Address | IPv6Address) -> bool:
    """Rootless Docker and Docker Desktop give every client of a published port the gateway's address."""
    return any(address in network for network in _get_gateway_networks(settings.DOKODARE_PUBLISH))


@cache
def _get_gateway_networks(published_address: str) -> list[IPv4Network]:
    is_in_container = published_address or any(map(Path.exists, CONTAINER_MARKERS))
    if not is_in_container or published_address.startswith(("127.", "[::1]:")):
        return []  # on a loopback port, every client of the gateway is on this machine
    routes = (
        [line.split() for line in ROUTE_TABLE.read_text().splitlines()[1:]] if ROUTE_TABLE.exists() else []
    )
    gateways = [bytes.fromhex(route[2])[:: -1 if sys.byteorder == "little" else 1] for route in routes]
    return [IPv4Network(network) for network in (*RUNTIME_NETWORKS, *gateways)]


def refuse_distant_http(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponseBase:
        if request.is_secure() or is_local(request.META.get("REMOTE_ADDR", "")):
            return get_response(request)
        return HttpResponseForbidden(REFUSAL, content_type="text/plain; charset=utf-8")

    return respond
