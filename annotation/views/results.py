"""Result pages: a POST stores what it made and redirects, so a reload or language switch shows it again."""

import secrets
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotation.services.encrypted_records import load_record, store_record

RESULT_PARAMETER = "result"


def _get_record_key(request: HttpRequest, result_key: str) -> str:
    return f"result {request.user.pk} {request.path} {result_key}"


def redirect_to_result(request: HttpRequest, result: dict[str, Any]) -> HttpResponse:
    """Store the JSON-serialisable `result`, and redirect to this path with its key in the query."""
    result_key = secrets.token_urlsafe(24)
    store_record(_get_record_key(request, result_key), result)
    return redirect(f"{request.path}?{RESULT_PARAMETER}={result_key}")


def get_result(request: HttpRequest) -> dict[str, Any] | None:
    """Return the result that a GET names, if this user stored it at this path and it has not expired."""
    if request.method == "POST" or RESULT_PARAMETER not in request.GET:
        return None
    result = load_record(_get_record_key(request, request.GET[RESULT_PARAMETER]))
    if result is None:
        messages.warning(request, _("A result is shown for 24 hours, and only to the person who made it."))
    return result
