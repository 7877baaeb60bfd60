"""What workers were told, and what they agreed to, version by version."""

from django.db import models

from annotation.models.campaigns import Campaign, Membership


class PastGuidelines(models.Model):
    """A version that has been replaced. The campaign itself holds the current one."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="past_guidelines", db_index=False)
    version = models.PositiveIntegerField()
    guidelines = models.TextField(blank=True)
    examples = models.JSONField()
    replaced_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "version"], name="one_text_per_version")]

    def __str__(self) -> str:
        return f"guidelines {self.version} of {self.campaign}"


class ConsentText(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="consent_texts", db_index=False)
    version = models.PositiveIntegerField()
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "version"], name="one_consent_text_per_version")
        ]

    def __str__(self) -> str:
        return f"consent text {self.version} of {self.campaign}"


class Consent(models.Model):
    member = models.ForeignKey(Membership, models.PROTECT, related_name="consents", db_index=False)
    text = models.ForeignKey(ConsentText, models.PROTECT, related_name="consents")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "text"], name="one_consent_per_text")]

    def __str__(self) -> str:
        return f"{self.member} to {self.text}"
