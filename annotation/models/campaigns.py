import re
import secrets
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.accounts import User

MOST_CAPTIONS_PER_CLIP = 100
PSEUDONYM = re.compile("w-[0-9a-f]{10}")


class Campaign(models.Model):
    class State(models.TextChoices):
        RUNNING = "running", _("Under way")
        PAUSED = "paused", _("Paused")
        FINISHED = "finished", _("Ended")

    slug = models.SlugField(unique=True, allow_unicode=True)
    name = models.CharField(_("name"), max_length=100)
    captions_per_clip = models.PositiveSmallIntegerField(
        _("captions per clip"),
        default=5,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_CAPTIONS_PER_CLIP)],
    )
    guidelines = models.TextField(
        _("further guidelines"),
        blank=True,
        help_text=_("Workers see this below the four standard guidelines."),
    )
    # Each is {"is_good", "sentence", "why"}. They share the guidelines' version.
    examples = models.JSONField(default=list)
    guidelines_version = models.PositiveIntegerField(default=1)
    state = models.CharField(max_length=8, choices=State, default=State.RUNNING)
    # The text that workers must have agreed to, and the clips in a practice round. Each is off at 0.
    consent_version = models.PositiveIntegerField(default=0)
    practice_size = models.PositiveSmallIntegerField(default=0)
    pass_mark = models.PositiveSmallIntegerField(null=True)
    time_zone = models.CharField(_("time zone"), max_length=64, default="Asia/Tokyo")
    rate = models.DecimalField(
        _("pay for one caption"), max_digits=9, decimal_places=2, default=0, validators=[MinValueValidator(0)]
    )
    currency = models.CharField(_("currency"), max_length=3, default="JPY")
    rule_settings = models.JSONField(default=dict)
    # Captions that were assessed under an earlier number are assessed again.
    rules_version = models.PositiveIntegerField(default=1)
    # Counts the decisions and imports, so that a summary can tell when it is out of date.
    edition = models.BigIntegerField(default=0)
    last_ticket = models.BigIntegerField(default=0)
    # Set by the first export.
    split_seed = models.BigIntegerField(null=True)
    split_by = models.CharField(max_length=8, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("campaign")
        verbose_name_plural = _("campaigns")

    def __str__(self) -> str:
        return self.name


class Summary(models.Model):
    """What a job last computed about a whole campaign."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="summaries", db_index=False)
    kind = models.CharField(max_length=16)
    figures = models.JSONField()
    as_of = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "kind"], name="one_summary_per_kind")]

    def __str__(self) -> str:
        return f"{self.kind} of {self.campaign}"


class Role(models.TextChoices):
    """Each role may also do what those before it do."""

    WORKER = "worker", _("Worker")
    REVIEWER = "reviewer", _("Reviewer")
    MANAGER = "manager", _("Manager")


def new_pseudonym() -> str:
    return f"w-{secrets.token_hex(5)}"


class Membership(models.Model):
    """A person in a campaign. One who is known only from an imported file has no user."""

    class Standing(models.TextChoices):
        ACTIVE = "active", _("Active")
        SUSPENDED = "suspended", _("Suspended")
        ERASED = "erased", _("Erased")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="memberships")
    name = models.TextField()
    role = models.CharField(max_length=8, choices=Role, default=Role.WORKER)
    pseudonym = models.CharField(max_length=16, default=new_pseudonym)
    # A crowd worker has one membership for each browser. Where several are known to be one person, all of
    # them, the earliest included, refer to the earliest. Null for everyone else.
    primary = models.ForeignKey("self", models.SET_NULL, null=True, related_name="aliases")

    # What decides whether they may write. It is kept here so that a claim needs no other query.
    standing = models.CharField(max_length=9, choices=Standing, default=Standing.ACTIVE)
    consent_version = models.PositiveIntegerField(default=0)
    has_practised = models.BooleanField(default=False)
    # The version on their screen, or 0 for someone who has only used the API.
    guidelines_seen = models.PositiveIntegerField(default=0)
    # The captions still to write in a crowd worker's batch. Nobody else has a limit.
    batch_left = models.PositiveIntegerField(null=True)

    # The last ticket that this worker has passed in each lane.
    retry_cursor = models.BigIntegerField(default=0)
    fresh_cursor = models.BigIntegerField(default=0)
    claimed_at = models.DateTimeField(null=True)
    answered_at = models.DateTimeField(null=True)

    # The worker's record: captions that a reviewer read, and those of them corrected or rejected.
    reviewed = models.IntegerField(default=0)
    faulted = models.IntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="one_membership_per_user"),
            models.UniqueConstraint(fields=["campaign", "name"], name="one_member_per_name"),
            models.UniqueConstraint(fields=["campaign", "pseudonym"], name="one_member_per_pseudonym"),
        ]

    def __str__(self) -> str:
        return self.name

    def ranks_as(self, role: Role) -> bool:
        """Suspension takes away whatever lies above a worker's own pages."""
        held = Role.WORKER if self.is_suspended else self.role
        return Role.values.index(held) >= Role.values.index(role)

    @property
    def is_suspended(self) -> bool:
        return self.standing != self.Standing.ACTIVE

    @property
    def is_crowd_worker(self) -> bool:
        """Crowd workers are paid by their platform, and never through statements."""
        return self.batch_left is not None

    @property
    def has_new_guidelines(self) -> bool:
        return 0 < self.guidelines_seen < self.campaign.guidelines_version

    @property
    def reviews(self) -> bool:
        return self.ranks_as(Role.REVIEWER)

    @property
    def manages(self) -> bool:
        return self.ranks_as(Role.MANAGER)

    def may_review(self, worker_id: int | None) -> bool:
        """Only a manager may review their own captions."""
        return self.manages or (self.reviews and worker_id != self.pk)

    def list_aliases(self) -> list[Membership]:
        """Return every membership of this person in the campaign, this one included, the earliest first."""
        if self.primary_id is None:
            return [self]
        aliases = Membership.objects.filter(primary=self.primary_id).select_related("user").order_by("pk")
        return [self if alias == self else alias for alias in aliases]


def match_person(worker: Any) -> models.Q:
    """Match rows whose `worker` field is `worker` (an instance, id or expression) or one of its aliases."""
    return models.Q(worker=worker) | models.Q(worker__primary__aliases=worker)
