"""The sections that say what the release holds and how to use it."""

from collections.abc import Iterator

from exporters.card.header import HUGGING_FACE_SPLITS
from exporters.card.markdown import bullets, plain, table, verbatim
from exporters.formats.jsonl import CAPTION_FIELDS, CLIP_FIELDS
from exporters.loading import LoadableFiles
from exporters.release import Release
from pipeline.paper import PAPER_DATASETS
from pipeline.statistics import TABLE_HEADING, Statistics, table_notes, table_rows


def introduction(release: Release, statistics: Statistics) -> Iterator[str]:
    example = release.clips[0].captions[0]
    yield f"# {plain(release.title)}"
    yield (
        f"Japanese captions for short video clips ({statistics['clips']:,} clips, "
        f"{statistics['captions']:,} captions). Each caption is three phrases, for where, who and what, "
        "and the sentence PLACEでPERSONがACTION that they make."
    )
    yield table(("PLACE", "PERSON", "ACTION", "Sentence"), [list(map(plain, (*example, example.sentence)))])
    yield (
        "It was made with Dokodare, by the method of Shigeto et al., "
        '"Video Caption Dataset for Describing Human Actions in Japanese" (LREC 2020).'
    )


def usage(files: LoadableFiles) -> Iterator[str]:
    names = ", ".join(HUGGING_FACE_SPLITS[split] for split in files.paths)
    yield "## Loading it"
    yield verbatim(
        f'from datasets import load_dataset\n\ndataset = load_dataset("path/to/this/folder")  # {names}',
        "python",
    )
    yield (
        "`train.jsonl`, `dev.jsonl` and `test.jsonl` have one line for each clip. Every value is text, or "
        "null where it is unknown. `croissant.json` describes the same records, and `manifest.json` has the "
        "export's settings and a SHA-256 checksum for each file."
    )
    fields = CLIP_FIELDS | {f"captions[].{name}": meaning for name, meaning in CAPTION_FIELDS.items()}
    yield table(("Field", "Meaning"), [(f"`{name}`", meaning) for name, meaning in fields.items()])
    yield "## Running the baselines"
    yield "In this folder, with Python 3.14:"
    yield verbatim("pip install -r requirements.txt\npython -m baselines run", "sh")
    yield (
        "They need a video for every clip. Where `video` is null, add `--videos DIR` with your own copies, "
        "which are matched by clip id."
    )


def table_1(statistics: Statistics) -> Iterator[str]:
    yield "## Statistics"
    yield table(TABLE_HEADING, table_rows(statistics))
    yield bullets(table_notes(statistics))
    yield "For scale, with the other rows from Table 2 of Shigeto et al., which rounds to thousands:"
    ours = ("**This release**", statistics["clips"], statistics["captions"])
    yield table(("Dataset", "Videos", "Captions"), [ours, *PAPER_DATASETS])


def splits(release: Release) -> Iterator[str]:
    total = len(release.clips)
    rows = [
        (split, count["clips"], f"{count['clips'] / total:.1%}", count["captions"])
        for split, count in release.counts().items()
    ]
    yield "## Splits"
    yield table(("Split", "Clips", "Share", "Captions"), rows)
    yield (
        f"The aim is 80/10/10 with labels in balance, with seed {release.settings.seed}. A clip keeps the "
        "split of its first release until the campaign is split anew."
    )
    yield _leak(release)


def _leak(release: Release) -> str:
    if release.settings.split_by == "source":
        return (
            "The split is by source: no recorded source is in two splits, and neither is any imported video, "
            "whether as an identical file or as the same frames in another container."
        )
    method = "The split is by clip, as in the paper, so one source can be in several splits."
    test = release.splits["test"]
    if not test or not any(clip.source for clip in test):
        return f"{method} No test clip has a recorded source, so the leak cannot be measured."
    trained_on = {clip.source for clip in release.splits["train"]} - {""}
    leaked = sum(clip.source in trained_on for clip in test)
    return (
        f"{method} **Leak: {leaked:,} of {len(test):,} test clips ({leaked / len(test):.1%}) share a source "
        "with a training clip.**"
    )
