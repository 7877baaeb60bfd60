"""The record of who changed roles, settings and data, and who exported."""

from typing import Any

from annotation.models import Campaign, LogEntry, User
from annotation.services.locking import writing


def record(actor: User | None, campaign: Campaign | None, event: str, /, **details: Any) -> None:
    with writing():
        LogEntry.objects.create(actor=actor, campaign=campaign, event=event, details=details)
