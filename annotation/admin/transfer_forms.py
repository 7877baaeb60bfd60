"""The options of imports and releases. A message may name one as its command does, so its label does too."""

import os
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from django import forms
from django.core.files import File
from django.utils.functional import lazy
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.services.splits import SEEDS, SplitRequest
from exporters.formats import FORMATS, with_jsonl
from exporters.release import Settings
from pipeline.readers import files
from pipeline.readers.columns import CAPTION_HEADINGS
from pipeline.text.tokenise import DEFAULT_TOKENIZER, KYTEA_MODEL, TOKENIZERS

COLUMN_TITLES = {
    "clip": _("Clip"),
    "place": _("Where?"),
    "person": _("Who?"),
    "action": _("Doing what?"),
    "worker": _("Worker"),
    "label": _("Label"),
    "source": pgettext_lazy("column", "Source"),
    "split": pgettext_lazy("column", "Split"),
}


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class TablesField(forms.FileField):
    """Cleans to a list of files."""

    def clean(self, data: Any, initial: Any = None) -> list[File]:
        clean_one = super().clean
        given = data if isinstance(data, list) else [data]
        tables = [table for table in map(clean_one, given) if table]
        if any(table.size > files.MAX_BYTES for table in tables):
            message = _("This file is over the limit of %(size)s GB.")
            raise forms.ValidationError(message % {"size": files.MAX_BYTES // 10**9})
        return tables


def _tables(label: Any, help_text: Any) -> TablesField:
    return TablesField(label=label, help_text=help_text, required=False, widget=SeveralFiles)


def _with_option(label: Any, option: str) -> Any:
    return lazy(format_html, SafeString)("{} <code>{}</code>", label, option)


def _switch(label: Any, option: str) -> forms.BooleanField:
    return forms.BooleanField(label=_with_option(label, option), required=False)


def _sources() -> TablesField:
    return _tables(
        _("Sources (optional)"),
        _("A table of clip and source, or STAIR's clipping scripts. Clips of one source stay in one split."),
    )


class TransferForm(forms.Form):
    # The fields that are folded away until somebody wants them.
    rare: Iterable[str] = ()

    def usual_fields(self) -> dict[str, Any]:
        """As parts/fields.html takes them. A group of boxes needs a fieldset, which its page writes."""
        single = (field for field in self if not field.use_fieldset)
        return {"visible_fields": [field for field in single if field.name not in self.rare]}

    def rare_fields(self) -> dict[str, Any]:
        return {"visible_fields": [field for field in self if field.name in self.rare]}

    def tables(self) -> dict[str, list[File]]:
        return {name: value for name, value in self.cleaned_data.items() if self._is_table(name)}

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if not self._is_table(name)}

    def _is_table(self, name: str) -> bool:
        return isinstance(self.fields[name], TablesField)


class ClipsForm(TransferForm):
    rare = ("id_prefix", "lists", "excludes")

    sources = _sources()
    id_prefix = forms.CharField(
        label=_with_option(_("Prefix"), "--prefix"),
        help_text=_("Goes before each clip's id, so that files with names already in use can come in."),
        required=False,
        max_length=100,
    )
    lists = _tables(_("Only the clips in these lists"), _("Such as STAIR's videolist files."))
    excludes = _tables(_("Leave out the clips in these lists"), "")


class FolderForm(ClipsForm):
    field_order = ["folder", "below"]

    folder = forms.ChoiceField(label=_("Allowed folder"))
    below = forms.CharField(
        label=_("Folder inside it (optional)"),
        help_text=_("A clip's label is its folder, so choose the one that holds the labels' folders."),
        required=False,
        max_length=1000,
    )

    def __init__(self, allowed: Iterable[str], *data: Any) -> None:
        super().__init__(*data)
        self.fields["folder"].choices = [(path, path) for path in allowed]  # type: ignore[attr-defined]


class AllowanceForm(forms.Form):
    path = forms.CharField(label=_("Path on the server"), max_length=1000)


class CaptionOptionsForm(TransferForm):
    rare = tuple(CAPTION_HEADINGS)

    approved = _switch(_("The captions need no review"), "--approved")
    update = _switch(_("Store rows that differ from an earlier import as corrections"), "--update")
    create_clips = _switch(_("Add unknown clips, without video"), "--create-clips")
    skip_invalid = _switch(_("Import the good rows, and skip the bad ones"), "--skip-invalid")
    dry_run = _switch(_("Only check the file, and import nothing"), "--dry-run")

    def __init__(self, *data: Any, **keywords: Any) -> None:
        super().__init__(*data, **keywords)
        for name in CAPTION_HEADINGS:
            title = _("Column for “{title}”").format(title=COLUMN_TITLES[name])
            label = _with_option(title, f"--column {name}")
            help_text = _("Enter - to ignore this column.") if name in ("label", "source", "split") else ""
            self.fields[name] = forms.CharField(
                label=label, help_text=help_text, required=False, max_length=200
            )

    def options(self) -> dict[str, Any]:
        options = super().options()
        columns = {name: heading for name in CAPTION_HEADINGS if (heading := options.pop(name))}
        return options | {"columns": columns}


class CaptionsForm(CaptionOptionsForm):
    field_order = ["captions", "sources"]

    captions = TablesField(
        label=_("File"),
        help_text=_(
            "CSV, TSV, xlsx, JSON Lines, a split of a release, or Label Studio's export. Up to 2 GB."
        ),
        widget=forms.FileInput,
    )
    sources = _sources()


class ReleaseForm(TransferForm):
    rare = ("split_by", "seed", "new_split", "tokenizer")

    formats = forms.MultipleChoiceField(
        label=_("Formats besides JSON Lines"),
        choices=[(name, name) for name in FORMATS if name != "jsonl"],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    include_unreviewed = _switch(_("Include captions that wait for review"), "--include-unreviewed")
    with_videos = _switch(_("Include the videos, except those of STAIR Actions"), "--with-videos")
    own_use = _switch(_("This copy will not be passed on: include STAIR's videos too"), "--own-use")
    caption_licence = forms.CharField(
        label=_("The captions' licence (optional)"),
        help_text=_("Such as CC-BY-4.0."),
        required=False,
        max_length=100,
    )
    split_by = forms.ChoiceField(
        label=_with_option(_("Split"), "--split-by"),
        choices=[
            ("", _("As in the first release, or by source")),
            ("source", _("By source")),
            ("clip", _("By clip, as in the paper")),
        ],
        required=False,
    )
    seed = forms.IntegerField(
        label=_with_option(_("Seed"), "--seed"),
        help_text=_("If empty, as in the first release, or 0."),
        required=False,
        min_value=SEEDS[0],
        max_value=SEEDS[-1],
    )
    new_split = _switch(_("Deal every clip again: earlier releases' scores will not compare"), "--new-split")
    tokenizer = forms.ChoiceField(
        label=_("What counts as a word"),
        choices=[(name, name) for name in TOKENIZERS if name != "kytea" or os.environ.get(KYTEA_MODEL)],
        initial=DEFAULT_TOKENIZER,
        required=False,
    )

    def clean_own_use(self) -> bool:
        if self.cleaned_data["own_use"] and not self.cleaned_data["with_videos"]:
            raise forms.ValidationError(_("This is about videos. Include them, or leave this off."))
        return self.cleaned_data["own_use"]

    def options(self) -> dict[str, Any]:
        given = super().options()
        split = SplitRequest(given.pop("seed"), given.pop("split_by") or None, given.pop("new_split"))
        given["formats"] = with_jsonl(given["formats"])
        given["tokenizer"] = given["tokenizer"] or DEFAULT_TOKENIZER
        return {"settings": asdict(Settings(**given)), "split": asdict(split)}
