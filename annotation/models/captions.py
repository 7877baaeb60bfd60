from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign, Membership
from annotation.models.clips import Clip
from annotation.models.publishing import CaptionImport, Published
from pipeline.text.template import Phrases


class Status(models.TextChoices):
    PENDING = "pending", _("Pending")
    APPROVED = "approved", _("Approved")
    REJECTED = "rejected", _("Rejected")
    SURPLUS = "surplus", _("Surplus")


# A caption in one of these takes up one of its clip's slots.
COUNTED = (Status.PENDING, Status.APPROVED)


class Basis(models.TextChoices):
    """How a caption came to be approved or rejected."""

    READ = "read", _("read")
    BULK = "bulk", _("in bulk")
    AUDIT = "audit", _("after an audit")
    IMPORT = "import", _("on import")


class CaptionState(models.Model):
    """What review can change: a caption holds the present state, and each revision a past one."""

    place = models.TextField()
    person = models.TextField()
    action = models.TextField()
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    basis = models.CharField(max_length=6, choices=Basis, blank=True)
    rejection = models.TextField(blank=True)
    corrected = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)

    class Meta:
        abstract = True

    @property
    def phrases(self) -> Phrases:
        return Phrases(self.place, self.person, self.action)


class Caption(CaptionState):
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="captions", db_index=False)
    clip = models.ForeignKey(Clip, models.PROTECT, related_name="captions", db_index=False)
    worker = models.ForeignKey(Membership, models.PROTECT, null=True, related_name="captions")
    batch = models.ForeignKey(CaptionImport, models.DO_NOTHING, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField()
    changed_at = models.DateTimeField()
    seconds = models.FloatField(null=True)
    repeats = models.PositiveSmallIntegerField(default=0)
    # The version that its worker had been shown. An imported caption has none.
    guidelines_version = models.PositiveIntegerField(null=True)

    # The assessment job fills the rest. A change of phrases empties the sentence in the same write.
    sentence = models.TextField(blank=True)
    # The ids of the rules that found something, each between spaces so that a filter can match one.
    rules = models.TextField(blank=True)
    risk = models.FloatField(default=0)
    # Null while the clip has no other caption to compare with.
    disagreement = models.FloatField(null=True)
    risk_reasons = models.TextField(blank=True)
    # The campaign's rules_version at the last assessment, or 0 while this caption waits for one.
    assessed_under = models.PositiveIntegerField(default=0)

    with_hidden = models.Manager["Caption"]()
    objects = Published["Caption"]()

    class Meta:
        default_manager_name = "objects"
        indexes = [
            # With worker, or asking whether one has answered a clip would read all of their captions.
            models.Index(fields=["clip", "worker"], name="captions_by_clip"),
            # With all that the review queue and the audit filter by, or they would visit rows out of order.
            models.Index(
                fields=[
                    "campaign",
                    "status",
                    "-risk",
                    "batch",
                    "basis",
                    "corrected",
                    "assessed_under",
                    "worker",
                    "clip",
                    "rules",
                    "sentence",
                ],
                name="captions_by_risk",
            ),
            models.Index(fields=["campaign", "assessed_under"], name="captions_to_assess"),
            # Lists a campaign in order, and a search reads a third of the bytes that the table has.
            models.Index(fields=["campaign", "id", "sentence", "rules", "batch"], name="captions_to_search"),
        ]

    def __str__(self) -> str:
        return self.phrases.sentence

    @property
    def is_amendable(self) -> bool:
        return self.status == Status.PENDING and not self.corrected

    @property
    def reason_ids(self) -> list[str]:
        return self.risk_reasons.split()


class Revision(CaptionState):
    """Insert-only. Version 1 is the text as typed; each later one is the state that a decision left."""

    caption = models.ForeignKey(Caption, models.DO_NOTHING, related_name="revisions", db_index=False)
    decision = models.ForeignKey(
        "Decision", models.PROTECT, null=True, related_name="revisions", db_index=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["caption", "version"], name="one_revision_per_version")
        ]
        indexes = [
            models.Index(
                fields=["decision", "caption"],
                condition=Q(decision__isnull=False),
                name="revisions_by_decision",
            )
        ]

    def __str__(self) -> str:
        return f"caption {self.caption_id}, version {self.version}"
