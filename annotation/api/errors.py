"""The services' refusals as API replies."""

from typing import Any

from rest_framework import status
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.api.serializers import FindingsSerializer
from annotation.services.errors import Barred, Conflict, Forbidden
from annotation.services.findings import PhraseErrors
from pipeline.refusal import Refusal

STATUSES = {Conflict: status.HTTP_409_CONFLICT, Forbidden: status.HTTP_403_FORBIDDEN}


def reply_to_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, PhraseErrors):
        return Response(FindingsSerializer(error.checked).data, status.HTTP_422_UNPROCESSABLE_ENTITY)
    if isinstance(error, Barred):
        return Response({"detail": str(error), "obstacle": error.obstacle}, status.HTTP_403_FORBIDDEN)
    if isinstance(error, Refusal):
        return Response({"detail": str(error)}, STATUSES.get(type(error), status.HTTP_400_BAD_REQUEST))
    return exception_handler(error, context)
