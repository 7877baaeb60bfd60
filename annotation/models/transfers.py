from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign, Membership


class AllowedFolder(models.Model):
    """A folder on the server that the owner lets one campaign's managers import from."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="allowed_folders", db_index=False)
    path = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "path"], name="one_allowance_per_folder")]

    def __str__(self) -> str:
        return self.path


class Transfer(models.Model):
    """An import or an export that a manager asked for in the browser, and that a job carries out."""

    class Kind(models.TextChoices):
        UPLOAD = "upload", _("Uploaded clips")
        FOLDER = "folder", _("Clips from a folder")
        CAPTIONS = "captions", _("Captions")
        RELEASE = "release", _("Release")

    class State(models.TextChoices):
        UPLOADING = "uploading", _("Uploading")
        WAITING = "waiting", _("Waiting for its turn")
        RUNNING = "running", _("Running")
        DONE = "done", _("Finished")
        FAILED = "failed", _("Not finished")

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="transfers")
    started_by = models.ForeignKey(Membership, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    options = models.JSONField(default=dict)
    state = models.CharField(max_length=9, choices=State, default=State.UPLOADING)
    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(auto_now=True)
    # Runs since a manager last asked. There is more than one only after a kill.
    runs = models.PositiveSmallIntegerField(default=0)

    stage = models.TextField(blank=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)

    counts = models.JSONField(default=dict)
    notes = models.TextField(blank=True)
    error = models.TextField(blank=True)
    # What there is to download, by its name in the default storage: a release, or a table of bad rows.
    product = models.TextField(blank=True)
    product_bytes = models.BigIntegerField(default=0)
    # Counts within the campaign. It is assigned once the release is written, so a failed one takes none.
    release_number = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def is_busy(self) -> bool:
        return self.state in (self.State.WAITING, self.State.RUNNING)

    @property
    def release_name(self) -> str:
        return f"{self.campaign.slug}-release-{self.release_number}"


class ReleaseCounter(models.Model):
    """Kept apart from the transfers, so that a deleted release's number is not used again."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    last_number = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"release {self.last_number}"


class Upload(models.Model):
    """A file that a transfer still needs. Its name in the storage is ours, and no view sends it back."""

    transfer = models.ForeignKey(Transfer, models.CASCADE, related_name="uploads", db_index=False)
    # Its purpose, such as clips or sources, and below that the path that it had on the manager's computer.
    path = models.TextField()
    stored_as = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["transfer", "path"], name="one_upload_per_path")]

    def __str__(self) -> str:
        return self.path
