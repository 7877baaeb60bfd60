"""The Django admin, for reviewers and managers. A role in a campaign opens it, never `is_staff`."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from annotation import access
from annotation.admin.urls import CAMPAIGN_PAGES
from annotation.views.home import home


class Site(admin.AdminSite):
    """It has no model forms: they would write past the services, and so past revisions and slots."""

    def has_permission(self, request: HttpRequest) -> bool:
        return any(member.reviews for member in access.memberships(access.signed_in(request)))

    def index(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:  # type: ignore[override]
        if not self.has_permission(request):
            raise PermissionDenied
        return home(request)

    def get_urls(self) -> list[Any]:
        return [path("", self.index, name="index"), path("campaigns/<str:slug>/", include(CAMPAIGN_PAGES))]


site = Site()
