"""Listing captions, and changing them once they are stored."""

from typing import Any

from django.db.models import BigAutoField
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view
from rest_framework.generics import ListAPIView
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.serializers import (
    CaptionSerializer,
    DetailSerializer,
    FindingsSerializer,
    PhrasesSerializer,
    SubmitSerializer,
    phrases_of,
    validated,
)
from annotation.filters import CaptionFilter
from annotation.models import Clip, Decision, Role
from annotation.services import bulk_review, review
from annotation.services.search import count_matches

Kind = Decision.Kind


class CaptionPages(CursorPagination):
    """By id, so that the last page is as quick as the first and no caption is missed while people work."""

    ordering = "id"
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        paged = super().get_paginated_response_schema(schema)
        paged["properties"]["count"] = {"type": "integer"}
        return paged


@extend_schema(parameters=[OpenApiParameter(name) for name in CaptionFilter.base_fields])
class Captions(ListAPIView[Any]):
    """The campaign's captions in every status, oldest first."""

    serializer_class = CaptionSerializer
    pagination_class = CaptionPages

    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        campaign = access.member(request, kwargs["slug"], Role.REVIEWER).campaign
        captions = CaptionFilter(campaign, request.query_params).captions()
        pages = CaptionPages()
        page = pages.paginate_queryset(captions.prefetch_related("clip", "worker"), request) or []
        count = captions.count() if pages.cursor else count_matches(page, pages.page_size, captions)
        listed = CaptionSerializer(page, many=True, context={"campaign": campaign}).data
        return Response({"count": count, **pages.get_paginated_response(listed).data})


class SeenSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(min_value=1, max_value=BigAutoField.MAX_BIGINT)
    version = serializers.IntegerField(help_text="As it was read. If it has changed since, the reply is 409.")


class DecideSerializer(PhrasesSerializer):
    kind = serializers.ChoiceField(
        [Kind.APPROVE, Kind.REJECT, Kind.CORRECT, Kind.KEEP_CLIP, Kind.REMOVE_CLIP]
    )
    captions = serializers.ListField(child=SeenSerializer(), default=list, max_length=1000)
    reason = serializers.CharField(default="", allow_blank=True, max_length=500, help_text="For a rejection.")


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    class Meta:
        model = Decision
        fields = ("id", "changed")


REFUSALS = {403: DetailSerializer, 409: DetailSerializer}


@extend_schema(
    request=DecideSerializer, responses={201: DecisionSerializer, 422: FindingsSerializer, **REFUSALS}
)
@api_view(["POST"])
def decide(request: Request, slug: str, clip_number: int) -> Response:
    """Approve or reject captions of one clip, correct one, or settle the clip's reports."""
    reviewer = access.member(request, slug, Role.REVIEWER)
    clip = get_object_or_404(Clip, campaign=reviewer.campaign, pk=clip_number)
    data = validated(DecideSerializer, request)
    seen = {caption["id"]: caption["version"] for caption in data["captions"]}
    match data["kind"]:
        case Kind.APPROVE:
            decision = review.approve(reviewer, clip, seen)
        case Kind.REJECT:
            decision = review.reject(reviewer, clip, seen, data["reason"])
        case Kind.CORRECT:
            decision = review.correct(reviewer, clip, seen, phrases_of(data))
        case kind:
            decision = review.settle_reports(reviewer, clip, keep=kind == Kind.KEEP_CLIP)
    return Response(DecisionSerializer(decision).data, status.HTTP_201_CREATED)


@extend_schema(request=None, responses={201: DecisionSerializer, **REFUSALS})
@api_view(["POST"])
def undo(request: Request, slug: str, decision_id: int) -> Response:
    """Put back what a decision changed."""
    reviewer = access.member(request, slug, Role.REVIEWER)
    decisions = reviewer.campaign.decisions.exclude(kind=Kind.AMEND)
    decision = bulk_review.undo(reviewer, get_object_or_404(decisions, pk=decision_id))
    return Response(DecisionSerializer(decision).data, status.HTTP_201_CREATED)


class AmendSerializer(SubmitSerializer):
    version = serializers.IntegerField()


@extend_schema(request=AmendSerializer, responses={204: None, 409: DetailSerializer, 422: FindingsSerializer})
@api_view(["POST"])
def amend(request: Request, slug: str, caption_id: int) -> Response:
    """Change one's own caption, until it is reviewed."""
    worker = access.member(request, slug)
    caption = get_object_or_404(worker.captions, pk=caption_id)
    data = validated(AmendSerializer, request)
    review.amend(worker, caption, data["version"], phrases_of(data), data.get("seen_warnings"))
    return Response(status=status.HTTP_204_NO_CONTENT)
