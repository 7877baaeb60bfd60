"""Links that let new people into a campaign, and the batches that crowd workers do."""

import secrets
from typing import Self

from django.core.signing import BadSignature, Signer
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.accounts import User
from annotation.models.campaigns import Campaign, Membership, Role

# Prolific replaces each placeholder for each participant.
PROLIFIC_QUERY_STRING = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"


def new_key() -> str:
    return secrets.token_hex(6)


class Entrance(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE)
    issuer = models.ForeignKey(User, models.PROTECT, related_name="+")
    key = models.CharField(max_length=12, unique=True, default=new_key)
    note = models.CharField(max_length=100, blank=True)
    most_uses = models.PositiveIntegerField()
    uses = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField()
    is_closed = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.note

    @property
    def query_string(self) -> str:
        """What follows the secret in the address that managers copy."""
        return ""

    @property
    def secret(self) -> str:
        """Signed and not stored: managers can copy it again, yet a copy of the database opens nothing."""
        return self._signer().sign(self.key)

    @classmethod
    def with_secret(cls, secret: str) -> Self | None:
        try:
            key = cls._signer().unsign(secret)
        except BadSignature:
            return None
        return cls._default_manager.select_related("campaign").filter(key=key).first()

    @classmethod
    def _signer(cls) -> Signer:
        return Signer(salt=cls.__name__, sep="~")

    @property
    def is_open(self) -> bool:
        return not self.is_closed and self.uses < self.most_uses and timezone.now() < self.expires_at


class Invitation(Entrance):
    role = models.CharField(max_length=8, choices=Role, default=Role.WORKER)


class CrowdLink(Entrance):
    class Platform(models.TextChoices):
        CROWDWORKS = "crowdworks", _("CrowdWorks")
        LANCERS = "lancers", _("Lancers")
        YAHOO = "yahoo", _("Yahoo! Crowdsourcing")
        PROLIFIC = "prolific", "Prolific"

    platform = models.CharField(max_length=10, choices=Platform)
    batch_size = models.PositiveIntegerField()
    batches_per_person = models.PositiveIntegerField(default=1)
    # It holds the platform's own code, so a worker sees it only after finishing.
    return_url = models.URLField(max_length=500, blank=True)

    @property
    def query_string(self) -> str:
        return PROLIFIC_QUERY_STRING if self.platform == self.Platform.PROLIFIC else ""


class Batch(models.Model):
    """One use of a crowd link. While it lasts, its worker's `batch_left` counts down."""

    link = models.ForeignKey(CrowdLink, models.PROTECT, related_name="batches")
    worker = models.ForeignKey(Membership, models.PROTECT, related_name="batches")
    # As the address gave it. Anyone can edit that, so it opens nothing.
    platform_id = models.CharField(max_length=64, blank=True)
    # Prolific's SESSION_ID, which its export calls the submission id.
    submission_id = models.CharField(max_length=64, blank=True)
    started_at = models.DateTimeField(auto_now_add=True)

    finished_at = models.DateTimeField(null=True)
    written = models.PositiveIntegerField(default=0)
    code = models.CharField(max_length=16, blank=True, db_index=True)

    # When a manager's check first found the code, and a digest of the submission that held it.
    accepted_at = models.DateTimeField(null=True)
    accepted_from = models.CharField(max_length=64, blank=True)
    # Keyed digests of that submission's `Identifiers`, by field name. It lacks those that the table lacked.
    accepted_identifiers = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"batch {self.pk}"
