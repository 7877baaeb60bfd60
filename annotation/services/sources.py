"""What an import learns about clips that the campaign already has: their sources, above all."""

from collections.abc import Mapping, Sequence

from annotation.models import Campaign, Clip
from annotation.services.bulk_sql import update_rows
from annotation.services.locking import changing


def set_sources(campaign: Campaign, sources: Mapping[str, str]) -> None:
    """A later table corrects an earlier one. The next export finds any leak that this reveals."""
    _write(campaign, "source", _differing(campaign, "source", sources))


def fill_in(campaign: Campaign, field: str, values: Mapping[str, str]) -> int:
    """Set the field where a clip has none. Returns how many clips keep another value."""
    differing = _differing(campaign, field, values)
    blank = [(pk, present, value) for pk, present, value in differing if not present]
    _write(campaign, field, blank)
    return len(differing) - len(blank)


def _differing(campaign: Campaign, field: str, values: Mapping[str, str]) -> list[tuple[int, str, str]]:
    clips = (
        Clip.objects.filter(campaign=campaign).values_list("pk", "name", field)
        if any(values.values())
        else ()
    )
    return [
        (pk, present, value)
        for pk, name, present in clips
        if (value := values.get(name)) and value != present
    ]


def _write(campaign: Campaign, field: str, changes: Sequence[tuple[int, str, str]]) -> None:
    if changes:
        with changing(campaign):  # at once, so that no export sees half of a source's clips
            update_rows(Clip, [field], [(pk, value) for pk, _, value in changes])
