from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign, Membership
from annotation.models.captions import Caption
from annotation.models.clips import Clip


class Decision(models.Model):
    """One act of a reviewer, on one caption or on thousands: the who, when and why of its revisions."""

    class Kind(models.TextChoices):
        APPROVE = "approve", _("Approved")
        REJECT = "reject", _("Rejected")
        CORRECT = "correct", _("Corrected")
        REPLACE = "replace", _("Replaced")
        KEEP_CLIP = "keep", _("Kept a reported clip")
        REMOVE_CLIP = "remove", _("Removed a reported clip")
        AMEND = "amend", _("Amended by its worker")
        REOPEN = "reopen", _("Sent back to review")
        IMPORT = "import", _("Updated by an import")
        JOIN = "join", _("Made surplus: one person, two captions")
        UNDO = "undo", _("Undid a decision")

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="decisions")
    # Null for a decision made by a command.
    reviewer = models.ForeignKey(Membership, models.PROTECT, null=True, related_name="decisions")
    kind = models.CharField(max_length=8, choices=Kind)
    # Set where the decision was made while looking at one clip.
    clip = models.ForeignKey(Clip, models.PROTECT, null=True, related_name="decisions")
    # What the kind needs: a basis, a reason for rejection, or a slot with a text and its replacement.
    details = models.JSONField(default=dict)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")
    created_at = models.DateTimeField(auto_now_add=True)

    # Captions in all, those dealt with so far, and those of them that changed.
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.kind} by {self.reviewer_name}"

    @property
    def reviewer_name(self) -> str:
        return self.reviewer.name if self.reviewer else str(_("Command line"))

    @property
    def unchanged_count(self) -> int:
        return max(0, self.done - self.changed)

    @property
    def running(self) -> bool:
        return self.done < self.total


class DecisionSlice(models.Model):
    """The ids of some captions that a bulk decision has yet to reach."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="slices")
    captions = models.JSONField()

    def __str__(self) -> str:
        return f"slice of decision {self.decision_id}"


class ReviewLease(models.Model):
    """Keeps other reviewers' queues away from a clip for a while."""

    clip = models.OneToOneField(Clip, models.CASCADE, primary_key=True)
    reviewer = models.ForeignKey(Membership, models.CASCADE)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.clip} with {self.reviewer}"


class Audit(models.Model):
    """A random sample of the low-risk remainder. Both are fixed before anything is read."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="audits")
    reviewer = models.ForeignKey(Membership, models.PROTECT, related_name="audits")
    created_at = models.DateTimeField(auto_now_add=True)
    population = models.PositiveIntegerField()
    sample_size = models.PositiveIntegerField()
    sample = models.ManyToManyField(Caption, related_name="audits")
    # The ids of the population without the sample, until the audit is closed.
    remainder = models.JSONField()

    # Set when the audit is closed, with `approval` if that was by approving the remainder.
    closed_at = models.DateTimeField(null=True)
    errors = models.PositiveIntegerField(null=True)
    bound = models.FloatField(null=True)
    approval = models.OneToOneField(Decision, models.PROTECT, null=True, related_name="audit")

    def __str__(self) -> str:
        return f"audit {self.pk}"

    @property
    def unsampled(self) -> int:
        return self.population - self.sample_size
