"""Sending a stored file, in the way that suits where it is kept. The caller has checked access."""

import mimetypes
from urllib.parse import quote

from django.conf import settings
from django.core.files.storage import default_storage
from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseRedirect,
    StreamingHttpResponse,
)
from django.utils.http import content_disposition_header
from werkzeug.exceptions import RequestedRangeNotSatisfiable
from werkzeug.utils import send_file
from werkzeug.wsgi import FileWrapper

# An internal location in deploy/nginx.conf.
NGINX_LOCATION = "/stored/"
# Nothing else is shown in the browser, so that no upload is ever served as a page.
SHOWN_INLINE = ("video/mp4", "image/jpeg")


def send_stored(
    request: HttpRequest, name: str, *, download_name: str, as_attachment: bool = False
) -> HttpResponseBase:
    """`download_name` gives the file's type. On S3 it is also part of the address."""
    content_type = mimetypes.guess_type(download_name)[0] or "application/octet-stream"
    disposition = content_disposition_header(as_attachment or content_type not in SHOWN_INLINE, download_name)
    if settings.DOKODARE_S3_ORIGIN:
        overrides = {"ResponseContentType": content_type, "ResponseContentDisposition": disposition}
        return HttpResponseRedirect(default_storage.url(name, overrides))  # type: ignore[call-arg]
    if settings.DOKODARE_BEHIND_NGINX:
        response: HttpResponseBase = HttpResponse(headers={"X-Accel-Redirect": NGINX_LOCATION + quote(name)})
    else:
        response = _with_byte_ranges(request, default_storage.path(name))
    response["Content-Type"] = content_type
    response["Content-Disposition"] = str(disposition)
    response["Cache-Control"] = "private, no-cache"
    return response


def _with_byte_ranges(request: HttpRequest, path: str) -> HttpResponseBase:
    """Django has none, and without them Chromium cannot seek and Safari will not play."""
    # The range is cut from this wrapper, which the server's own one may not allow.
    environ = request.META | {"wsgi.file_wrapper": lambda file, size: FileWrapper(file, 256 * 1024)}
    try:
        sent = send_file(path, environ)
    except RequestedRangeNotSatisfiable as error:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{error.length}"})
    except FileNotFoundError:
        raise Http404 from None
    body, _, headers = sent.get_wsgi_response(environ)
    return StreamingHttpResponse(body, status=sent.status_code, headers=dict(headers))
