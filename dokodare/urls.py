from django.urls import include, path

from annotation.admin.campaign import new_campaign
from annotation.admin.site import site

urlpatterns = [
    path("api/v1/", include("annotation.api.urls")),
    path("admin/", site.urls),
    path("new-campaign/", new_campaign, name="new-campaign"),
    path("", include("annotation.views.urls")),
]
