"""Refusals that pages and the API answer with a status of their own."""

from django.core.exceptions import PermissionDenied

from pipeline.refusal import Refusal


class Conflict(Refusal):
    """Somebody else, or an earlier request, got there first."""


class Forbidden(Refusal):
    """The member's role does not allow it."""


class Barred(Forbidden, PermissionDenied):
    """Something stands between a member and their work: `obstacle` names it for the worker's screen."""

    def __init__(self, explanation: object, obstacle: str) -> None:
        super().__init__(str(explanation))
        self.obstacle = obstacle
