from django.db import models


class Job(models.Model):
    """Background work that is still to do. Its kind and subject are its dedupe key."""

    kind = models.CharField(max_length=16)
    # The id of the campaign, decision or import to work on.
    subject = models.BigIntegerField()
    due_at = models.DateTimeField()
    leased_until = models.DateTimeField(null=True)
    # Cleared when a run starts, so that a request which arrives during the run gets another.
    wanted = models.BooleanField(default=True)
    attempts = models.PositiveIntegerField(default=0)
    last_error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="one_job_per_subject")]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"
