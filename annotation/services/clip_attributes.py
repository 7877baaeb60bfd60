"""The labels, sources, splits and licences that a caption table gives to clips."""

from collections.abc import Mapping

from annotation.models import Campaign, Clip
from annotation.services.bulk_sql import update_rows
from annotation.services.locking import changing
from annotation.services.sources import fill_in, set_sources
from annotation.services.splits import validate_given_splits
from pipeline.readers.caption_plan import CaptionPlan, ClipAttributes
from pipeline.readers.notes import format_list

# A split is never replaced, because earlier releases may have used it.
_UPDATABLE_FIELDS = ("label", "source")


class AttributeChanges:
    """Compares `plan` with the stored clips, and refuses splits that would leak. Only `apply` writes.

    A clip adopts a value where it has none or, with `update`, in `_UPDATABLE_FIELDS`. `sources` comes from
    --sources, and wins over both the table and the stored clip.
    """

    def __init__(self, slug: str, plan: CaptionPlan, sources: Mapping[str, str], update: bool) -> None:
        self._values = {
            field: {name: given[index] for name, given in plan.clips.items() if given[index]}
            for index, field in enumerate(ClipAttributes._fields)
        }
        self._relabelled: list[tuple[int, str]] = []
        self.notes: list[str] = []
        for field, values in self._values.items():
            clips = Clip.objects.filter(campaign__slug=slug).exclude(**{field: ""})
            differences = []
            for pk, name, stored in clips.values_list("pk", "name", field).iterator() if values else ():
                if (given := values.get(name, stored)) == stored or (field == "source" and name in sources):
                    continue
                differences.append(f"{name} has {stored}, the file {given}")
                if not (update and field in _UPDATABLE_FIELDS):
                    del values[name]
                elif field == "label":
                    self._relabelled.append((pk, given))
            if differences:
                self.notes.append(_describe_differences(field, differences, update))
        self._values["source"] |= sources
        split_by = "clip" if plan.is_release else None
        validate_given_splits(slug, self._values["split"], self._values["source"], split_by)

    def apply(self, campaign: Campaign) -> None:
        set_sources(campaign, self._values["source"])
        if self._relabelled:
            with changing(campaign):
                update_rows(Clip, ["label"], self._relabelled, label_ja="")
        for field in "label", "licence", "split":
            fill_in(campaign, field, self._values[field])


def _describe_differences(field: str, differences: list[str], update: bool) -> str:
    listed = f"{len(differences):,} ({format_list(differences, '; ')})."
    if field not in _UPDATABLE_FIELDS:
        return f"Clips that keep their own {field}, and not the file's: {listed}"
    if update:
        return f"Clips that take the file's {field}: {listed}"
    return f"Clips that keep their own {field}, and not the file's: {listed} --update replaces it."
