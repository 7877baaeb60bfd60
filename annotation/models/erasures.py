from django.db import models


class Erasure(models.Model):
    """What is needed to keep one member erased through imports and restores. It holds no name.

    It has no foreign key, because it must survive restoring a backup that lacks the campaign or the member.
    """

    campaign_slug = models.SlugField(allow_unicode=True, db_index=False)
    pseudonym = models.CharField(max_length=16)
    # Empty for a member whom version 0.1.0 erased.
    name_digest = models.CharField(max_length=64, blank=True)
    in_notes = models.BooleanField(default=False)
    in_captions = models.BooleanField(default=False)
    # The digest of each normalised phrase that was redacted, and the name's [start, end] offsets in it.
    phrase_spans = models.JSONField(default=dict)
    created_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign_slug", "pseudonym"], name="one_erasure_per_member")
        ]

    def __str__(self) -> str:
        return f"erasure of {self.pseudonym}"
