"""The size limit of a request's body, decided from its headers so that a refused body is never stored."""

from importlib import import_module

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, HttpResponse, HttpResponseBase, parse_cookie
from django.urls import Resolver404, resolve

from annotation.middleware import View
from annotation.models import Membership, User

# deploy/nginx.conf has the default, the largest limit and these routes too.
DEFAULT_MAX_BYTES = 3 * 2**20
_IMPORT_ROUTES = ("admin:imports", "admin:import-folder", "admin:import-captions", "admin:upload-file")
_SMALL_TABLE_ROUTES = ("admin:accounts", "admin:codes")
MAX_BYTES_BY_ROUTE = {
    **dict.fromkeys(_IMPORT_ROUTES, settings.DOKODARE_LARGEST_UPLOAD),
    # Above these forms' own limit, so that the form can report a file that is somewhat too large.
    **dict.fromkeys(_SMALL_TABLE_ROUTES, 32 * 2**20),
}
# nginx's auth_request sends the headers alone, with the body's length or "chunked" in this one.
PRECHECK_HEADER = "X-Announced-Body"

TOO_LARGE_MESSAGE = (
    "送信されたデータが大きすぎます。ファイルを送る場合は、管理者としてログインし直してください。\n"
    "The request is too large. To upload files, sign in again as a manager.\n"
)


def get_max_body_bytes(path: str, cookie_header: str) -> int:
    """Only a signed-in manager of the campaign, on an upload route, may exceed the default."""
    try:
        route = resolve(path)
    except Resolver404:
        return DEFAULT_MAX_BYTES
    if route.view_name in MAX_BYTES_BY_ROUTE and _is_manager(cookie_header, route.kwargs["slug"]):
        return MAX_BYTES_BY_ROUTE[route.view_name]
    return DEFAULT_MAX_BYTES


def _is_manager(cookie_header: str, slug: str) -> bool:
    request = HttpRequest()
    session_key = parse_cookie(cookie_header).get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    user = get_user(request)
    if not isinstance(user, User):
        return False
    members = Membership.objects.filter(user=user, campaign__slug=slug)
    return user.is_owner or any(member.manages for member in members)


def limit_request_body(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponseBase:
        is_precheck = PRECHECK_HEADER in request.headers
        length = request.headers.get(PRECHECK_HEADER if is_precheck else "Content-Length", "")
        # nginx enforces the largest limit on a chunked body, whose length is not known yet.
        byte_count = int(length) if length.isdecimal() else DEFAULT_MAX_BYTES + 1 if length else 0
        cookie_header = request.headers.get("Cookie", "")
        if byte_count > DEFAULT_MAX_BYTES and byte_count > get_max_body_bytes(
            request.path_info, cookie_header
        ):
            status = 403 if is_precheck else 413  # auth_request understands no other refusal
            return HttpResponse(TOO_LARGE_MESSAGE, content_type="text/plain; charset=utf-8", status=status)
        return HttpResponse(status=204) if is_precheck else get_response(request)

    return respond
