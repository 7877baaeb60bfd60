from django.db import models

from annotation.models.campaigns import Campaign, Membership


class Period(models.Model):
    """Insert-only. The captions submitted before its end, as they stood when it was closed."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="periods")
    ends_at = models.DateTimeField()
    # The newest revision at closing. Revisions never change, so this fixes every caption's status.
    last_revision = models.BigIntegerField()
    rate = models.DecimalField(max_digits=9, decimal_places=2)
    currency = models.CharField(max_length=3)
    closed_by = models.ForeignKey(Membership, models.PROTECT, related_name="+")
    closed_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"period until {self.ends_at}"


class StatementLine(models.Model):
    """What one period changed for one worker. Verdicts are net of undos, so they can be negative."""

    period = models.ForeignKey(Period, models.PROTECT, related_name="lines")
    worker = models.ForeignKey(Membership, models.PROTECT, related_name="statement_lines")
    submitted = models.IntegerField(default=0)
    approved = models.IntegerField(default=0)
    surplus = models.IntegerField(default=0)
    rejected = models.IntegerField(default=0)
    # Not a change: all of the worker's captions that still wait, from this period or an earlier one.
    pending = models.IntegerField(default=0)
    paid = models.IntegerField(default=0)
    taken_back = models.IntegerField(default=0)
    amount = models.DecimalField(max_digits=15, decimal_places=2, default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["period", "worker"], name="one_line_per_worker")]

    def __str__(self) -> str:
        return f"{self.worker} in the {self.period}"
