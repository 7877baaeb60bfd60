"""Rows of a caption import stay hidden until one small commit publishes them all."""

from django.db import models

from annotation.models.campaigns import Campaign


class CaptionImport(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="imports")
    published = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"import into {self.campaign}"


class Published[Row: models.Model](models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().exclude(batch__in=CaptionImport.objects.filter(published=False))
