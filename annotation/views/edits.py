"""Stops a form that was opened before somebody else's change from overwriting that change.

A form carries a baseline: a digest of each stored value that it was rendered from.
"""

import hashlib
import json
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from annotation.models import Campaign
from annotation.services.locking import changing

Values = dict[str, Any]

BASELINE_FIELD = "baseline"


class Edit:
    """One request's edit of the values that `read_values` returns. `labels` names them in messages."""

    def __init__(
        self,
        request: HttpRequest,
        campaign: Campaign,
        read_values: Callable[[], Values],
        labels: Mapping[str, Any],
    ) -> None:
        self.request, self.campaign, self.read_values, self.labels = request, campaign, read_values, labels
        # What the form shows, and what it posts back in BASELINE_FIELD. An invalid form keeps its baseline.
        self.initial = read_values()
        self.baseline = request.POST.get(BASELINE_FIELD) or encode_baseline(self.initial)

    def save(self, submitted: Values, write: Callable[..., object]) -> bool:
        """Call `write(**submitted)` and return True, unless that would overwrite a newer value.

        In that case add a message, and merge the user's own changes into the current values as `initial`.
        """
        with changing(self.campaign):
            current = self.read_values()
            # A value that the baseline lacks counts as unchanged.
            baseline = dict(zip(current, self.baseline.split(), strict=False))
            newer = [
                name
                for name, digest in baseline.items()
                if _digest(current[name]) != digest and current[name] != submitted[name]
            ]
            if not newer:
                write(**submitted)
                return True
        edited = {name: submitted[name] for name in baseline if _digest(submitted[name]) != baseline[name]}
        self.initial, self.baseline = current | edited, encode_baseline(current)
        self._report_conflict([name for name in newer if name in edited], newer, current)
        return False

    def _report_conflict(self, contested: list[str], newer: list[str], current: Values) -> None:
        text = _("Not saved. Changed while you were editing: %(names)s. Check the page and try again.")
        messages.error(self.request, text % {"names": ", ".join(str(self.labels[name]) for name in newer)})
        for name in contested:
            if isinstance(current[name], int | Decimal):
                text = _("%(name)s is now %(value)s. Trying again replaces that with your value.")
            else:
                text = _("%(name)s: trying again replaces the other change with yours.")
            messages.warning(self.request, text % {"name": self.labels[name], "value": current[name]})


def encode_baseline(values: Values) -> str:
    return " ".join(map(_digest, values.values()))


def _digest(value: Any) -> str:
    # Only Decimal needs `default`. 7.5 as typed and 7.50 as stored must be equal.
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=float).encode()).hexdigest()[:12]
