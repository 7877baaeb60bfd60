"""Logs as JSON lines without secrets. Sign-in, invitation and crowd links carry theirs in the path."""

import json
import logging
import re
import time
from datetime import UTC, datetime

from django.http import HttpRequest, HttpResponseBase

from annotation.middleware import View

request_logger = logging.getLogger("dokodare.requests")

HIDDEN = "[hidden]"
# For the messages of libraries: the password in an address, a query, and anything shaped like a token.
_SECRET = re.compile(
    r"(?<=://)[^/\s@]+(?=@) | (?<=\?)\w+=\S+ | (?<![\w-])(?:(?=[\w-]*\d)[\w-]{20,}|[\w-]{40,})",
    re.ASCII | re.VERBOSE,
)


def route_of(request: HttpRequest) -> str:
    """The pattern that the path matched, which says what was asked for but holds nothing that was sent."""
    return f"/{request.resolver_match.route}" if request.resolver_match else HIDDEN


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        texts = {"message": record.getMessage()}
        if record.exc_info:
            texts["traceback"] = self.formatException(record.exc_info)
        if isinstance(request := getattr(record, "request", None), HttpRequest) and request.path != "/":
            texts = {name: text.replace(request.path, route_of(request)) for name, text in texts.items()}
        return json.dumps(
            {
                "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
                "level": record.levelname,
                "logger": record.name,
                **{name: _SECRET.sub(HIDDEN, text) for name, text in texts.items()},
                **getattr(record, "fields", {}),
            }
        )


def log_requests(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = get_response(request)
        if request_logger.isEnabledFor(logging.INFO):
            fields = {
                "id": request.headers.get("X-Request-Id"),
                "client": request.META.get("REMOTE_ADDR"),
                "method": request.method,
                "route": route_of(request),
                "status": response.status_code,
                "seconds": round(time.perf_counter() - started, 4),
            }
            request_logger.info("request", extra={"fields": fields})
        return response

    return respond
