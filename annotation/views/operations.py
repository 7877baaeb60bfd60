"""What monitoring asks for."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe

from annotation.models import Campaign


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """Redis is left out on purpose: people can go on working without it."""
    try:
        Campaign.objects.exists()
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    """For the owner, and for a scraper whose token opens nothing else."""
    token = settings.DOKODARE_METRICS_TOKEN
    has_token = token and constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}")
    if not (has_token or getattr(request.user, "is_owner", False)):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})

    from annotation.services.metrics import CONTENT_TYPE, exposition

    return HttpResponse(exposition(), content_type=CONTENT_TYPE)
