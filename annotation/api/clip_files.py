"""A clip's video and filmstrip, for those entitled to them."""

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

from annotation import access
from annotation.api.protocol import AnyAccept
from annotation.services.clip_files import filmstrip_name, video_name
from annotation.views.files import send_stored


class Video(APIView):
    content_negotiation_class = AnyAccept

    @extend_schema(responses={(code, "video/mp4"): OpenApiTypes.BINARY for code in (200, 206)})
    def get(self, request: Request, clip_number: int) -> HttpResponseBase:
        """The clip, with byte ranges."""
        clip = access.watchable_clip(request, clip_number)
        return send_stored(request, video_name(clip.sha256), download_name="clip.mp4")


class Filmstrip(APIView):
    content_negotiation_class = AnyAccept

    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, clip_number: int) -> HttpResponseBase:
        """A row of the clip's frames, one a second."""
        clip = access.watchable_clip(request, clip_number)
        return send_stored(request, filmstrip_name(clip.sha256), download_name="clip.jpg")
