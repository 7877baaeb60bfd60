"""Waitress as `serve` runs it: within the limit of open files, and with a body limit for each request."""

import copy
import logging
import sys
import time
from contextlib import suppress
from typing import Any

import waitress
from django.conf import settings
from django.core.servers.basehttp import get_internal_wsgi_application
from django.db import DatabaseError, close_old_connections
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer
from waitress.utilities import RequestEntityTooLarge

from annotation.body_limits import DEFAULT_MAX_BYTES, TOO_LARGE_MESSAGE, get_max_body_bytes

logger = logging.getLogger(__name__)

MAX_CONNECTIONS = 1000
DESCRIPTORS_PER_CONNECTION = 2  # its socket, and the video or buffer that is being sent
RESERVED_DESCRIPTORS = 128  # for each thread's database connection, and for jobs
MIN_IDLE_SECONDS = 1
# Only a proxy on this machine is believed about who the client is, and whether it came by HTTPS.
BEHIND_LOCAL_PROXY = {
    "trusted_proxy": "127.0.0.1",
    "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
}


class _RequestParser(HTTPRequestParser):
    """Waitress stores a whole body before it calls the application, so the limit must be set here."""

    adj: Any
    error: Any

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.chunked or self.content_length > DEFAULT_MAX_BYTES:
            path = self.path.encode("latin-1").decode(errors="replace")
            try:
                close_old_connections()
                max_bytes = get_max_body_bytes(path, self.headers.get("COOKIE", ""))
            except DatabaseError:
                logger.exception("Could not authenticate an upload")
            else:
                self.adj = copy.copy(self.adj)
                self.adj.max_request_body_size = max_bytes + 1

    def received(self, data: bytes) -> int:
        consumed_count = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge):
            self.error = RequestEntityTooLarge(TOO_LARGE_MESSAGE)
        return consumed_count


class _Channel(HTTPChannel):
    parser_class = _RequestParser

    def readable(self) -> bool:
        """At the connection limit, close if idle: new clients would wait minutes for a keep-alive timeout."""
        is_idle = not (self.request or self.requests or self.total_outbufs_len)
        if self.server.in_connection_overflow and is_idle:
            self.will_close |= time.time() - self.last_activity > MIN_IDLE_SECONDS
        return super().readable()


def create_server(host: str, port: int) -> Any:
    dispatchers: dict[int, Any] = {}
    server = waitress.create_server(
        get_internal_wsgi_application(),
        dispatchers,
        host=host,
        port=port,
        threads=8,
        connection_limit=_reserve_connections(),
        asyncore_use_poll=True,
        max_request_body_size=DEFAULT_MAX_BYTES + 1,  # exclusive
        ident="",
        **(BEHIND_LOCAL_PROXY if settings.DOKODARE_URL else {}),
    )
    for dispatcher in dispatchers.values():  # one listener for each address of `host`
        if isinstance(dispatcher, BaseWSGIServer):
            dispatcher.channel_class = _Channel
    return server


def _reserve_connections() -> int:
    """Raise the soft limit of open files (256 on macOS), and return how many connections fit in it."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource

    needed = RESERVED_DESCRIPTORS + DESCRIPTORS_PER_CONNECTION * MAX_CONNECTIONS
    soft, hard = (
        sys.maxsize if limit == resource.RLIM_INFINITY else limit
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    if soft < needed:
        with suppress(ValueError, OSError):  # macOS has a further, system-wide maximum
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(needed, hard), resource.getrlimit(resource.RLIMIT_NOFILE)[1])
            )
            soft = min(needed, hard)
    available = soft - min(RESERVED_DESCRIPTORS, soft // 2)
    return min(MAX_CONNECTIONS, available // DESCRIPTORS_PER_CONNECTION)
