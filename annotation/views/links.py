"""Addresses that hold a secret."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from annotation.services.addresses import SIGN_IN_PATH


def secret_page(view: Callable[[HttpRequest, str], HttpResponse]) -> Callable[..., Any]:
    """Open to whoever has the address. Only a POST acts, so that a chat app's preview uses nothing up."""
    return login_not_required(require_http_methods(["GET", "HEAD", "POST"])(view))


def _in_full(request: HttpRequest, path: str) -> str:
    return settings.DOKODARE_URL + path if settings.DOKODARE_URL else request.build_absolute_uri(path)


def sign_in_url(request: HttpRequest, secret: str) -> str:
    return _in_full(request, f"/{SIGN_IN_PATH}{secret}")


def entrance_url(request: HttpRequest, route: str, secret: str) -> str:
    return _in_full(request, reverse(route, args=[secret]))


def is_local(request: HttpRequest) -> bool:
    """Whether the links made for this request open on the server's own computer alone."""
    return _in_full(request, "/").split("//")[1].startswith(("127.", "localhost", "[::1]"))
