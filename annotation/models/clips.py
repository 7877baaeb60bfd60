from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign, Membership
from annotation.models.publishing import CaptionImport, Published


class Lane(models.TextChoices):
    """In the order that a claim looks at them."""

    RETRY = "retry"
    FRESH = "fresh"


class Clip(models.Model):
    class State(models.TextChoices):
        ACTIVE = "active", _("In use")
        REPORTED = "reported", _("Reported")
        REMOVED = "removed", _("Removed")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="clips", db_index=False)
    # The clip's id in files and releases. Workers never see it, because it gives the action away.
    name = models.TextField()
    # The id that `import_clips` gave its video, where the clip was created first and kept another name.
    video_id = models.TextField(blank=True, default="")
    label = models.TextField(blank=True)
    label_ja = models.TextField(blank=True)
    source = models.TextField(blank=True)
    licence = models.TextField(blank=True)
    # Of the original file, and empty while the clip has no video.
    sha256 = models.CharField(max_length=64, blank=True)
    seconds = models.FloatField(null=True)
    width = models.PositiveIntegerField(null=True)
    height = models.PositiveIntegerField(null=True)
    split = models.CharField(max_length=5, blank=True)
    state = models.CharField(max_length=8, choices=State, default=State.ACTIVE)
    batch = models.ForeignKey(CaptionImport, models.DO_NOTHING, null=True, related_name="+", db_index=False)

    # Negative where imported captions exceed the target.
    open_slots = models.IntegerField(default=0)
    # A clip has a ticket exactly while workers can claim it.
    lane = models.CharField(max_length=5, choices=Lane, default=Lane.FRESH)
    ticket = models.BigIntegerField(null=True)

    with_hidden = models.Manager["Clip"]()
    objects = Published["Clip"]()

    class Meta:
        default_manager_name = "objects"
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="one_clip_per_name")]
        indexes = [
            models.Index(
                fields=["campaign", "lane", "ticket"], condition=Q(ticket__isnull=False), name="open_clips"
            ),
            models.Index(fields=["campaign", "label"], name="clips_by_label"),
            models.Index(fields=["campaign", "state"], name="clips_by_state"),
        ]

    def __str__(self) -> str:
        return self.name


class StoredFile(models.Model):
    """The size and hash that a file had when it was written to the default storage."""

    name = models.CharField(max_length=200, primary_key=True)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    # Of a video's decoded frames before conversion, so that remuxes of one stream have the same value.
    frames_sha256 = models.CharField(max_length=64, blank=True)
    # Version 0.1.0 stored the file, and it was recorded later, without its original.
    is_backfilled = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Assignment(models.Model):
    """One worker's dealings with one clip. The constraints make "different people" a fact of the database."""

    class State(models.TextChoices):
        LEASED = "leased"
        SUBMITTED = "submitted"
        SKIPPED = "skipped"
        EXPIRED = "expired"
        REJECTED = "rejected"
        SURPLUS = "surplus"
        REPORTED = "reported"

    clip = models.ForeignKey(Clip, models.PROTECT, related_name="assignments", db_index=False)
    worker = models.ForeignKey(Membership, models.PROTECT, related_name="assignments", db_index=False)
    slot = models.PositiveSmallIntegerField(null=True)
    state = models.CharField(max_length=9, choices=State)
    # The state that a worker who is given the clip a second time had left it in.
    returned_after = models.CharField(max_length=9, choices=State, blank=True)
    leased_at = models.DateTimeField()
    # Set exactly while the state is "leased".
    expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["clip", "slot"], name="one_worker_per_slot"),
            models.UniqueConstraint(fields=["clip", "worker"], name="one_slot_per_worker"),
        ]
        indexes = [
            models.Index(fields=["worker", "state"], name="assignments_by_worker"),
            models.Index(fields=["expires_at"], condition=Q(expires_at__isnull=False), name="leases"),
        ]

    def __str__(self) -> str:
        return f"assignment {self.pk}"


class Report(models.Model):
    class Cause(models.TextChoices):
        BROKEN = "broken", _("It does not play properly")
        NOBODY = "nobody", _("Nobody is in it")
        UNSUITABLE = "unsuitable", _("It is unsuitable")

    clip = models.ForeignKey(Clip, models.PROTECT, related_name="reports")
    worker = models.ForeignKey(Membership, models.PROTECT, related_name="reports")
    cause = models.CharField(max_length=10, choices=Cause)
    created_at = models.DateTimeField(auto_now_add=True)
    settled_by = models.ForeignKey("Decision", models.PROTECT, null=True, related_name="reports")

    def __str__(self) -> str:
        return f"{self.clip}: {self.cause}"
