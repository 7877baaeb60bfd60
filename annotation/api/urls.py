from django.urls import path
from drf_spectacular.views import SpectacularAPIView

from annotation.api import clip_files, review, work

urlpatterns = [
    path("assignments/<int:assignment_id>/submit", work.submit),
    path("assignments/<int:assignment_id>/skip", work.skip),
    path("assignments/<int:assignment_id>/report", work.report),
    path("clips/<int:clip_number>/video", clip_files.Video.as_view(), name="video"),
    path("clips/<int:clip_number>/filmstrip", clip_files.Filmstrip.as_view(), name="filmstrip"),
    path("campaigns/<str:slug>/claim", work.claim),
    path("campaigns/<str:slug>/check", work.check),
    path("campaigns/<str:slug>/captions", review.Captions.as_view()),
    path("campaigns/<str:slug>/captions/<int:caption_id>/amend", review.amend),
    path("campaigns/<str:slug>/clips/<int:clip_number>/decisions", review.decide),
    path("campaigns/<str:slug>/decisions/<int:decision_id>/undo", review.undo),
    path("schema/", SpectacularAPIView.as_view()),
]
