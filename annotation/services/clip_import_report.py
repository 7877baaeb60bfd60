"""What an import of clips did with each input, as the command and the page both report it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from pipeline.readers.clip_folder import ClipFolder
from pipeline.readers.sources import Sources


@dataclass
class ClipImportReport:
    folder: ClipFolder
    sources: Sources | None
    excluded_too_late: list[str]  # an earlier import brought them in
    unresolved: dict[str, list[str]]  # clips without a video, each with the videos that it could be
    added: int = 0  # including the joined ones
    known: int = 0  # including the repaired ones
    joined: dict[str, str] = field(default_factory=dict)  # the clip's name before the import, by video id
    repaired: list[str] = field(default_factory=list)
    refused: dict[Path, str] = field(default_factory=dict)

    def get_counts(self) -> dict[str, int]:
        folder = self.folder
        return {
            "added": self.added,
            "joined": len(self.joined),
            "known": self.known,
            "repaired": len(self.repaired),
            "refused": len(self.refused),
            "unlisted": len(folder.unlisted),
            "excluded": len(folder.excluded),
            "missing": len(folder.missing),
            "unmatched_exclusions": len(folder.unmatched_exclusions),
            "other_files": len(folder.other_files),
        }

    def format_errors(self) -> list[str]:
        return [f"{path}: {cause}." for path, cause in sorted(self.refused.items())]

    def format_notes(self, max_names: int | None, truncation_hint: str = "") -> Iterator[str]:
        """Yield a heading and up to `max_names` names for each kind of input that was not simply added."""
        for heading, names in self._list_sections():
            yield heading
            for name in names[:max_names]:
                yield f"  {name.encode(errors='backslashreplace').decode()}"  # a file name need not be UTF-8
            if max_names is not None and len(names) > max_names:
                yield f"  ... and {len(names) - max_names:,} more{truncation_hint}."

    def _list_sections(self) -> Iterator[tuple[str, Sequence[str]]]:
        folder = self.folder
        sections = {
            "Repaired": sorted(self.repaired),
            "Videos that joined a clip with captions": [
                f"{video_id} (the clip {name})" for video_id, name in sorted(self.joined.items())
            ],
            "Clips still without a video, because the match is uncertain": [
                f"{name} could be {' or '.join(ids[:3])}" for name, ids in sorted(self.unresolved.items())
            ],
            "Videos in no list, left out": folder.unlisted,
            "Listed, but missing from the folder": folder.missing,
            "Excluded": sorted(folder.excluded),
            "Exclusions that match no video": folder.unmatched_exclusions,
            "Excluded now, but imported before and still there": self.excluded_too_late,
        }
        yield from ((f"{heading}: {len(names):,}.", names) for heading, names in sections.items() if names)
        yield from ((note, ()) for note in folder.notes)
        if self.sources:
            yield self.sources.format_summary(), self.sources.ignored_rows
            yield from ((note, ()) for note in self.sources.notes)
        if folder.other_files:
            suffixes = Counter(PurePath(name).suffix.lower() for name in folder.other_files)
            kinds = ", ".join(ascii(suffix)[1:-1] or "no extension" for suffix, _ in suffixes.most_common(8))
            yield f"Other files, ignored: {len(folder.other_files):,} ({kinds}).", folder.other_files
