"""Runs each state-changing request once, and answers its repeats with the first response.

A script names its request with an `Idempotency-Key` header. A form needs nothing more than its CSRF token,
which Django masks differently on every render. A request with neither is not recorded.
"""

import hashlib
import logging
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.csrf import csrf_failure

from annotation.middleware import View
from annotation.services.encrypted_records import (
    delete_expired_records,
    get_key_digest,
    load_record,
    store_record,
)
from annotation.services.locking import lock_digest, writing

logger = logging.getLogger(__name__)

KEY_HEADER = "Idempotency-Key"
USER_HEADER = "Dokodare-User"
CSRF_FIELD = "csrfmiddlewaretoken"
FORM_CONTENT_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data")
WRITE_STATEMENTS = ("INSERT", "UPDATE", "DELETE")


@dataclass
class _Execution:
    """The state of one POST. `key` is empty unless this request is the one that runs the view."""

    exit_stack: ExitStack
    key: str = ""
    clients: list[list[str]] = field(default_factory=list)
    has_written: bool = False
    replayed_cookies: str = ""

    def mark_first_write(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        """Record the key in the view's first write transaction, so that a crash cannot cause a second run."""
        if not self.has_written and sql.startswith(WRITE_STATEMENTS):
            self.has_written = True
            store_record(self.key, {"clients": self.clients})
        return execute(sql, *arguments)


class IdempotencyMiddleware:
    """Precedes the session and CSRF middleware: it replays their cookies, and a sign-in rotates the token."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method != "POST":
            return self.get_response(request)
        with ExitStack() as exit_stack:
            execution = vars(request)["execution"] = _Execution(exit_stack)
            response = self.get_response(request)
            response.cookies.load(execution.replayed_cookies)
            if execution.has_written and response.status_code < 500 and isinstance(response, HttpResponse):
                _store_response(execution, request, response)
        return response

    def process_view(self, request: HttpRequest, *view_call: Any) -> HttpResponse | None:
        execution: _Execution | None = vars(request).get("execution")
        if _has_user_changed(request):
            detail = _("Somebody else has signed in with this browser.")
            return JsonResponse({"detail": detail, "trouble": "other-user"}, status=401)
        if execution is None or not (key := _get_request_key(request)):
            return None
        execution.exit_stack.enter_context(lock_digest(get_key_digest(key)))
        client = _identify_client(request)
        record = load_record(key)
        if record is None:
            execution.key, execution.clients = key, [client]
            execution.exit_stack.enter_context(connection.execute_wrapper(execution.mark_first_write))
            return None
        if client not in record["clients"]:
            return csrf_failure(request)  # The response may hold secrets of another session.
        if "status" not in record:
            return _report_interruption(request)
        execution.replayed_cookies = record["cookies"]
        headers = record["headers"]
        if "Location" in headers:
            return HttpResponseRedirect(headers["Location"], status=record["status"], headers=headers)
        return HttpResponse(b64decode(record["body"]), status=record["status"], headers=headers)


def _has_user_changed(request: HttpRequest) -> bool:
    """Return whether a script's page was rendered for a user other than the one now signed in."""
    page_user_id = request.headers.get(USER_HEADER)
    return bool(page_user_id) and request.user.is_authenticated and page_user_id != str(request.user.pk)


def _get_request_key(request: HttpRequest) -> str:
    """Return a string that is equal for a request and its repeats, or "" if the request has no nonce."""
    is_form = request.content_type in FORM_CONTENT_TYPES
    nonce: Any
    if KEY_HEADER in request.headers:
        nonce = request.headers[KEY_HEADER], request.headers.get("Authorization") or request.user.pk
    elif not (nonce := is_form and request.POST.get(CSRF_FIELD)):
        return ""
    if is_form:
        files = [(name, file.name, file.size) for name, files in request.FILES.lists() for file in files]
        body = repr((list(request.POST.lists()), files)).encode()
    else:
        body = request.body
    return repr((nonce, request.get_full_path(), hashlib.sha256(body).hexdigest()))


def _identify_client(request: HttpRequest, response: HttpResponse | None = None) -> list[str]:
    """Return the cookies that a form's repeat must carry: those sent, updated with those of `response`."""
    if KEY_HEADER in request.headers:
        return []  # The key holds the user, and stays valid after they sign in again.
    updated = {name: cookie.value for name, cookie in response.cookies.items()} if response else {}
    cookies = request.COOKIES | updated
    return [cookies.get(name, "") for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)]


def _store_response(execution: _Execution, request: HttpRequest, response: HttpResponse) -> None:
    record = {
        "clients": [*execution.clients, _identify_client(request, response)],
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": response.cookies.output(header="", sep=";"),
        "body": b64encode(response.content).decode(),
    }
    try:
        with writing():
            delete_expired_records()
            store_record(execution.key, record)
    except DatabaseError:
        # The change is committed, so its response is still the right one to send.
        logger.exception("Could not store the response for a repeat of this request")


def _report_interruption(request: HttpRequest) -> HttpResponse:
    detail = _("The server failed after it had begun this change. Check what was saved before you retry.")
    if KEY_HEADER in request.headers:
        return JsonResponse({"detail": detail}, status=409)
    return render(request, "interrupted.html", {"detail": detail}, status=409)
