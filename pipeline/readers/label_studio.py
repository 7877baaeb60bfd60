"""Label Studio's JSON export: tasks, each with its annotations. Its JSON-MIN and CSV are plain tables."""

from collections.abc import Iterable, Iterator
from typing import Any

from pipeline.readers.columns import Columns, cell_text, folded
from pipeline.readers.json_rows import JsonRow
from pipeline.readers.notes import format_list
from pipeline.readers.urls import get_file_path
from pipeline.refusal import Refusal

# The fields that describe a clip, and so may come from a task's data. An answer never does.
_DATA_FIELDS = ("label", "source", "split")


def is_task(row: JsonRow) -> bool:
    return "annotations" in row.fields and "data" in row.fields


def iter_annotations(
    tasks: Iterable[JsonRow], columns: Columns, clip_key: str | None, notes: list[str]
) -> Iterator[JsonRow]:
    """Yield one flat row for each annotation that was not skipped. What is left out is named in `notes`."""
    first_task_of: dict[str, str] = {}
    unannotated, skipped, ignored_keys = [], [], set()
    for task in tasks:
        name = f"task {task.fields['id']}" if "id" in task.fields else task.where
        try:
            data, keys = task.fields["data"], list(task.fields["data"].keys())
            used_clip_key = _find_clip_key(keys, columns, clip_key)
            clip = cell_text(data.get(used_clip_key)).strip()
            if (path := get_file_path(clip)) and path in first_task_of:
                raise Refusal(
                    f"it is ambiguous: {first_task_of[path]} and {name} are both about {path}. If another of "
                    f"the keys {', '.join(keys)} tells the clips apart, add --column clip=KEY."
                )
            first_task_of[path] = name
            positions = (columns.position(field, keys) for field in _DATA_FIELDS)
            described = {keys[index]: data[keys[index]] for index in positions if index is not None}
            ignored_keys |= {*keys} - {used_clip_key, *described}
            if not task.fields["annotations"]:
                unannotated.append(name)
            for number, annotation in enumerate(task.fields["annotations"], 1):
                where = f"{name}, annotation {annotation.get('id', number)}"
                if annotation.get("was_cancelled"):
                    skipped.append(where)
                else:
                    fields = {**described, "worker": _worker(annotation), **_texts(annotation)}
                    yield JsonRow(where, fields | {columns.headings["clip"][0]: clip})
        except AttributeError, KeyError, TypeError, ValueError:
            yield JsonRow(name, {}, task.problem or "it is not laid out as a Label Studio task")
    for title, names in (
        ("Tasks without annotations", unannotated),
        ("Annotations that their workers skipped, not read", skipped),
        ("Keys of the tasks' data ignored", sorted(ignored_keys)),
    ):
        if names:
            notes.append(f"{title}: {format_list(names, '; ')}.")


def _find_clip_key(keys: list[str], columns: Columns, clip_key: str | None) -> str | None:
    expected = folded(clip_key or "video")
    position = next((index for index, key in enumerate(keys) if folded(key) == expected), None)
    if position is None:
        position = columns.position("clip", keys)
    if position is None and "clip" in columns.required:
        found = ", ".join(keys)
        raise Refusal(f'its tasks have no "{clip_key or "video"}" but {found}. Add --column clip=KEY.')
    return None if position is None else keys[position]


def _worker(annotation: dict[str, Any]) -> object:
    user = annotation.get("completed_by")
    return user.get("email") or user.get("id") if isinstance(user, dict) else user


def _texts(annotation: dict[str, Any]) -> dict[str, list[str]]:
    texts: dict[str, list[str]] = {}
    for result in annotation.get("result") or ():
        if text := result.get("value", {}).get("text"):
            texts.setdefault(result["from_name"], []).extend([text] if isinstance(text, str) else text)
    return texts
