from django.db import models

from annotation.models.accounts import User
from annotation.models.campaigns import Campaign


class LogEntry(models.Model):
    """Insert-only. People are references and never text, so that erasing one leaves no name here."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, null=True, related_name="log")
    # Nobody, for a command.
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="acts")
    event = models.CharField(max_length=32)
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.event
