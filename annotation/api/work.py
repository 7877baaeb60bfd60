"""The worker's API."""

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.serializers import (
    AssignmentsSerializer,
    AttemptSerializer,
    BarredSerializer,
    DetailSerializer,
    FindingsSerializer,
    PhrasesSerializer,
    ReportSerializer,
    assignments_body,
    phrases_of,
    validated,
)
from annotation.models import Report
from annotation.services import answers, queue
from annotation.services.findings import check_typed

NEXT_CLIPS = {200: AssignmentsSerializer, 403: BarredSerializer}


@extend_schema(request=None, responses=NEXT_CLIPS)
@api_view(["POST"])
def claim(request: Request, slug: str) -> Response:
    """The worker's current clip and the next one, or none when no work is left."""
    worker = access.member(request, slug)
    return Response(assignments_body(worker, queue.claim(worker)))


@extend_schema(
    request=AttemptSerializer,
    responses={
        201: AssignmentsSerializer,
        **NEXT_CLIPS,
        409: DetailSerializer,
        422: FindingsSerializer,
    },
)
@api_view(["POST"])
def submit(request: Request, assignment_id: int) -> Response:
    """Store a caption and claim the next clip. A repeat gets 200 and stores nothing."""
    assignment = access.own_assignment(request, assignment_id)
    data = validated(AttemptSerializer, request)
    submitted = answers.submit(
        assignment, phrases_of(data), data.get("seen_warnings"), data.get("previous_captions")
    )
    code = status.HTTP_201_CREATED if submitted.is_new else status.HTTP_200_OK
    return Response(assignments_body(assignment.worker, submitted.leases), code)


@extend_schema(request=None, responses=NEXT_CLIPS)
@api_view(["POST"])
def skip(request: Request, assignment_id: int) -> Response:
    """Leave the clip to other workers and claim the next."""
    assignment = access.own_assignment(request, assignment_id)
    return Response(assignments_body(assignment.worker, answers.skip(assignment)))


@extend_schema(request=ReportSerializer, responses=NEXT_CLIPS)
@api_view(["POST"])
def report(request: Request, assignment_id: int) -> Response:
    """Hold the clip for a reviewer and claim the next."""
    assignment = access.own_assignment(request, assignment_id)
    cause = Report.Cause(validated(ReportSerializer, request)["cause"])
    return Response(assignments_body(assignment.worker, answers.report(assignment, cause)))


@extend_schema(request=PhrasesSerializer, responses=FindingsSerializer)
@api_view(["POST"])
def check(request: Request, slug: str) -> Response:
    """What the campaign's rules find in three phrases. Nothing is stored."""
    campaign = access.member(request, slug).campaign
    typed = phrases_of(validated(PhrasesSerializer, request))
    return Response(FindingsSerializer(check_typed(campaign, typed)).data)
