"""Resolves all of a file's clip references together, so that two videos never become one clip."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from pipeline.local_paths import count_public_parts, strip_local_path
from pipeline.media.folder import without_extension
from pipeline.readers.clip_names import ClipNames, ambiguity, is_absolute, parts_of
from pipeline.readers.excel_damage import describe_excel_damage
from pipeline.readers.urls import get_file_path, get_upload_name, split_url


@dataclass
class Resolution:
    """Each reference is a key of either `clips` or `causes`."""

    clips: dict[str, str] = field(default_factory=dict)
    causes: dict[str, str] = field(default_factory=dict)
    unknown_count: int = 0
    # For an unknown reference, or one that creates a clip: a known clip with nearly the same name.
    similar_clips: dict[str, str] = field(default_factory=dict)

    def reject(self, causes: Mapping[str, str]) -> None:
        self.causes |= causes
        for reference in causes:
            del self.clips[reference]


def resolve_references(
    references: Iterable[str], release_ids: Collection[str], known_clips: Collection[str], create_clips: bool
) -> Resolution:
    """`release_ids` are the references that match only exactly, because a release gives whole ids."""
    names, resolution, new_references = ClipNames(known_clips), Resolution(), []
    for reference in references:
        if reference in release_ids:
            found = [reference] if reference in names else []
        else:
            found = names.find(reference)
        if cause := _describe_unusable(reference, found, names):
            resolution.causes[reference] = cause
        elif found:
            resolution.clips[reference] = found[0]
        else:
            if similar := names.similar_to(reference):
                resolution.similar_clips[reference] = similar
            if not create_clips:
                hint = f" (there is {similar})" if similar else ""
                resolution.causes[reference] = f"unknown clip {get_file_path(reference)}{hint}"
                resolution.unknown_count += 1
            elif padded := names.find_zero_padded(reference):
                resolution.causes[reference] = (
                    f"{reference} may be {padded[0]} without the zeros that Excel drops. "
                    "Restore them or, for a new clip, add the video's extension"
                )
            elif reference in release_ids:
                resolution.clips[reference] = reference
            else:
                new_references.append(reference)
    new_ids = _assign_new_ids(new_references, any("/" in clip for clip in known_clips))
    resolution.clips |= new_ids
    # Dropping the directories that absolute paths share must not turn one into a clip that it contradicts.
    resolution.reject(
        {
            reference: f"{reference} would be created as {clip}, which names another clip. Give its id"
            for reference, clip in new_ids.items()
            if is_absolute(reference) and names.find(clip)
        }
    )
    resolution.reject(_find_collisions(resolution.clips))
    return resolution


def _describe_unusable(reference: str, found: list[str], names: ClipNames) -> str:
    if not (found or parts_of(get_file_path(reference))):
        return "it has no clip"
    if damage := describe_excel_damage(reference, include_dates=not found):
        return f"its clip {damage}"
    return ambiguity(reference, found) if len(found) > 1 else ""


def _assign_new_ids(references: list[str], keep_parent: bool) -> dict[str, str]:
    """Return the ids that `import_clips` would give, for the directory that absolute paths share.

    With `keep_parent`, a file directly in that directory keeps it too, as the campaign's other clips do.
    So do files that are all in one directory, because another table may name another directory's 001.mp4.
    """
    paths, absolute = {}, []
    for reference in references:
        file_path = get_file_path(reference)
        path = "/".join(parts_of(file_path))
        paths[reference] = reference if path == reference else path  # one string object, not two
        if is_absolute(file_path):
            absolute.append(reference)
    if absolute:
        directories = {posixpath.dirname(paths[reference]) for reference in absolute}
        shared, keep_parent = posixpath.commonpath(directories), keep_parent or len(directories) == 1
        for reference in absolute:
            relative, file_path = paths[reference].removeprefix(f"{shared}/"), get_file_path(reference)
            is_private = relative.count("/") >= count_public_parts(file_path)
            if is_private or (keep_parent and "/" not in relative):
                relative = "/".join(parts_of(strip_local_path(file_path)))
            paths[reference] = relative
    first_files: dict[str, str] = {}
    shared_stems = set()  # of files that differ only by extension, and so keep it
    for path in paths.values():
        if (stem := without_extension(path)) != path and first_files.setdefault(stem, path) != path:
            shared_stems.add(stem)
    for reference, path in paths.items():
        if (stem := without_extension(path)) not in shared_stems:
            paths[reference] = stem
    return paths


def _find_collisions(clips: Mapping[str, str]) -> dict[str, str]:
    """Return a cause for each reference that names a different file from another with the same clip."""
    by_clip = defaultdict(list)
    for reference, clip in clips.items():
        if reference != clip and ("/" in reference or "\\" in reference):
            by_clip[clip].append(reference)
    causes: dict[str, str] = {}
    for clip, references in by_clip.items():
        if len(references) > 1 and _are_different_files(references, clip):
            listed = " and ".join(references[:3])
            causes |= dict.fromkeys(references, f"it is ambiguous: {listed} would all be the clip {clip}")
    return causes


def _are_different_files(references: list[str], clip: str) -> bool:
    """Paths from different machines may differ above the imported directory. Sibling directories may not."""
    uploads, queries, parents = set(), set(), set()
    siblings: dict[tuple[object, ...], str] = {}
    for reference in references:
        path, query = split_url(reference)
        parts = parts_of(path)
        if get_upload_name(path):
            uploads.add(parts[-1])
            continue
        queries.add(query)
        parents.update(parts[-2:-1])
        above = parts[: -len(clip.split("/"))]
        if above and siblings.setdefault((is_absolute(path), *above[:-1]), above[-1]) != above[-1]:
            return True
    return any(len(distinct) > 1 for distinct in (uploads, queries - {""}, parents))
